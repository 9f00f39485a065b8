import type { Json } from "../engine/base/json.ts";
import type { Named } from "../engine/base/named.ts";
import { type AuditAction, auditActions, commandLine } from "./audit-actions.ts";
import type { Translator } from "./translator.ts";

// An entry of the audit log in words, the same on its page, in its export and in a notification.

type KindOf<Action> = Action extends `${infer Kind}.${string}` ? Kind : never;

export const auditKinds = [...new Set(auditActions.map((action) => action.split(".")[0] as KindOf<AuditAction>))];

export type FieldChanges = Record<string, { before: Json; after: Json }>;

/** The fields whose values are ids in the directory. */
export const namedFields = {
  person: ["managerId", "headId", "members", "standIn", "starterPeople", "admins", "madeBy", "author", "overAuthors"],
  group: ["groups", "starterGroups"],
  department: ["departmentId", "parentId"],
};

/** By field, and then by id. */
export type FieldNames = Record<string, Record<string, string>>;

export const nameWithId = (name: string, id: string) =>
  name === id || name.endsWith(` (${id})`) ? name : `${name} (${id})`;

export interface AuditFacts {
  actor: Named | null;
  action: AuditAction;
  changes: FieldChanges;
  /** The present names of the people, groups and departments that the entry gives by id. */
  names: FieldNames;
}

export function actorText(t: Translator, actor: Named | null): string {
  if (!actor) return t("audit.nobody");
  if (actor.id === commandLine) return t("audit.commandLine");
  return actor.program === "anonymous" ? t("common.integration") : actor.name;
}

/** A field that has no label goes by its own name. */
function fieldText(t: Translator, field: string): string {
  const key = `audit.fields.${field}` as "audit.fields.name";
  return t.has(key) ? t(key) : field;
}

/** Values that other pages have words for. */
const wordsByField: Record<string, string> = {
  roles: "roles",
  icon: "catalogue.icons",
  events: "webhooks.types",
  scope: "tokens.scopes",
};

function loggedText(t: Translator, field: string, value: Json, names: FieldNames): string {
  if (value === null) return "";
  if (typeof value === "boolean") return t(value ? "common.yes" : "common.no");
  if (Array.isArray(value)) return value.map((each) => loggedText(t, field, each, names)).join(t("common.comma"));
  if (typeof value === "object") return pairsText(t, value, names);
  const named = names[field];
  if (named && Object.hasOwn(named, value)) return String(named[value]);
  if (field === "dueAt") return `${String(value).slice(0, 16).replace("T", " ")} UTC`;
  const word = `${wordsByField[field] ?? `audit.values.${field}`}.${value}` as "roles.admin";
  return t.has(word) ? t(word) : String(value);
}

export const pairsText = (t: Translator, values: Record<string, Json>, names: FieldNames): string =>
  Object.entries(values)
    .map(([field, value]) => t("audit.pair", { label: fieldText(t, field), value: loggedText(t, field, value, names) }))
    .join(t("common.comma"));

const dayMs = 86_400_000;

/** The calendar's entries have a field for each day. Days in a row that changed alike share a line. */
function calendarLines(t: Translator, changes: FieldChanges): string[] {
  function dayText(value: Json): string {
    if (value === null) return t("audit.days.ordinary");
    const { name, working } = value as { name: string; working: boolean };
    return t(working ? "audit.days.working" : "audit.days.off", { name });
  }
  const runs: { from: string; until: string; value: string }[] = [];
  for (const [day, { before, after }] of Object.entries(changes).sort(([a], [b]) => a.localeCompare(b))) {
    const value = before === null ? dayText(after) : `${dayText(before)} → ${dayText(after)}`;
    const last = runs.at(-1);
    if (last?.value === value && Date.parse(day) - Date.parse(last.until) === dayMs) last.until = day;
    else runs.push({ from: day, until: day, value });
  }
  return runs.map(({ from, until, value }) =>
    t("audit.pair", { label: from === until ? from : `${from} – ${until}`, value }),
  );
}

/** A line for each field. Of a list that has changed, it names only what came and went. */
export function changeLines(t: Translator, { action, changes, names }: Omit<AuditFacts, "actor">): string[] {
  if (action === "calendar.changed") return calendarLines(t, changes);
  const isDay = (field: string) => Number(field === "from" || field === "until");
  const inOrder = Object.entries(changes).sort(([a], [b]) => isDay(a) - isDay(b));
  return inOrder.flatMap(([field, { before, after }]) => {
    const text = (value: Json) => loggedText(t, field, value, names);
    const line = (value: string) => (value ? t("audit.pair", { label: fieldText(t, field), value }) : []);
    // That someone new is active, and the name that the entry is headed by, go without saying.
    if (before === null && (field === "active" || field === "name")) return [];
    if (before === null) return line(text(after));
    // What is deleted is told as it last was.
    if (action.endsWith(".deleted")) return field === "name" ? [] : line(text(before));
    if (field === "roles" || !Array.isArray(before) || !Array.isArray(after))
      return line(`${text(before) || t("audit.nothing")} → ${text(after) || t("audit.nothing")}`);
    const [added, removed] = [text(without(after, before)), text(without(before, after))];
    const parts = [added && t("audit.added", { added }), removed && t("audit.removed", { removed })];
    return line(parts.filter(Boolean).join(t("audit.and")));
  });
}

export const standInKinds = ["stand-in-named", "stand-in-ended"] as const;

export interface AccountFacts extends AuditFacts {
  /** Those of a stand-in are about the person `subject`, and a designer's about that process. */
  kind: "account-changed" | "version-replaced" | "draft-discarded" | (typeof standInKinds)[number];
  subject: Pick<Named, "id" | "name">;
  /** For `version-replaced`: the newest of the versions that were published over. */
  overVersion?: number;
}

/** What a person is told of an entry about their own account, their standing in, or a version of theirs. */
export function accountNoticeText(t: Translator, entry: AccountFacts) {
  const { kind, subject, changes } = entry;
  const names = { actor: actorText(t, entry.actor), person: subject.name };
  if (kind === "account-changed") {
    const action = entry.action.slice("person.".length) as "changed";
    return { headline: t(`audit.notices.${action}`, names), facts: changeLines(t, entry) };
  }
  if (kind === "version-replaced") {
    const about = { actor: names.actor, process: subject.name, version: entry.overVersion ?? 0 };
    return { headline: t("design.replaced", about), facts: [t("design.replacedHelp", about)] };
  }
  if (kind === "draft-discarded") {
    const about = { actor: names.actor, process: subject.name || t("design.untitled") };
    return { headline: t("design.discarded", about), facts: [] };
  }
  if (kind === "stand-in-ended") return { headline: t(`notifications.standing.${kind}`, names), facts: [] };
  const days = { from: String(changes.from?.after), until: String(changes.until?.after) };
  return {
    headline: t(`notifications.standing.${entry.actor?.id === subject.id ? "named-own" : kind}`, names),
    facts: [t("notifications.standing.days", days)],
  };
}

function without(all: Json[], others: Json[]): Json[] {
  const unwanted = new Set(others);
  return all.filter((each) => !unwanted.has(each));
}
