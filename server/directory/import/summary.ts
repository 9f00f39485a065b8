import type { Column } from "../../../common/import-columns.ts";
import { paced } from "../../platform/pacing.ts";
import type { Entry, PlannedPerson } from "./entry.ts";
import { type FileColumn, labelOf } from "./matching.ts";
import type { Plan } from "./plan.ts";
import { type ImportProblem, quoted } from "./problems.ts";
import type { Layout } from "./sheet.ts";
import type { FileStatus } from "./statuses.ts";

export interface FieldChange {
  field: Exclude<Column, "id" | "firstName" | "lastName" | "leftOn">;
  /** As people read it: names, and for `role`, `active` and `head` a word to translate. Empty for nothing. */
  from: string;
  to: string;
}

export interface PersonChange {
  row: number;
  id: string;
  name: string;
  isNew: boolean;
  fields: FieldChange[];
}

export type ColumnSummary = Pick<FileColumn, "letter" | "title" | "field" | "mayBe"> & { examples: string[] };

export interface ImportSummary extends Omit<Layout, "columns"> {
  columns: ColumnSummary[];
  /** Those that are not understood come first. */
  statuses: FileStatus[];
  /** While there is a problem, nothing can be imported. */
  problems: ImportProblem[];
  /** What the rows with no problem would change. */
  changes: PersonChange[];
  unchanged: number;
  /** The deactivated people whom the file lists as active. They stay deactivated unless they are confirmed. */
  returning: { id: string; name: string; isConfirmed: boolean }[];
  newDepartments: string[];
  newGroups: string[];
  newHeads: { department: string; name: string }[];
  /** New people who have the address of `existing`, the sign-in name of someone who is here already. */
  twins: { id: string; name: string; existing: string }[];
  ignoredColumns: string[];
}

const mostStatuses = 20;

export async function summaryOf(plan: Plan, layout: Layout): Promise<ImportSummary> {
  const { problems, entries, departments, groups } = plan;
  const badRows = new Set(problems.flatMap(({ rows }) => rows));
  const good = entries.filter(({ row }) => !badRows.has(row));
  const changes = (await paced(good, (entry) => changeOf(plan, entry))).filter(
    ({ isNew, fields }) => isNew || fields.length,
  );
  return {
    problems,
    changes,
    unchanged: good.length - changes.length,
    returning: plan.returning.map(({ after: { id, name, active } }) => ({ id, name, isConfirmed: active })),
    newDepartments: departments.added.map(({ path }) => path.join(" / ")),
    newGroups: groups.added,
    newHeads: [...plan.heads].flatMap(([id, head]) => {
      const [department, name] = [departments.byId.get(id)?.path.join(" / "), plan.everyone.get(head ?? "")?.name];
      return department && name ? { department, name } : [];
    }),
    twins: plan.twins.map(({ entry: { after }, of }) => ({ id: after.id, name: after.name, existing: of.id })),
    ignoredColumns: layout.columns.filter(({ field }) => !field).map((column) => quoted(labelOf(column))),
    sheets: layout.sheets,
    sheet: layout.sheet,
    isKeyedByEmail: layout.isKeyedByEmail,
    skippedRows: layout.skippedRows,
    columns: layout.columns.map(({ letter, title, field, mayBe, values }) => ({
      letter,
      title: quoted(title),
      field,
      mayBe,
      examples: [...new Set(values)].slice(0, 3).map(quoted),
    })),
    statuses: [...plan.statuses.met.values()]
      .filter(({ value }) => value === quoted(value))
      .sort((a, b) => Number(b.active === null) - Number(a.active === null))
      .slice(0, mostStatuses),
  };
}

function changeOf({ everyone, departments, groups, heads }: Plan, { row, before, after }: Entry): PersonChange {
  const department = departments.byId.get(after.departmentId);
  const wasHead = department?.headId === after.id;
  const isHead = department && heads.has(department.id) ? heads.get(department.id) === after.id : wasHead;
  const yesOrNo = (value: boolean) => (value ? "yes" : "no");
  // A manager comes with the sign-in name, so that a change between two people of the same name shows.
  const read = (person: PlannedPerson | undefined, head: boolean): Record<FieldChange["field"], string> => ({
    name: (before && person?.name) ?? "",
    otherName: person?.otherName ?? "",
    email: person?.email ?? "",
    department: departments.byId.get(person?.departmentId ?? null)?.path.join(" / ") ?? "",
    head: yesOrNo(head),
    manager: person?.managerId ? `${everyone.get(person.managerId)?.name} (${person.managerId})` : "",
    groups: (person?.groups.toSorted() ?? []).map((id) => groups.names.get(id)).join(", "),
    role: ["admin", "auditor"].find((role) => person?.roles.includes(role)) ?? "member",
    active: yesOrNo(person?.active ?? true),
  });
  const [from, to] = [read(before, wasHead), read(after, isHead)];
  const fields = (Object.keys(to) as FieldChange["field"][])
    .map((field) => ({ field, from: from[field], to: to[field] }))
    .filter((change) => change.from !== change.to);
  return { row, id: after.id, name: after.name, isNew: !before, fields };
}
