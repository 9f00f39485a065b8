import type { AuditAction } from "../../common/audit-actions.ts";
import type { FieldChanges } from "../../common/audit-text.ts";
import { newId } from "../../engine/base/ids.ts";

interface Written {
  id: string;
  actor: string | null;
  action: AuditAction;
  subject: string;
  changes: FieldChanges;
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

/** Whom these entries of one change tell about their own account. Mail goes to the address from before the change. */
export function noticesOf(entries: Written[]) {
  const created = new Set(entries.filter(({ action }) => action === "person.created").map(({ subject }) => subject));
  const formerAddresses = new Map(
    entries.flatMap(({ subject, changes: { email } }) => (email ? [[subject, email.before]] : [])),
  );
  return entries
    .filter(({ action, actor, subject }) => waysIn.includes(action) || (others.includes(action) && actor !== subject))
    .filter(({ subject }) => !created.has(subject))
    .map((entry) => ({
      id: newId(),
      entry: entry.id,
      mail: isMailed(entry) ? newId() : null,
      address: formerAddresses.get(entry.subject),
      reachesLeaver: reachesLeaver(entry),
    }));
}
