import { z } from "zod";
import type { Language } from "../../engine/base/language.ts";
import type { Named } from "../../engine/base/named.ts";
import { type Role, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Prisma } from "../platform/database/generated/client.ts";
import { parseInput, reference, text } from "../platform/input.ts";
import { type Page, pageOf, pageSize } from "../platform/paging.ts";
import type { Transaction } from "./changes.ts";
import { managedPerson } from "./changes.ts";
import { departmentAndBelow } from "./department-search.ts";
import { hasNotJoined, type Invitation, invitationsOf } from "./joining.ts";
import { named, peopleNamed } from "./names.ts";
import { departmentHeadOf, managerChainOf } from "./reporting-lines.ts";
import { peopleWith } from "./search.ts";

export interface PersonView {
  id: string;
  name: string;
  otherName: string | null;
  email: string | null;
  tenant: string;
  roles: Role[];
  active: boolean;
  manager: Named | null;
  department: Named | null;
  groups: Named[];
  hasPassword: boolean;
  usesSingleSignOn: boolean;
}

/** As the list has them. `invitation` is null once they have joined, and while they are deactivated. */
export type PersonRow = PersonView & { invitation: Invitation | null };

export interface PersonDetail extends PersonView {
  managerChain: Named[];
  departmentHead: Named | null;
  /** What would be left without them if they were deactivated. */
  dependents: { openTasks: number; reports: number; departments: number };
  /** Those that they made, which end with their rights. */
  tokens: { id: string; name: string; account: string }[];
}

const include = {
  manager: true,
  department: true,
  memberships: { include: { group: true }, orderBy: { groupId: "asc" } },
} as const;

function viewOf(person: Prisma.PersonGetPayload<{ include: typeof include }>, language?: Language): PersonView {
  const { id, name, otherName, email, tenant, active, manager, department } = person;
  return {
    id,
    name,
    otherName,
    email,
    tenant,
    active,
    roles: person.roles as Role[],
    manager: manager && named(manager, language),
    department: department && named(department, language),
    groups: person.memberships.map(({ group }) => named(group, language)),
    hasPassword: person.passwordHash !== null,
    usesSingleSignOn: person.ssoSubject !== null,
  };
}

export async function personView(database: Transaction, id: string, language?: Language): Promise<PersonView> {
  return viewOf(await database.person.findUniqueOrThrow({ where: { id }, include }), language);
}

export const peopleQuery = z.object({
  search: text(200).default(""),
  /** Also finds the people of the departments below this one. */
  department: reference.optional(),
  status: z.enum(["active", "deactivated", "not-joined"]).optional(),
  after: reference.optional(),
});

export async function listPeople(
  context: Context,
  viewer: Viewer,
  input: Record<string, unknown>,
): Promise<Page<PersonRow>> {
  const { prisma, sql } = context;
  const { search, department, status, after } = parseInput(peopleQuery, input);
  const tenant = tenantOf(viewer);
  const statuses = { active: sql`active`, deactivated: sql`not active`, "not-joined": hasNotJoined(context) };
  const departments = department && (await departmentAndBelow(sql, department));
  const found = await sql<{ id: string }[]>`select id from ${peopleWith(sql, search, ["id", "name", "email"])}
    where kind = 'person' and id > ${after ?? ""}
    ${tenant === undefined ? sql`` : sql`and tenant = ${tenant}`} ${status ? sql`and ${statuses[status]}` : sql``}
    ${departments ? sql`and department_id = any(${departments}::text[])` : sql``} order by id limit ${pageSize + 1}`;
  const ids = found.map(({ id }) => id);
  const people = await prisma.person.findMany({ where: { id: { in: ids } }, include, orderBy: { id: "asc" } });
  const invitations = await invitationsOf(context, prisma, ids);
  const rows = people.map((person) => ({
    ...viewOf(person, context.language),
    invitation: invitations.get(person.id) ?? null,
  }));
  return pageOf(rows, pageSize, ({ id }) => id);
}

export async function readPerson(context: Context, viewer: Viewer, personId: string): Promise<PersonDetail> {
  return detailOf(context, (await managedPerson(context.prisma, viewer, personId)).id);
}

export async function readOwnAccount(context: Context, viewer: Viewer): Promise<PersonDetail> {
  return detailOf(context, viewer.id);
}

async function detailOf(context: Context, id: string): Promise<PersonDetail> {
  const { prisma, sql } = context;
  const person = await personView(prisma, id, context.language);
  const [chain, head, openTasks, reports, departments, tokens] = await Promise.all([
    managerChainOf(sql, person.tenant, id),
    departmentHeadOf(sql, person.tenant, id),
    prisma.task.count({ where: { assignee: id, state: "open", tenant: person.tenant || undefined } }),
    prisma.person.count({ where: { managerId: id, active: true } }),
    prisma.department.count({ where: { headId: id } }),
    sql<PersonDetail["tokens"]>`select api_token.id, api_token.name, person.name as account
      from api_token join person on person.id = person_id where created_by = ${id} and revoked_at is null
      order by person.name, api_token.name`,
  ]);
  const nameOf = await peopleNamed(context, person.tenant, [...chain, head]);
  return {
    ...person,
    managerChain: chain.map(nameOf),
    departmentHead: head ? nameOf(head) : null,
    dependents: { openTasks, reports, departments },
    tokens: [...tokens],
  };
}
