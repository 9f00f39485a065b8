import type { Shown } from "../../../../engine/forms/shown.ts";
import { peopleNamed } from "../../../directory/names.ts";
import { tenantOf, type Viewer } from "../../../platform/access.ts";
import type { Context } from "../../../platform/context.ts";
import { project } from "../../projection.ts";
import { peopleIn, shownField } from "../../views/shown.ts";
import { type RequestRow, requestRows } from "../rows.ts";
import type { StoredField } from "./fields.ts";
import { departmentOf } from "./selection.ts";

export interface TableRow extends RequestRow {
  department: string | null;
  endedAt: Date | null;
  /** By the fields' keys. Each is as the request's own version shows it. */
  values: Record<string, Shown>;
}

type More = Pick<TableRow, "id" | "department" | "endedAt"> & { definitionId: string };

/** Describes, in the same order, requests that the viewer oversees. `stored` has the same values for a program. */
export async function tableRows(context: Context, viewer: Viewer, ids: string[], fields: StoredField[]) {
  const { sql } = context;
  const projections = await project(context, viewer, ids);
  const rows = await requestRows(context, viewer, ids, projections);
  const found = await sql<More[]>`select id, definition_id as "definitionId", ended_at as "endedAt",
    ${departmentOf(context, viewer)} as department from instance where id = any(${ids}::text[])`;
  const variable = await projections.variables(fields.map((field) => field.variable));
  const held = found.map(({ definitionId, ...more }) => ({
    more,
    stored: fields.flatMap(({ key, versions }) => {
      const field = versions.get(definitionId);
      const value = field && variable(more.id, field.name);
      return field && value ? { key, field, value } : [];
    }),
  }));
  const mentioned = held.flatMap(({ stored }) => stored.flatMap(({ field, value }) => peopleIn(field, value.value)));
  const person = await peopleNamed(context, tenantOf(viewer), mentioned);
  const byId = new Map(held.map((each) => [each.more.id, each]));
  return ids.flatMap((id) => {
    const [row, { more, stored = [] } = {}] = [rows.get(id), byId.get(id)];
    if (!row || !more) return [];
    const shown = stored.map(({ key, field, value }) => [key, shownField(field.name, field, value, person).value]);
    const whole: TableRow = { ...row, ...more, values: Object.fromEntries(shown) };
    return { row: whole, stored };
  });
}
