import { z } from "zod";
import { Refusal } from "../../engine/refusal.ts";
import { chosenTenant, type Role, requireAdmin, tenantOf, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import type { Prisma } from "../database/generated/client.ts";
import { containing, newName, parseInput, reference, tenantName, text } from "../input.ts";
import { type Page, pageOf, pageSize } from "../paging.ts";
import type { Receipt } from "../receipts.ts";
import type { Named } from "./names.ts";
import { hashPassword, passwordSchema } from "./passwords.ts";

export const personInput = z.strictObject({
  id: newName,
  name: text(200).min(1),
  password: passwordSchema.nullish(),
  email: z.email({ pattern: z.regexes.unicodeEmail }).pipe(text(320)).nullish(),
  managerId: reference.nullish(),
  groups: z.array(newName).max(500).default([]),
  roles: z.array(z.enum(["admin", "auditor", "member"])).default([]),
  tenant: tenantName.optional(),
});
export type PersonInput = z.input<typeof personInput>;

export interface PersonView {
  id: string;
  name: string;
  email: string | null;
  tenant: string;
  roles: Role[];
  manager: Named | null;
  groups: Named[];
  hasPassword: boolean;
}

const include = { manager: true, memberships: { include: { group: true }, orderBy: { groupId: "asc" } } } as const;

function viewOf(person: Prisma.PersonGetPayload<{ include: typeof include }>): PersonView {
  const { id, name, email, tenant, roles, manager, memberships, passwordHash } = person;
  const named = (each: { id: string; name: string }) => ({ id: each.id, name: each.name, known: true });
  const groups = memberships.map(({ group }) => named(group));
  return {
    id,
    name,
    email,
    tenant,
    roles: roles as Role[],
    manager: manager && named(manager),
    groups,
    hasPassword: Boolean(passwordHash),
  };
}

const listing = z.object({ search: text(200).default(""), after: reference.optional() });

export async function listPeople(
  { prisma }: Context,
  viewer: Viewer,
  input: z.input<typeof listing>,
): Promise<Page<PersonView>> {
  requireAdmin(viewer);
  const { search, after } = parseInput(listing, input);
  // Prisma passes `contains` to LIKE as it is.
  const match = { contains: containing(search).slice(1, -1), mode: "insensitive" } as const;
  const where = {
    kind: "person",
    tenant: tenantOf(viewer),
    id: { gt: after },
    OR: [{ id: match }, { name: match }, { email: match }],
  };
  const people = await prisma.person.findMany({ where, include, orderBy: { id: "asc" }, take: pageSize + 1 });
  return pageOf(people.map(viewOf), pageSize, ({ id }) => id);
}

export async function createPerson(
  context: Context,
  viewer: Viewer,
  input: PersonInput,
  receipt?: Receipt<PersonView>,
) {
  requireAdmin(viewer);
  const person = parseInput(personInput, input);
  const { id } = person;
  const tenant = chosenTenant(viewer, person.tenant);
  const data = await columnsOf(person);
  return context.prisma.$transaction(async (transaction) => {
    await checkManager(transaction, { ...person, tenant });
    const { count } = await transaction.person.createMany({ data: { ...data, id, tenant }, skipDuplicates: true });
    if (!count) throw new Refusal("already-exists", `The id "${id}" is taken.`, { id });
    const created = await withGroups(transaction, { ...person, tenant });
    await receipt?.storeWith(transaction, created);
    return created;
  });
}

/** Replaces everything but the id and the tenant. With no password given, the old one stays. */
export async function updatePerson(context: Context, viewer: Viewer, input: PersonInput): Promise<PersonView> {
  requireAdmin(viewer);
  const person = parseInput(personInput, input);
  const { id } = person;
  const data = await columnsOf(person);
  return context.prisma.$transaction(async (transaction) => {
    // Two admins who demote each other at once must not both succeed.
    await transaction.$executeRaw`lock table person in share row exclusive mode`;
    const before = await transaction.person.findFirst({ where: { id, kind: "person", tenant: tenantOf(viewer) } });
    if (!before) throw new Refusal("not-found", `There is no person "${id}".`);
    const { tenant } = before;
    await checkManager(transaction, { ...person, tenant });
    await transaction.person.update({ where: { id }, data });
    if (!(await transaction.person.count({ where: { tenant: "", roles: { has: "admin" } } }))) {
      throw new Refusal("last-admin", "This is the last admin. Make someone else an admin first.");
    }
    return withGroups(transaction, { ...person, tenant });
  });
}

type Parsed = z.output<typeof personInput>;

async function columnsOf({ name, email = null, managerId = null, roles, password }: Parsed) {
  const passwordHash = password ? await hashPassword(password) : undefined;
  return { name, email, managerId, roles: roles.length ? [...new Set(roles)] : ["member"], passwordHash };
}

async function checkManager(transaction: Prisma.TransactionClient, { id, managerId, tenant }: Parsed): Promise<void> {
  // Nobody manages themselves, however far up: a request would come back to its own requester.
  for (let next = managerId; next; ) {
    if (next === id)
      throw new Refusal("invalid-input", `managerId: "${id}" would be their own manager.`, { fields: ["managerId"] });
    const manager = await transaction.person.findFirst({ where: { id: next, kind: "person", tenant } });
    if (!manager) throw new Refusal("unknown-person", `There is no person "${next}".`, { person: next });
    next = manager.managerId;
  }
}

/** A group that does not exist yet is made, named by its id. */
async function withGroups(transaction: Prisma.TransactionClient, { id, groups, tenant }: Parsed & { tenant: string }) {
  await transaction.group.createMany({
    data: groups.toSorted().map((group) => ({ tenant, id: group, name: group })),
    skipDuplicates: true,
  });
  await transaction.membership.deleteMany({ where: { personId: id } });
  await transaction.membership.createMany({
    data: groups.map((groupId) => ({ tenant, groupId, personId: id })),
    skipDuplicates: true,
  });
  return viewOf(await transaction.person.findUniqueOrThrow({ where: { id }, include }));
}
