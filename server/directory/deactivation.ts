import type { NewEntry } from "../audit-log/write.ts";
import { actorOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Receipt } from "../platform/receipts.ts";
import { changeDirectoryAs, checkAdminRemains, managedPerson, type Transaction } from "./changes.ts";
import { revokeStaleLinks } from "./passwords.ts";
import { type PersonView, personView } from "./person-views.ts";
import { watch } from "./recording.ts";
import { revokeStaleTokens } from "./tokens.ts";

/** Groups, reports and departments stay as they are, for a reactivation. Tasks go to a stand-in or the manager. */
export async function deactivatePerson(
  context: Context,
  viewer: Viewer,
  personId: string,
  receipt?: Receipt<PersonView>,
): Promise<PersonView> {
  const leaver = await changeDirectoryAs(context, viewer, async (transaction) => {
    const before = await managedPerson(transaction, viewer, personId);
    const record = await watch(context, transaction, { actor: viewer.id, people: [before.id] });
    const data = { active: false, signInEpoch: { increment: 1 } };
    const after = await transaction.person.update({ where: { id: before.id }, data });
    await checkAdminRemains(context, transaction, before, after);
    await revokeStaleLinks(transaction);
    const person = await personView(transaction, before.id);
    await receipt?.storeWith(transaction, person);
    await record(await revokeStaleTokens(context, transaction, viewer));
    return person;
  });
  await context.engine.leavers.passOn(leaver.id, actorOf(viewer));
  return leaver;
}

export function reactivatePerson(
  context: Context,
  viewer: Viewer,
  personId: string,
  receipt?: Receipt<PersonView>,
): Promise<PersonView> {
  return changeDirectoryAs(context, viewer, async (transaction) => {
    const { id, active } = await managedPerson(transaction, viewer, personId);
    const record = await watch(context, transaction, { actor: viewer.id, people: [id] });
    const entries = await bringBack(transaction, viewer, active ? [] : [id]);
    const person = await personView(transaction, id);
    await receipt?.storeWith(transaction, person);
    await record(entries);
    return person;
  });
}

/**
 * They come back as members with no password, who look after no process: whoever knew the old password would otherwise
 * get in with the old rights. Answers with the audit log's entries for the processes that lose an admin.
 */
export async function bringBack(transaction: Transaction, viewer: Viewer, ids: string[]): Promise<NewEntry[]> {
  const data = { active: true, roles: ["member"], passwordHash: null };
  await transaction.person.updateMany({ where: { id: { in: ids } }, data });
  const processes = await transaction.$queryRaw<{ id: string; tenant: string; key: string; admins: string[] }[]>`
    select id, tenant, key, admins from process where admins && ${ids}::text[] order by key collate "C" for no key update`;
  const entries: NewEntry[] = [];
  for (const { id, tenant, key, admins } of processes) {
    const after = { admins: admins.filter((admin) => !ids.includes(admin)) };
    await transaction.process.update({ where: { id }, data: after });
    entries.push({
      tenant,
      actor: viewer.id,
      action: "process.access-changed",
      subject: key,
      before: { admins },
      after,
    });
  }
  return entries;
}
