import { z } from "zod";
import { limits } from "../../engine/limits.ts";
import { Refusal } from "../../engine/refusal.ts";
import { chosenTenant, requireAdmin, tenantOf, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { newName, parseInput, reference, tenantName, text } from "../input.ts";
import { type Page, pageOf, pageSize } from "../paging.ts";
import type { Named } from "./names.ts";

export interface GroupView {
  id: string;
  name: string;
  tenant: string;
  members: Named[];
}

export async function listGroups(
  { prisma }: Context,
  viewer: Viewer,
  input: { after?: string },
): Promise<Page<GroupView>> {
  requireAdmin(viewer);
  // Neither a tenant nor an id holds a comma.
  const [tenant = "", id = ""] = parseInput(reference.optional(), input.after)?.split(",") ?? [];
  const groups = await prisma.group.findMany({
    where: { tenant: tenantOf(viewer), OR: [{ tenant: { gt: tenant } }, { tenant, id: { gt: id } }] },
    include: { memberships: { include: { person: true }, orderBy: { personId: "asc" } } },
    orderBy: [{ tenant: "asc" }, { id: "asc" }],
    take: pageSize + 1,
  });
  const views = groups.map(({ memberships, ...group }) => ({
    ...group,
    members: memberships.map(({ person }) => ({ id: person.id, name: person.name, known: true })),
  }));
  return pageOf(views, pageSize, (group) => `${group.tenant},${group.id}`);
}

const groupInput = z.strictObject({
  id: newName,
  name: text(200).min(1),
  members: z.array(reference).max(limits.instances),
  tenant: tenantName.optional(),
  isNew: z.boolean(),
});
export type GroupInput = z.input<typeof groupInput>;

/** Seats are fixed when a round opens, so a change here reaches only later rounds, and tasks offered to the group. */
export async function saveGroup({ prisma }: Context, viewer: Viewer, input: GroupInput): Promise<void> {
  requireAdmin(viewer);
  const { id, name, members, isNew, ...rest } = parseInput(groupInput, input);
  const tenant = chosenTenant(viewer, rest.tenant);
  await prisma.$transaction(async (transaction) => {
    const found = await transaction.person.findMany({ where: { tenant, id: { in: members } }, select: { id: true } });
    const known = new Set(found.map((person) => person.id));
    const person = members.find((member) => !known.has(member));
    if (person) throw new Refusal("unknown-person", `There is no person "${person}".`, { person });

    const { count } = isNew
      ? await transaction.group.createMany({ data: { tenant, id, name }, skipDuplicates: true })
      : await transaction.group.updateMany({ where: { tenant, id }, data: { name } });
    if (!count && isNew) throw new Refusal("already-exists", `The id "${id}" is taken.`, { id });
    if (!count) throw new Refusal("not-found", `There is no group "${id}".`);
    await transaction.membership.deleteMany({ where: { tenant, groupId: id } });
    await transaction.membership.createMany({
      data: [...known].map((personId) => ({ tenant, groupId: id, personId })),
    });
  });
}

const membershipInput = z.strictObject({ groupId: reference, personId: reference, isMember: z.boolean() });

/** Adds one person to a group of their own tenant, or takes them out. To repeat either changes nothing. */
export async function setMembership({ prisma }: Context, viewer: Viewer, input: z.input<typeof membershipInput>) {
  requireAdmin(viewer);
  const { groupId, personId, isMember } = parseInput(membershipInput, input);
  const person = await prisma.person.findFirst({ where: { id: personId, kind: "person", tenant: tenantOf(viewer) } });
  if (!person) throw new Refusal("not-found", `There is no person "${personId}".`);
  const { tenant } = person;
  if (!(await prisma.group.count({ where: { tenant, id: groupId } })))
    throw new Refusal("not-found", `There is no group "${groupId}".`);
  const membership = { tenant, groupId, personId };
  if (isMember) await prisma.membership.createMany({ data: membership, skipDuplicates: true });
  else await prisma.membership.deleteMany({ where: membership });
}
