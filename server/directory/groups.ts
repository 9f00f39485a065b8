import type { Fragment, Sql } from "postgres";
import { z } from "zod";
import { limits } from "../../engine/base/limits.ts";
import type { Named } from "../../engine/base/named.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { chosenTenant, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Prisma } from "../platform/database/generated/client.ts";
import { newName, otherName, parseInput, reference, tenantName, text } from "../platform/input.ts";
import { mostCounted, type Page, pageOf, pageSize } from "../platform/paging.ts";
import type { Receipt } from "../platform/receipts.ts";
import { changeDirectoryAs, managedPerson, type Transaction } from "./changes.ts";
import { named, peopleNamed } from "./names.ts";
import { watch } from "./recording.ts";
import { storedNames } from "./sign-in-names.ts";

export interface GroupView {
  id: string;
  name: string;
  otherName: string | null;
  tenant: string;
  members: Named[];
}

const member = { select: { id: true, name: true, kind: true, active: true } } as const;
const include = { memberships: { include: { person: member }, orderBy: { personId: "asc" } } } as const;

function viewOf({ memberships, ...group }: Prisma.GroupGetPayload<{ include: typeof include }>): GroupView {
  return { ...group, members: memberships.map(({ person }) => named(person)) };
}

type Listed<Columns> = Omit<GroupView, "members"> & Columns;

/** `columns` are about the row `listed`. */
async function groupsWith<Columns>({ sql }: Context, viewer: Viewer, after: string | undefined, columns: Fragment) {
  // Neither a tenant nor an id holds a comma.
  const [tenant = "", id = ""] = parseInput(reference.optional(), after)?.split(",") ?? [];
  const groups = await sql<Listed<Columns>[]>`select id, name, other_name as "otherName", tenant, ${columns} from (
    select * from person_group where tenant = coalesce(${tenantOf(viewer) ?? null}, tenant) and (tenant, id) > (${tenant}, ${id})
    order by tenant, id limit ${pageSize + 1}) listed order by tenant, id`;
  return pageOf([...groups], pageSize, (group) => `${group.tenant},${group.id}`);
}

const membersOfListed = (sql: Sql) =>
  sql`select person_id from membership where membership.tenant = listed.tenant and group_id = listed.id order by person_id`;

/** With the ids of all their members, for programs. */
export function listGroups(context: Context, viewer: Viewer, input: { after?: string }) {
  const members = context.sql`array(${membersOfListed(context.sql)}) as members`;
  return groupsWith<{ members: string[] }>(context, viewer, input.after, members);
}

/** A group as its page lists it: with its first members, and how many others it has, up to `mostCounted`. */
export type GroupRow = GroupView & { others: number };

const mostNamed = 8;

export async function listGroupRows(
  context: Context,
  viewer: Viewer,
  input: { after?: string },
): Promise<Page<GroupRow>> {
  const members = context.sql`array(${membersOfListed(context.sql)} limit ${mostNamed + mostCounted}) as members`;
  const { items, next } = await groupsWith<{ members: string[] }>(context, viewer, input.after, members);
  const first = ({ members }: { members: string[] }) => members.slice(0, mostNamed);
  const person = await peopleNamed(context, tenantOf(viewer), items.flatMap(first));
  return {
    items: items.map((group) => ({
      ...group,
      members: first(group).map(person),
      others: group.members.slice(mostNamed).length,
    })),
    next,
  };
}

export const groupKey = z.strictObject({ id: reference, tenant: tenantName.optional() });
export type GroupKey = z.input<typeof groupKey>;

export const noSuchGroup = (id: string) => new Refusal("not-found", `There is no group "${id}".`);

export async function readGroup({ prisma }: Context, viewer: Viewer, input: GroupKey): Promise<GroupView> {
  const { id, tenant } = parseInput(groupKey, input);
  const group = await prisma.group.findFirst({ where: { id, tenant: chosenTenant(viewer, tenant) }, include });
  if (!group) throw noSuchGroup(id);
  return viewOf(group);
}

export const groupInput = z.strictObject({
  id: newName,
  name: text(200).min(1),
  otherName: otherName(text(200)),
  members: z.array(reference).max(limits.instances),
  tenant: tenantName.optional(),
});
const saving = groupInput.extend({ isNew: z.boolean() });
export type GroupInput = z.input<typeof saving>;

/** Seats are fixed when a round opens, so a change here reaches only later rounds, and tasks offered to the group. */
export async function saveGroup(
  context: Context,
  viewer: Viewer,
  input: GroupInput,
  receipt?: Receipt<GroupView>,
): Promise<GroupView> {
  const group = parseInput(saving, input);
  const { id, name, otherName } = group;
  const tenant = chosenTenant(viewer, group.tenant);
  return changeDirectoryAs(context, viewer, async (transaction) => {
    const before = await transaction.group.findFirst({ where: { tenant, id } });
    if (before && group.isNew) throw new Refusal("already-exists", `The id "${id}" is taken.`, { id });
    if (!before && !group.isNew) throw noSuchGroup(id);
    const members = await storedNames(transaction, group.members);
    const record = await watchGroup(context, transaction, viewer, { tenant, id }, members);
    if (group.isNew) await transaction.group.create({ data: { tenant, id, name, otherName } });
    else await transaction.group.updateMany({ where: { tenant, id }, data: { name, otherName } });
    // Only those who leave, because losing a member has the group's open tasks looked at.
    await transaction.$executeRaw`delete from membership where tenant = ${tenant} and group_id = ${id}
      and person_id not in (select unnest(${members}::text[]))`;
    await addMembers(transaction, { tenant, id }, members);
    const saved = viewOf(await transaction.group.findFirstOrThrow({ where: { tenant, id }, include }));
    await receipt?.storeWith(transaction, saved);
    await record();
    return saved;
  });
}

export async function addMembers(
  transaction: Transaction,
  { tenant, id }: { tenant: string; id: string },
  members: string[],
) {
  const found = await transaction.person.findMany({ where: { tenant, id: { in: members } }, select: { id: true } });
  const known = new Set(found.map((person) => person.id));
  const person = members.find((id) => !known.has(id));
  if (person) throw new Refusal("unknown-person", `There is no person "${person}".`, { person });
  const data = [...known].map((personId) => ({ tenant, groupId: id, personId }));
  await transaction.membership.createMany({ data, skipDuplicates: true });
}

const membershipInput = z.strictObject({ groupId: reference, personId: reference, isMember: z.boolean() });

/** Adds one person to a group of their own tenant, or takes them out. To repeat either changes nothing. */
export async function setMembership(context: Context, viewer: Viewer, input: z.input<typeof membershipInput>) {
  const { groupId, isMember, ...given } = parseInput(membershipInput, input);
  await changeDirectoryAs(context, viewer, async (transaction) => {
    const { tenant, id: personId } = await managedPerson(transaction, viewer, given.personId);
    if (!(await transaction.group.count({ where: { tenant, id: groupId } }))) throw noSuchGroup(groupId);
    const membership = { tenant, groupId, personId };
    const record = await watch(context, transaction, {
      actor: viewer.id,
      people: [personId],
      groups: { tenant, ids: [groupId] },
    });
    if (isMember) await transaction.membership.createMany({ data: membership, skipDuplicates: true });
    else await transaction.membership.deleteMany({ where: membership });
    await record();
  });
}

/** A model that still names a deleted group finds nobody in it. */
export async function deleteGroup(context: Context, viewer: Viewer, input: GroupKey): Promise<void> {
  const { id, tenant } = parseInput(groupKey, input);
  const where = { id, tenant: chosenTenant(viewer, tenant) };
  await changeDirectoryAs(context, viewer, async (transaction) => {
    const record = await watchGroup(context, transaction, viewer, where);
    if (!(await transaction.group.deleteMany({ where })).count) throw noSuchGroup(id);
    await record();
  });
}

/** The group, its members, and those who may be about to join. */
async function watchGroup(
  context: Context,
  transaction: Transaction,
  viewer: Viewer,
  { tenant, id }: { tenant: string; id: string },
  joining: string[] = [],
) {
  const members = await transaction.membership.findMany({ where: { tenant, groupId: id } });
  const people = [...members.map(({ personId }) => personId), ...joining];
  return watch(context, transaction, { actor: viewer.id, people, groups: { tenant, ids: [id] } });
}
