import type { Context } from "../../platform/context.ts";
import { dayOf } from "../../platform/days.ts";
import { newName } from "../../platform/input.ts";
import { inParts, paced } from "../../platform/pacing.ts";
import type { Transaction } from "../changes.ts";
import { canSignIn, isTopAdmin } from "../changes.ts";
import { emailAddress, personName } from "../people.ts";
import { lookUpNames, type NameLookup, storedNames } from "../sign-in-names.ts";
import { DepartmentPlan } from "./departments.ts";
import type { Entry, PlannedPerson } from "./entry.ts";
import { GroupPlan } from "./groups.ts";
import { type FindPerson, finderOf, isGrouped, likenessOf, planManagers } from "./managers.ts";
import { NameIndex } from "./name-index.ts";
import { type ImportProblem, problemAt, type Report, toldOnce } from "./problems.ts";
import type { PersonRow } from "./rows.ts";
import type { PeopleSheet } from "./sheet.ts";
import { StatusPlan } from "./statuses.ts";
import { roleOf, yesOrNo } from "./words.ts";

export interface ImportFile {
  tenant: string;
  sheet: PeopleSheet;
  /** What the admin says that words of the status column mean. */
  statuses: [string, "active" | "deactivated"][];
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
  statuses: StatusPlan;
  problems: ImportProblem[];
  /** The deactivated people whom the file lists as active, whether or not they are confirmed. */
  returning: Entry[];
  /** New people with the address of someone who is here already, and so may be the same person. */
  twins: { entry: Entry; of: PlannedPerson }[];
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
    statuses: new StatusPlan(file.statuses, dayOf(context.clock.now(), context.settings.timeZone)),
    problems: [...sheet.problems],
    returning: [],
    twins: [],
  };

  const byEmail = new NameIndex<PlannedPerson>();
  await paced(everyone.values(), (person) => void byEmail.add(person, person.email));
  const rows = sheet.isKeyedByEmail ? await paced(sheet.rows, (row) => underStoredId(plan, row, byEmail)) : sheet.rows;
  const ids = await paced(rows, ({ cells: { id } }) => (newName.safeParse(id).success ? id : undefined));
  await planPeople(plan, rows, await lookUpNames(database, ids));
  plan.twins = await paced(plan.entries, (entry) => {
    const [of] = entry.before || !entry.after.email ? [] : byEmail.find(entry.after.email);
    return of?.active ? { entry, of } : undefined;
  });
  planLeavers(plan, new Set(await storedNames(database, file.confirmed)));
  const find = await finderOf(plan.entries, everyone);
  await planManagers(plan.entries, everyone, find);
  planHeads(plan, find);

  const isAdmin = (person?: PlannedPerson) =>
    person !== undefined && isTopAdmin({ tenant, roles: person.roles, active: person.active });
  const futureAdmins = [...everyone.values()].filter(isAdmin).map(({ id }) => id);
  const stored = await inParts(futureAdmins, (ids) =>
    database.person.findMany({ where: { id: { in: ids }, tenant, kind: "person" } }),
  );
  if (!stored.some((person) => canSignIn(context, person)))
    for (const { before, after, report } of plan.entries) if (isAdmin(before) && !isAdmin(after)) report("last-admin");
  return { ...plan, problems: toldOnce(plan.problems) };
}

async function storedPeople(database: Transaction, tenant: string): Promise<Map<string, PlannedPerson>> {
  const [{ ids }] = await database.$queryRaw<[{ ids: string }]>`
    select coalesce(json_agg(id), '[]')::text as ids from person where tenant = ${tenant} and kind = 'person'`;
  const people = await inParts(
    JSON.parse(ids) as string[],
    (part) => database.$queryRaw<PlannedPerson[]>`
      select id, name, other_name as "otherName", email, roles, active, manager_id as "managerId", department_id as "departmentId",
        array(select group_id from membership where person_id = id) as groups
      from person where id = any(${part}::text[])`,
  );
  return new Map(people.map((person) => [person.id, person]));
}

/** In a file with no sign-in names, an address finds whoever has it, whatever they sign in with. */
function underStoredId({ problems }: Plan, row: PersonRow, byEmail: NameIndex<PlannedPerson>): PersonRow {
  const { id: address = "" } = row.cells;
  const [person, another] = byEmail.find(address);
  if (another) problems.push(problemAt(row.row, "shared-email", address));
  return { ...row, cells: { ...row.cells, id: person?.id ?? address } };
}

/** What a spreadsheet makes of an id in a cell that is formatted as a date, or with separators of thousands. */
const isFormatted = (id: string) => isGrouped(id) || /^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?\/\d\d?\/\d{4})$/.test(id);

async function planPeople(plan: Plan, rows: PersonRow[], names: Map<string, NameLookup>): Promise<void> {
  const stored = new Map(plan.everyone);
  const storedLike = new Map([...stored.keys()].map((id) => [likenessOf(id), id]));
  const hasNames = rows.some(({ cells }) => cells.name !== undefined);
  const rowOf = new Map<string, number>();
  await paced(rows, ({ row, cells, aliases }) => {
    const report: Report = (code, value) => void plan.problems.push(problemAt(row, code, value));
    const { id = "" } = cells;
    const { key = id, holder } = names.get(id) ?? {};
    const like = holder ?? storedLike.get(likenessOf(key)) ?? likenessOf(key);
    const earlier = rowOf.get(like);
    const before = stored.get(like);
    if (!id) report("no-id");
    else if (/^\d([.,]\d+)?E\+\d+$/i.test(id)) report("rounded-id", id);
    else if (!before && isFormatted(id)) report("formatted-id", id);
    else if (newName.safeParse(id).error) report("bad-id", id);
    else if (earlier) report("repeated-id", earlier);
    else if (holder && !before) report("taken-id", id);
    else if (before && before.id !== id) report("similar-id", before.id);

    // A row whose sign-in name is bad is still read, so that all of its problems show at once.
    const blank = {
      id,
      name: "",
      otherName: null,
      email: null,
      roles: ["member"],
      active: true,
      managerId: null,
      departmentId: null,
    };
    const entry = { row, cells, aliases, report, before, after: { ...(before ?? { ...blank, groups: [] }) } };
    readCells(plan, entry, hasNames);
    plan.entries.push(entry);
    if (!id || earlier) return;
    rowOf.set(like, row);
    plan.everyone.set(entry.after.id, entry.after);
  });
}

/** An empty cell clears its value, except that a name, a role and being active cannot be empty, and so stay. */
function readCells({ departments, groups, statuses }: Plan, { cells, after, report }: Entry, hasNames: boolean): void {
  const { name, otherName, email, department, role } = cells;
  after.name = name || after.name;
  if (personName.safeParse(after.name).error) report(hasNames ? "bad-name" : "no-name-column");
  if (otherName && personName.safeParse(otherName).error) report("bad-name");
  if (otherName !== undefined) after.otherName = otherName || null;
  if (email && emailAddress.safeParse(email).error) report("bad-email", email);
  if (email !== undefined) after.email = email || null;
  if (department !== undefined) after.departmentId = (department && departments.at(department, report)?.id) || null;
  if (cells.groups !== undefined) after.groups = groups.in(cells.groups, report);
  const newRole = role && (roleOf(role) ?? report("bad-role", role));
  if (newRole) after.roles = [newRole];
  after.active = statuses.of(cells, report) ?? after.active;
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

/** A cell says whether the row's person heads their department, or else who does. */
function planHeads({ entries, departments, heads }: Plan, find: FindPerson): void {
  const claims = new Map<string, { row: number; id: string }>();
  for (const { row, cells, after, report } of entries) {
    if (!cells.head) continue;
    const said = yesOrNo(cells.head);
    const [head, another] = said === undefined ? find(cells.head) : [after];
    if (!head || another) {
      report("bad-head", cells.head);
      continue;
    }
    const department = departments.byId.get(after.departmentId);
    if (!department) {
      if (said && !cells.department) report("unfit-head");
      continue;
    }
    const earlier = claims.get(department.id);
    const wasHead = department.headId === head.id;
    if (said === false && wasHead && !earlier) heads.set(department.id, null);
    if (said === false || earlier?.id === head.id) continue;
    if (earlier) report("repeated-head", earlier.row);
    else if (!wasHead && !head.active) report("unfit-head");
    else if (wasHead) heads.delete(department.id);
    else heads.set(department.id, head.id);
    claims.set(department.id, earlier ?? { row, id: head.id });
  }
}
