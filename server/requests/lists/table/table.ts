import type { Shown } from "../../../../engine/forms/shown.ts";
import { typeOf } from "../../../../engine/forms/types/index.ts";
import { searchDepartments } from "../../../directory/department-search.ts";
import { peopleNamed } from "../../../directory/names.ts";
import { managesAny, tenantOf, type Viewer } from "../../../platform/access.ts";
import type { Context } from "../../../platform/context.ts";
import { parseInput } from "../../../platform/input.ts";
import { stepNameOf } from "../../views/waits.ts";
import { versionsInUse } from "../conditions.ts";
import { listQuery, pageOfIds } from "../list.ts";
import { type Fields, type StoredField, withoutStorage } from "./fields.ts";
import { tableRows } from "./rows.ts";
import { type Filters, select } from "./selection.ts";

/** What any request has, beside its number and title, which are always shown. */
export const ownColumns = ["summary", "requester", "department", "status", "waiting", "started", "ended"] as const;
export type OwnColumn = (typeof ownColumns)[number];

const usualFields = 2;

/** Of one process, its main amount and its first short field stand in for the summary. */
function usualColumns(fields: Fields): string[] {
  const isShort = ({ versions }: StoredField) => [...versions.values()].every((field) => !typeOf(field).isLong);
  const current = [...fields.values()].filter((field) => !field.lines && !field.lastVersion && isShort(field));
  const amount = current.find(({ isMainAmount }) => isMainAmount) ?? current.find(({ isAmount }) => isAmount);
  const others = current
    .filter((field) => field !== amount && !field.isTitle)
    .slice(0, amount ? usualFields - 1 : usualFields);
  const chosen = current.filter((field) => field === amount || others.includes(field)).map(({ key }) => key);
  return [...(chosen.length ? chosen : ["summary"]), "requester", "department", "status", "waiting", "started"];
}

/** In the table's order. A link or a browser may remember a column that has since gone, which is left out. */
export function shownColumns(fields: Fields, asked: string[] | undefined): string[] {
  const all = [...[...fields.values()].flatMap(({ key, lines }) => (lines ? [] : key)), ...ownColumns];
  const wanted = asked ?? usualColumns(fields);
  return all.filter((key) => wanted.includes(key));
}

const longestText = 200;

/** A cell has one line, so the page is not sent a long text or the lines' own values. */
function brief(value: Shown): Shown {
  if (value.kind === "lines") return { kind: "lines", lines: [], more: value.lines.length + value.more };
  if (value.kind !== "text" || value.text.length <= longestText) return value;
  return { kind: "text", text: `${value.text.slice(0, longestText).toWellFormed()}…` };
}

export type RequestTable = Awaited<ReturnType<typeof requestTable>>;

/** The page of All requests, without its count and sums. */
export async function requestTable(context: Context, viewer: Viewer, input: Record<string, unknown>) {
  const query = parseInput(listQuery, input);
  const { requester, department, holder, where = {}, sort, order } = query;
  const selection = await select(context, viewer, query, "all");
  const { fields, zone } = selection;
  const columns = shownColumns(fields, query.columns);
  const { items, next } = await pageOfIds(context, viewer, selection, query);
  const rows = await tableRows(
    context,
    viewer,
    items.map(({ id }) => id),
    columns.flatMap((key) => fields.get(key) ?? []),
  );
  const inFields = Object.entries(where).flatMap(([key, { is = [] }]) =>
    fields.get(key)?.kind === "people" ? is : [],
  );
  const people = [requester, holder, ...inFields].filter((id) => id !== undefined);
  const person = await peopleNamed(context, tenantOf(viewer), people);
  return {
    items: rows.map(({ row }) => ({
      ...row,
      values: Object.fromEntries(Object.entries(row.values).map(([key, value]) => [key, brief(value)])),
    })),
    next,
    zone,
    where,
    sort,
    order,
    columns,
    ownColumns,
    fields: [...fields.values()].map(withoutStorage),
    /** What the filters name, in words. */
    chosen: {
      people: [...new Set(people)].map(person),
      department: department ? (await searchDepartments(context, viewer, { id: department }))[0] : undefined,
      step: rows.length ? await stepNameIn(context, query) : undefined,
    },
    mayFix: managesAny(viewer),
  };
}

/** The element's name in the newest version that has it. */
async function stepNameIn({ sql, engine: { repository } }: Context, { process, element }: Filters) {
  if (!process || !element) return undefined;
  for (const id of await versionsInUse(sql, process)) {
    const { model } = await repository.compiled(id);
    if (model.nodes.has(element)) return stepNameOf(model, element);
  }
}
