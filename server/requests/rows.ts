import type { Sql } from "postgres";
import type { Field, FieldType } from "../../engine/forms/field.ts";
import type { Status } from "../../engine/request.ts";
import { decode, type StoredValue } from "../../engine/variables/stored.ts";
import { tenantOf, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { type Named, peopleNamed } from "../directory/names.ts";
import { containing } from "../input.ts";
import { searchedText } from "./files.ts";
import { hiddenFromEach, isSearchable } from "./hidden-fields.ts";
import { peopleIn, type ShownField, shownField } from "./shown.ts";
import { type Wait, waitsOf } from "./waits.ts";

/** A request as a list shows it. */
export interface RequestRow {
  id: string;
  number: string;
  title: string;
  status: Status;
  /** To the requester or to a step, which has yet to act. */
  isReturned: boolean;
  suspended: boolean;
  requester: Named | null;
  startedAt: Date;
  summary: ShownField[];
  /** The names of its open steps. */
  steps: string[];
  waits: Wait[];
}

type Stored = Omit<RequestRow, "requester" | "summary" | "waits"> & { requester: string | null; definitionId: string };

const summaryFields = 3;
const longTypes: FieldType[] = ["long-text", "object", "lines", "files"];

/** Describes requests that the caller has already found this viewer may see. */
export async function requestRows(context: Context, viewer: Viewer, ids: string[]): Promise<Map<string, RequestRow>> {
  const { sql, repository } = context;
  const requests = await sql<Stored[]>`
    select instance.id, number::text, name as title, ${shownStatus(sql)} as status, ${isReturned(sql)} as "isReturned",
      instance.suspended, requester,
      started_at as "startedAt", definition_id as "definitionId",
      array(select distinct name from task where root_id = instance.id and state = 'open' and kind in ('step', 'signer')) as steps
    from instance join definition on definition.id = definition_id where instance.id = any(${ids}::text[])`;
  const hidden = await hiddenFromEach(context, viewer, ids);
  const forms = new Map<string, Field[]>();
  for (const { id, definitionId } of requests) {
    const form = (await repository.compiled(definitionId)).model.start?.form ?? [];
    const short = form.filter(({ name, type }) => !hidden.get(id)?.has(name) && !longTypes.includes(type));
    // Enough to stand in for those that were left empty.
    forms.set(id, short.slice(0, 3 * summaryFields));
  }
  const names = [...new Set([...forms.values()].flat().map(({ name }) => name))];
  const variables = await sql<(StoredValue & { id: string; name: string })[]>`
    select root_id as id, name, type, text, declared from variable
    where root_id = any(${ids}::text[]) and scope_id = root_id and live and name = any(${names}::text[])`;
  const summaryOf = (id: string) =>
    (forms.get(id) ?? [])
      .flatMap((field) => {
        const stored = variables.find((each) => each.id === id && each.name === field.name);
        return stored && stored.type !== "Null" ? { field, ...decode(stored) } : [];
      })
      .slice(0, summaryFields);

  const mentioned = requests.flatMap(({ id, requester }) => [
    requester,
    ...summaryOf(id).flatMap(({ field, value }) => peopleIn(field, value)),
  ]);
  const person = await peopleNamed(context, tenantOf(viewer), mentioned);
  const waits = await waitsOf(context, viewer, ids);
  return new Map(
    requests.map(({ definitionId: _, requester, ...row }) => {
      const summary = summaryOf(row.id).map(({ field, ...value }) => shownField(field.name, field, value, person));
      return [
        row.id,
        { ...row, requester: requester === null ? null : person(requester), summary, waits: waits.get(row.id) ?? [] },
      ];
    }),
  );
}

/** A condition on `instance`: its number, its process, someone who takes part, or a value. */
export function matches(sql: Sql, viewer: Viewer, search: string) {
  if (!search) return sql`true`;
  const pattern = containing(search);
  return sql`(instance.number::text = ${search.replace(/^#/, "")}
    or exists (select from definition where id = instance.definition_id and name ilike ${pattern})
    or exists (select from participant join person on participant.kind = 'person' and person.id = participant.name
               where root_id = instance.id and (person.name ilike ${pattern} or person.id ilike ${pattern}))
    or exists (select from variable where root_id = instance.id and scope_id = root_id and live
               and name <> 'nextSeqId' and ${searchedText(sql)} ilike ${pattern} and ${isSearchable(sql, viewer)}))`;
}

/** `statusOf`, for a row of `instance`. */
export const shownStatus = (sql: Sql) =>
  sql`case when status = 'running' and instance.state->'returned'->>'to' = 'requester' then 'returned' else status end`;

/** A condition on `instance`. */
export const isReturned = (sql: Sql) => sql`(status = 'running' and instance.state->'returned'->>'to' is not null)`;

/** A condition on a table with a tenant. */
export function inTenant(sql: Sql, viewer: Viewer, table: "instance" | "task") {
  const tenant = tenantOf(viewer);
  return tenant === undefined ? sql`true` : sql`${sql(table)}.tenant = ${tenant}`;
}
