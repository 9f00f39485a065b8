import type { Named } from "../engine/base/named.ts";
import { isBuiltIn } from "../engine/policies/built-in/index.ts";
import type { LocalText } from "../engine/policies/policy.ts";
import type { Translator } from "./translator.ts";

// A rule and whom it asks, in plain text, for the pages and for the server.

/** What a rule's sentence is made from. */
export interface RuleView {
  policy: string;
  title: LocalText;
  share?: string;
  moreThan: boolean;
  count: number;
  designated: Named[];
  /** A built-in policy's numbers and text, which its message can name. */
  settings: Record<string, string | number>;
}

/** One part of whom a step asks. A `field` is a variable, by its label. */
export type Asked =
  | ({ kind: "person" | "group" } & Named)
  | { kind: "manager" | "requester" | "department-head" | "chosen" }
  | { kind: "managers"; levels: number }
  | { kind: "field"; id: string; name: string };

export function ruleSentence(
  t: Translator,
  { policy, title, share = "", moreThan, count, designated, settings }: RuleView,
  sequential: boolean,
  words: { list(items: string[]): string; local(text: LocalText): string },
): string {
  const people = words.list(designated.map(({ name }) => name));
  const comparison = t(moreThan ? "rules.more-than" : "rules.at-least");
  const rule = isBuiltIn(policy)
    ? t(`rules.${policy}`, { ...settings, share, count, people, comparison })
    : words.local(title);
  return sequential ? t("rules.inOrder", { rule }) : rule;
}

export function askedText(t: Translator, asked: Asked[]): string {
  const nameOf = (each: Asked) => {
    if (each.kind === "field") return t("picker.field", { field: each.name });
    if (each.kind === "managers") return t("picker.managers", { levels: each.levels });
    return "name" in each ? each.name : t(`picker.${each.kind}`);
  };
  return asked.map(nameOf).join(t("common.comma"));
}
