import { createRequire } from "node:module";
import type { ProcessModel } from "../model/graph.ts";
import type { Registry } from "../model/plugins.ts";
import { type FieldSummary, type Summary, startFieldsOf, summaryOf } from "../model/summary.ts";
import { type Connection, query, type Statement } from "./table.ts";

export interface Summarized {
  summary: Summary;
  fields: FieldSummary[];
}

const release: string = createRequire(import.meta.url)("countersign/package.json").version;

/** All that a version's model depends on besides its file. A summary that was made on another basis does not count. */
const basis = "encode(sha256(convert_to($1::text || bindings::text, 'UTF8')), 'hex')";

const basisOf = ({ policies, listeners, functions }: Registry) =>
  JSON.stringify([release, ...[policies, listeners, functions].map((table) => [...table.keys()].sort())]);

export async function storedSummaries<Part extends keyof Summarized>(
  connection: Connection,
  registry: Registry,
  part: Part,
  definitionIds: string[],
) {
  const text = `select id, ${part} as value from definition join definition_summary on definition_id = id
    where id = any($2::text[]) and basis = ${basis}`;
  const rows = await query<{ id: string; value: Summarized[Part] }>(connection, text, basisOf(registry), definitionIds);
  return new Map(rows.map(({ id, value }) => [id, value]));
}

export const summarized = (model: ProcessModel): Summarized => ({
  summary: summaryOf(model),
  fields: startFieldsOf(model),
});

export function writeSummary(
  connection: Connection,
  registry: Registry,
  definitionId: string,
  made: Summarized,
): Statement {
  return query(
    connection,
    `insert into definition_summary select id, ${basis}, $3::text::json, $4::text::json from definition where id = $2
     on conflict (definition_id) do update set basis = excluded.basis, summary = excluded.summary, fields = excluded.fields`,
    ...[basisOf(registry), definitionId, JSON.stringify(made.summary), JSON.stringify(made.fields)],
  );
}
