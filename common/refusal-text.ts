import { type RefusalCode, refusalKinds } from "../engine/base/refusal.ts";
import type { FieldProblem } from "../engine/forms/field.ts";
import type { Messages } from "../messages/index.ts";
import type { Said } from "./engine-sentences.ts";
import type { Translator } from "./translator.ts";

export interface Refused {
  code: RefusalCode | "no-answer";
  message: string;
  details: Record<string, unknown>;
}

type Key = Exclude<keyof Messages["refusals"], "problems">;

/** For a code that stands for several things, the message that its details call for. */
function variantOf({ code, details }: Refused): Key | `problems.${keyof Messages["refusals"]["problems"]}` | undefined {
  if (details.withheld) return "cause-withheld";
  if (code === "unauthenticated" && details.lockoutMinutes) return "locked";
  if (code === "in-use" && "departments" in details) return "department-in-use";
  if (code === "changed-meanwhile" && "days" in details) return "days-changed";
  if (code === "already-exists" && details.isDeleted) return "id-of-deleted";
  if (code === "invalid-input" && details.problem) return `problems.${details.problem as "missing"}`;
  const problems = code === "invalid-form" ? (details.problems as FieldProblem[]) : [];
  return problems.some(({ problem }) => problem === "unknown") ? "outdated-form" : undefined;
}

/** Not every refusal of a code has these, so their messages ask. */
const optional = { element: "none", megabytes: "none" };

/**
 * In English a message may quote the refusal's own sentence. Another language says that sentence if it knows it, and
 * otherwise what the code means.
 */
export function refusalText(t: Translator, engineText: (english: string) => Said, refusal: Refused): Said {
  const { code, message, details } = refusal;
  const variant = variantOf(refusal);
  const isStuck = code !== "no-answer" && refusalKinds[code] === "cannot-continue";
  if (!variant && !isStuck) {
    // The key of the input at fault is for programs.
    const sentence = code === "invalid-input" ? message.replace(/^[\w.]+: /, "") : message;
    const own = engineText(sentence);
    if (own.isWhole && own.text !== sentence) return own;
  }
  const reason = engineText(isStuck || code === "invalid-binding" ? String(details.reason ?? "") : "");
  const given = Object.entries(details).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  const values = { ...optional, ...Object.fromEntries(given), message, ...(reason.text && { reason: reason.text }) };
  const text = t(`refusals.${variant ?? code}`, {
    ...values,
    minutes: Number(details.minutes ?? details.lockoutMinutes),
  });
  return { text, isWhole: reason.isWhole };
}
