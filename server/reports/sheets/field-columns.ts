import type { Field } from "../../../engine/forms/field.ts";
import type { Shown } from "../../../engine/forms/shown.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { peopleNamed } from "../../directory/names.ts";
import { tenantOf } from "../../platform/access.ts";
import { processNameSql } from "../../platform/language.ts";
import { paced } from "../../platform/pacing.ts";
import type { Cell, SheetRows } from "../../platform/workbook.ts";
import { itemCount } from "../../requests/lists/table/values.ts";
import { project } from "../../requests/projection.ts";
import { peopleIn, shownField } from "../../requests/views/shown.ts";
import type { Exporting } from "./sheet.ts";
import { valueCell } from "./values.ts";

/** A field keeps its column from version to version, unless its currency changes. */
interface Column {
  title: string;
  /** As the newest version has it. */
  field: Field;
}

const keyOf = ({ name, currency }: Field, processId = "") => JSON.stringify([processId, name, currency]);

const titleOf = ({ label, currency }: Field) => (currency ? `${label} (${currency})` : label);

export interface Request {
  id: string;
  number: string;
  definitionId: string;
}

/**
 * The columns for the fields of the chosen requests. In a workbook, a range of days takes three, and each field of lines
 * has a sheet too. `fieldsOf` picks a version's fields, and `hasColumn` those that are on the main sheet.
 */
export async function fieldColumns(
  order: Exporting,
  fieldsOf: (model: ProcessModel) => Field[],
  hasColumn: (field: Field) => boolean = () => true,
) {
  const { context, viewer, chosen, isWorkbook, t } = order;
  const { sql, engine } = context;
  const versions = await sql<{ id: string; processId: string; name: string; requests: number }[]>`
    select id, process_id as "processId", ${processNameSql(context)} as name, requests from definition
    join (select definition_id, count(*)::int as requests from instance where ${chosen} group by 1) used on definition_id = id
    order by process_id, version desc`;
  const hasSeveral = versions.some(({ processId }) => processId !== versions[0]?.processId);
  const columns = new Map<string, Column>();
  const lineSheets = new Map<string, { sheet: string; columns: Map<string, Column> }>();
  const forms = new Map<string, Map<string, Field>>();
  for (const { id, processId, name } of versions) {
    const form = new Map<string, Field>();
    const titled = (title: string) => (hasSeveral ? t("inbox.label", { label: name }) + title : title);
    for (const field of fieldsOf((await engine.repository.compiled(id)).model)) {
      const key = keyOf(field, processId);
      const hasSheet = isWorkbook && field.columns;
      if (form.has(key) || !(hasSheet || hasColumn(field))) continue;
      form.set(key, field);
      if (hasColumn(field) && !columns.has(key)) columns.set(key, { title: titled(titleOf(field)), field });
      if (!hasSheet) continue;
      // The spaces keep two sheets of one name apart. The writer trims them, and numbers the second.
      const sheet = `${hasSeveral ? `${field.label} (${name})` : field.label}${" ".repeat(lineSheets.size + 1)}`;
      const lines = lineSheets.get(key) ?? { sheet, columns: new Map<string, Column>() };
      lineSheets.set(key, lines);
      for (const column of hasSheet)
        if (!lines.columns.has(keyOf(column)))
          lines.columns.set(keyOf(column), { title: titleOf(column), field: column });
    }
    forms.set(id, form);
  }

  const isSpread = ({ field }: Column) => isWorkbook && typeOf(field).hasDays;
  const titlesOf = (column: Column) =>
    isSpread(column)
      ? (["start", "end", "days"] as const).map((part) => t(`csv.range.${part}`, { label: column.title }))
      : [column.title];
  function singleCell({ field }: Column, value: Shown): Cell {
    if (value.kind === "empty") return null;
    const hasSheet = isWorkbook && field.columns && value.kind === "lines";
    return hasSheet ? t("forms.lineCount", { count: value.lines.length + value.more }) : valueCell(order, value);
  }
  function cellsOf(column: Column, value: Shown | undefined): Cell[] {
    if (isSpread(column) && value?.kind === "date-range")
      return [
        ...[value.start, value.end].map((date) => valueCell(order, { kind: "date", date, hasTime: false })),
        value.days,
      ];
    const cell = value ? singleCell(column, value) : null;
    return isSpread(column) ? [cell, null, null] : [cell];
  }

  return {
    titles: [...columns.values()].flatMap(titlesOf),
    /** A condition on `instance`. A version that had its first request after the header was made has no columns. */
    hasColumns: sql`definition_id = any(${[...forms.keys()]}::text[])`,
    requests: versions.reduce((all, { requests }) => all + requests, 0),

    lineHeaders: [...lineSheets.values()].map(
      ({ sheet, columns }): SheetRows => ({
        sheet,
        rows: [[t("csv.number"), t("csv.line"), ...[...columns.values()].flatMap(titlesOf)]],
      }),
    ),

    /** How many cells the requests' fields can fill, and their lines. */
    async cells(): Promise<number> {
      let cells = 0;
      for (const { id, requests } of versions)
        for (const [key, field] of forms.get(id) ?? []) {
          const column = columns.get(key);
          cells += requests * (column ? titlesOf(column).length : 0);
          if (!field.columns) continue;
          const [{ lines }] = await sql<
            [{ lines: number }]
          >`select coalesce(sum(${itemCount(sql, field.name)}), 0)::float8 as lines
            from instance where definition_id = ${id} and ${chosen}`;
          cells += lines * (2 + field.columns.length);
        }
      return cells;
    },

    /** These requests' cells under `titles`, and their rows of the lines' sheets. */
    async read(requests: Request[]): Promise<{ cells: Map<string, Cell[]>; lines: SheetRows[] }> {
      const formOf = ({ definitionId }: Request) => [...(forms.get(definitionId) ?? [])];
      const projections = await project(
        context,
        viewer,
        requests.map(({ id }) => id),
      );
      const variable = await projections.variables([
        ...new Set(requests.flatMap((request) => formOf(request).map(([, { name }]) => name))),
      ]);
      const mentioned = await paced(requests, (request) =>
        formOf(request).flatMap(([, field]) => peopleIn(field, variable(request.id, field.name)?.value)),
      );
      const person = await peopleNamed(context, tenantOf(viewer), mentioned);
      const cells = new Map<string, Cell[]>();
      const lines = new Map([...lineSheets].map(([key, { sheet }]) => [key, { sheet, rows: [] as Cell[][] }]));
      await paced(requests, (request): undefined => {
        const shown = new Map<string, Shown>();
        for (const [key, field] of formOf(request)) {
          const stored = variable(request.id, field.name);
          if (!stored) continue;
          const { value } = shownField(field.name, field, stored, person);
          shown.set(key, value);
          const sheet = lineSheets.get(key);
          if (!sheet || value.kind !== "lines") continue;
          for (const [index, line] of value.lines.entries()) {
            const own = new Map(field.columns?.map((column, place) => [keyOf(column), line[place]?.value]));
            const row = [...sheet.columns].flatMap(([name, column]) => cellsOf(column, own.get(name)));
            lines.get(key)?.rows.push([{ digits: request.number }, index + 1, ...row]);
          }
        }
        cells.set(
          request.id,
          [...columns].flatMap(([key, column]) => cellsOf(column, shown.get(key))),
        );
      });
      return { cells, lines: [...lines.values()] };
    },
  };
}
