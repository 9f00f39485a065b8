import type { AuditAction } from "../../common/audit-actions.ts";
import type { FieldChanges } from "../../common/audit-text.ts";
import { newId } from "../../engine/base/ids.ts";

export interface Written {
  id: string;
  actor: string | null;
  action: AuditAction;
  subject: string;
  changes: FieldChanges;
  details?: Record<string, unknown>;
}

/** These are told even if the person seems to have done it, since whoever did may be someone else with their password. */
const waysIn: AuditAction[] = [
  "person.password-set",
  "person.password-changed",
  "person.password-link-made",
  "person.password-link-used",
  "person.single-sign-on-linked",
  "person.single-sign-on-unlinked",
];

const others: AuditAction[] = [
  "person.changed",
  "person.deactivated",
  "person.reactivated",
  "person.stand-in-named",
  "person.stand-in-ended",
];

/** A new name, department, manager or group does not say who can act as the person, so it is only under the bell. */
const isMailed = ({ action, changes }: Written) =>
  action !== "person.changed" || "email" in changes || "roles" in changes;

/** A leaver's address, if it were changed in silence, would divert the mail about their return and their new password. */
const reachesLeaver = ({ action, changes }: Written) => action === "person.deactivated" || "email" in changes;

/** The entry is about whoever is away, and their stand-in hears of it too. */
function toStandIn({ id, action, actor, changes }: Written) {
  const reader = action.startsWith("person.stand-in-") && (changes.standIn?.after ?? changes.standIn?.before);
  if (!reader || reader === actor) return [];
  return [{ id: newId(), entry: id, mail: newId(), reader, kind: action.slice("person.".length) }];
}

/** A version that was published over other people's is told to them, under the bell. */
function toAuthors({ id, actor, details }: Written) {
  const readers = ((details?.overAuthors ?? []) as string[]).filter((reader) => reader !== actor);
  return readers.map((reader) => ({ id: newId(), entry: id, mail: null, reader, kind: "version-replaced" }));
}

/** Gives the notices by which an entry of this change tells someone about their own account. Mail goes to the address from before. */
export function noticesAmong(entries: Written[]) {
  const created = new Set(entries.filter(({ action }) => action === "person.created").map(({ subject }) => subject));
  const formerAddresses = new Map(
    entries.filter(({ changes }) => changes.email).map(({ subject, changes }) => [subject, changes.email?.before]),
  );
  return (entry: Written): object[] => {
    const { id, action, actor, subject } = entry;
    if (action === "process.version-published") return toAuthors(entry);
    if (action === "process.draft-discarded")
      return [{ id: newId(), entry: id, mail: null, reader: entry.details?.author, kind: "draft-discarded" }];
    const isTold = waysIn.includes(action) || (others.includes(action) && actor !== subject);
    if (!isTold || created.has(subject)) return toStandIn(entry);
    const mail = isMailed(entry) ? newId() : null;
    const address = formerAddresses.get(subject);
    return [{ id: newId(), entry: id, mail, address, reachesLeaver: reachesLeaver(entry) }, ...toStandIn(entry)];
  };
}
