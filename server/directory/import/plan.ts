import type { Context } from "../../platform/context.ts";
import { newName } from "../../platform/input.ts";
import { inParts, paced } from "../../platform/pacing.ts";
import type { Transaction } from "../changes.ts";
import { canSignIn, isTopAdmin } from "../changes.ts";
import { emailAddress, personName } from "../people.ts";
import { lookUpNames, type NameLookup, storedNames } from "../sign-in-names.ts";
import { activeOrNot, roleOf, yesOrNo } from "./columns.ts";
import { DepartmentPlan } from "./departments.ts";
import type { Entry, PlannedPerson } from "./entry.ts";
import { GroupPlan } from "./groups.ts";
import { planManagers } from "./managers.ts";
import { type ImportProblem, problemAt, type Report } from "./problems.ts";
import type { Sheet } from "./sheet.ts";

export interface ImportFile {
  tenant: string;
  sheet: Sheet;
  /** The deactivated people whom the admin has agreed to bring back. */
  confirmed: string[];
}

/** What a file would do to one tenant's directory. The preview shows it, and the import writes it. */
export interface Plan {
  entries: Entry[];
  /** The tenant's people as they will be, whether or not the file has them. */
  everyone: Map<string, PlannedPerson>;
  departments: DepartmentPlan;
  /** The departments whose head changes, each with the new one. */
  heads: Map<string, string | null>;
  groups: GroupPlan;
  problems: ImportProblem[];
  /** The deactivated people whom the file lists as active, whether or not they are confirmed. */
  returning: Entry[];
}

export async function planImport(context: Context, database: Transaction, file: ImportFile): Promise<Plan> {
  const { tenant, sheet } = file;
  const everyone = await storedPeople(database, tenant);
  const plan: Plan = {
    entries: [],
    everyone,
    departments: new DepartmentPlan(await database.department.findMany({ where: { tenant } })),
    heads: new Map(),
    groups: new GroupPlan(await database.group.findMany({ where: { tenant } })),
    problems: [...sheet.problems],
    returning: [],
  };

  const ids = await paced(sheet.rows, ({ cells: { id } }) => (newName.safeParse(id).success ? id : undefined));
  await planPeople(plan, sheet, await lookUpNames(database, ids));
  planLeavers(plan, new Set(await storedNames(database, file.confirmed)));
  await planManagers(plan.entries, everyone);
  planHeads(plan);

  const isAdmin = (person?: PlannedPerson) =>
    person !== undefined && isTopAdmin({ tenant, roles: person.roles, active: person.active });
  const futureAdmins = [...everyone.values()].filter(isAdmin).map(({ id }) => id);
  const stored = await inParts(futureAdmins, (ids) =>
    database.person.findMany({ where: { id: { in: ids }, tenant, kind: "person" } }),
  );
  if (!stored.some((person) => canSignIn(context, person)))
    for (const { before, after, report } of plan.entries) if (isAdmin(before) && !isAdmin(after)) report("last-admin");
  plan.problems.sort((a, b) => (a.row ?? 0) - (b.row ?? 0));
  return plan;
}

async function storedPeople(database: Transaction, tenant: string): Promise<Map<string, PlannedPerson>> {
  const [{ ids }] = await database.$queryRaw<[{ ids: string }]>`
    select coalesce(json_agg(id), '[]')::text as ids from person where tenant = ${tenant} and kind = 'person'`;
  const people = await inParts(
    JSON.parse(ids) as string[],
    (part) => database.$queryRaw<PlannedPerson[]>`
      select id, name, email, roles, active, manager_id as "managerId", department_id as "departmentId",
        array(select group_id from membership where person_id = id) as groups
      from person where id = any(${part}::text[])`,
  );
  return new Map(people.map((person) => [person.id, person]));
}

/** Spreadsheets drop leading zeros, which must not give someone a second account. */
const likenessOf = (id: string) => id.replace(/^0+(?=\d+$)/, "");

async function planPeople(plan: Plan, { rows }: Sheet, names: Map<string, NameLookup>): Promise<void> {
  const stored = new Map(plan.everyone);
  const storedLike = new Map([...stored.keys()].map((id) => [likenessOf(id), id]));
  const rowOf = new Map<string, number>();
  await paced(rows, ({ row, cells }) => {
    const report: Report = (code, value) => void plan.problems.push(problemAt(row, code, value));
    const { id = "" } = cells;
    const { key = id, holder } = names.get(id) ?? {};
    const like = holder ?? storedLike.get(likenessOf(key)) ?? likenessOf(key);
    const earlier = rowOf.get(like);
    const before = stored.get(like);
    if (!id) report("no-id");
    else if (newName.safeParse(id).error) report("bad-id", id);
    else if (/^\d([.,]\d+)?E\+\d+$/i.test(id)) report("rounded-id", id);
    else if (earlier) report("repeated-id", earlier);
    else if (holder && !before) report("taken-id", id);
    else if (before && before.id !== id) report("similar-id", before.id);

    // A row whose sign-in name is bad is still read, so that all of its problems show at once.
    const blank = { id, name: "", email: null, roles: ["member"], active: true, managerId: null, departmentId: null };
    const entry = { row, cells, report, before, after: { ...(before ?? { ...blank, groups: [] }) } };
    readCells(plan, entry);
    plan.entries.push(entry);
    if (!id || earlier) return;
    rowOf.set(like, row);
    plan.everyone.set(entry.after.id, entry.after);
  });
}

/** An empty cell clears its value, except that a name, a role and being active cannot be empty, and so stay. */
function readCells({ departments, groups }: Plan, { cells, after, report }: Entry): void {
  const { name, email, department, role, active } = cells;
  after.name = name || after.name;
  if (personName.safeParse(after.name).error) report("bad-name");
  if (email && emailAddress.safeParse(email).error) report("bad-email", email);
  if (email !== undefined) after.email = email || null;
  if (department !== undefined) after.departmentId = (department && departments.at(department, report)?.id) || null;
  if (cells.groups !== undefined) after.groups = groups.in(cells.groups, report);
  const newRole = role && (roleOf(role) ?? report("bad-role", role));
  if (newRole) after.roles = [newRole];
  if (active) after.active = activeOrNot(active) ?? report("bad-active", active) ?? after.active;
}

/** Last month's file lists those who have left since, so it brings back only those who are confirmed, and as members. */
function planLeavers({ entries, returning }: Plan, confirmed: Set<string>): void {
  for (const entry of entries) {
    const { before, after } = entry;
    if (!before || before.active) continue;
    if (after.active) returning.push(entry);
    after.active &&= confirmed.has(before.id);
    after.roles = after.active ? ["member"] : before.roles;
  }
}

function planHeads({ entries, departments, heads }: Plan): void {
  const claimedBy = new Map<string, number>();
  for (const { row, cells, after, report } of entries) {
    if (!cells.head) continue;
    const isHead = yesOrNo(cells.head) ?? report("bad-head", cells.head);
    const department = departments.byId.get(after.departmentId);
    if (!department) {
      if (isHead && !cells.department) report("unfit-head");
      continue;
    }
    const earlier = claimedBy.get(department.id);
    const wasHead = department.headId === after.id;
    if (isHead === false && wasHead && !earlier) heads.set(department.id, null);
    if (!isHead) continue;
    if (earlier) report("repeated-head", earlier);
    else if (!wasHead && !after.active) report("unfit-head");
    else if (!wasHead) heads.set(department.id, after.id);
    claimedBy.set(department.id, earlier ?? row);
  }
}
