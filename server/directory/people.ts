import { z } from "zod";
import { directoryLimits } from "../../common/directory-limits.ts";
import { chosenTenant, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Person } from "../platform/database/generated/client.ts";
import { requireAsSeen, seen } from "../platform/edits.ts";
import {
  invalid,
  newName,
  otherName,
  parseInput,
  passwordSchema,
  reference,
  tenantName,
  text,
} from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";
import { changeDirectoryAs, checkAdminRemains, managedPerson, requireActive, type Transaction } from "./changes.ts";
import { clearFailures, hashPassword, revokeStaleLinks } from "./passwords.ts";
import { type PersonView, personView } from "./person-views.ts";
import { watch } from "./recording.ts";
import { requireFreeName, storedName } from "./sign-in-names.ts";
import { revokeStaleTokens } from "./tokens.ts";

export const personName = text(200).min(1);
export const emailAddress = z.email({ pattern: z.regexes.unicodeEmail }).pipe(text(320));

/** What is left out stays as it is, and null clears a value. A null password keeps the present one. */
export const personChange = z.strictObject({
  name: personName.optional(),
  otherName: otherName(personName),
  password: passwordSchema.nullish(),
  email: emailAddress.nullish(),
  managerId: reference.nullish(),
  departmentId: reference.nullish(),
  groups: z.array(newName).max(directoryLimits.groupsOfPerson).optional(),
  roles: z.array(z.enum(["admin", "auditor", "member"])).optional(),
});
const changing = personChange.extend({ id: reference, seen });
export type PersonChange = z.input<typeof changing>;

export const personInput = personChange.extend({ id: newName, name: personName, tenant: tenantName.optional() });
export type PersonInput = z.input<typeof personInput>;

export async function createPerson(
  context: Context,
  viewer: Viewer,
  input: PersonInput,
  receipt?: Receipt<PersonView>,
): Promise<PersonView> {
  const person = parseInput(personInput, input);
  const { id, name, departmentId, groups = [] } = person;
  const tenant = chosenTenant(viewer, person.tenant);
  const data = { ...(await columnsOf(context, { roles: [], ...person })), id, name, tenant };
  return changeDirectoryAs(context, viewer, async (transaction) => {
    const managerId = await storedName(transaction, person.managerId);
    if (managerId) await checkManager(transaction, { id, tenant }, managerId);
    if (departmentId) await checkDepartment(transaction, tenant, departmentId);
    await requireFreeName(transaction, id);
    const record = await watchPerson(context, transaction, viewer, { id, tenant }, groups);
    await transaction.person.create({ data: { ...data, managerId } });
    await setGroups(transaction, { id, tenant }, groups);
    await clearFailures(context, transaction, id);
    const created = await personView(transaction, id);
    await receipt?.storeWith(transaction, created);
    await record();
    return created;
  });
}

export async function updatePerson(context: Context, viewer: Viewer, input: PersonChange): Promise<PersonView> {
  const change = parseInput(changing, input);
  const { departmentId, groups } = change;
  const data = await columnsOf(context, change);
  return changeDirectoryAs(context, viewer, async (transaction) => {
    const before = await managedPerson(transaction, viewer, change.id);
    const { id } = before;
    await requirePersonAsSeen(transaction, before, change);
    if (!before.active) refuseRightsForLeaver(before, data);
    const managerId = await storedName(transaction, change.managerId);
    // A manager who was deactivated meanwhile must not stand in the way of other changes.
    if (managerId && managerId !== before.managerId) await checkManager(transaction, before, managerId);
    if (departmentId) await checkDepartment(transaction, before.tenant, departmentId);
    const record = await watchPerson(context, transaction, viewer, before, groups);
    const after = await transaction.person.update({ where: { id }, data: { ...data, managerId } });
    await checkAdminRemains(context, transaction, before, after);
    if (groups) await setGroups(transaction, before, groups);
    if (data.passwordHash) {
      await transaction.passwordLink.deleteMany({ where: { personId: id } });
      await clearFailures(context, transaction, id);
    }
    await revokeStaleLinks(transaction);
    await record(await revokeStaleTokens(context, transaction, viewer));
    return personView(transaction, id);
  });
}

async function requirePersonAsSeen(transaction: Transaction, person: Person, change: z.output<typeof changing>) {
  const { id, name, otherName, email, managerId, departmentId } = person;
  const groups = (await transaction.membership.findMany({ where: { personId: id } })).map(({ groupId }) => groupId);
  // A page shows one role, the highest.
  const roles = [["admin", "auditor"].find((role) => person.roles.includes(role)) ?? "member"];
  requireAsSeen({ name, otherName, email, managerId, departmentId, groups, roles }, change);
}

/** Reactivating them would take these away again. */
function refuseRightsForLeaver(leaver: Person, { passwordHash, roles }: { passwordHash?: string; roles?: string[] }) {
  const reason = `"${leaver.id}" is deactivated. Reactivate them first`;
  if (passwordHash) throw invalid("active", reason);
  if (roles?.some((role) => role !== "member" && !leaver.roles.includes(role))) throw invalid("active", reason);
}

/** The person, and the groups that they may leave or join. */
async function watchPerson(
  context: Context,
  transaction: Transaction,
  viewer: Viewer,
  person: Key,
  groups: string[] = [],
) {
  const { id, tenant } = person;
  const present = await transaction.membership.findMany({ where: { personId: id } });
  const ids = [...groups, ...present.map(({ groupId }) => groupId)];
  return watch(context, transaction, { actor: viewer.id, people: [id], groups: { tenant, ids } });
}

async function columnsOf(
  { settings }: Context,
  { name, otherName, email, departmentId, roles, password }: z.output<typeof personChange>,
) {
  return {
    name,
    otherName,
    email,
    departmentId,
    roles: roles && (roles.length ? [...new Set(roles)] : ["member"]),
    passwordHash: password ? await hashPassword(password, settings.passwordCost) : undefined,
  };
}

type Key = { id: string; tenant: string };

/** Nobody manages themselves, however far up: a request would come back to its own requester. */
async function checkManager(transaction: Transaction, { id, tenant }: Key, managerId: string): Promise<void> {
  const [loop] = await transaction.$queryRaw<unknown[]>`with recursive above(id) as (
      select ${managerId}::text union select manager_id from above join person using (id) where tenant = ${tenant}
    ) select id from above where id = ${id}`;
  if (loop) throw invalid("managerId", `"${id}" would be their own manager`);
  await requireActive(transaction, tenant, managerId);
}

async function checkDepartment(transaction: Transaction, tenant: string, id: string): Promise<void> {
  if (!(await transaction.department.count({ where: { tenant, id } })))
    throw invalid("departmentId", `there is no department "${id}"`);
}

/** A group that does not exist yet is made, named by its id. */
async function setGroups(transaction: Transaction, { id, tenant }: Key, groups: string[]): Promise<void> {
  await transaction.group.createMany({
    data: groups.map((group) => ({ tenant, id: group, name: group })),
    skipDuplicates: true,
  });
  await transaction.membership.deleteMany({ where: { personId: id } });
  await transaction.membership.createMany({
    data: groups.map((groupId) => ({ tenant, groupId, personId: id })),
    skipDuplicates: true,
  });
}
