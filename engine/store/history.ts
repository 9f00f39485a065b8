import { chained, type Signed } from "../base/hashes.ts";
import type { Pack } from "../evidence/pack.ts";
import type { Changes, Revision } from "../runtime/records.ts";
import { type Connection, query, type Statement } from "./table.ts";

/** A page of a timeline unpacks whole rows, so none is long. */
export const eventsPerBatch = 50;

/** Each command's events share their time and actor. */
export function appendEvents(
  connection: Connection,
  commands: { changes: Changes; actor: string | null }[],
): Statement[] {
  const rows = commands.flatMap(({ changes: { instance, events }, actor }) =>
    events.flatMap(({ sequence, at }, index) => {
      if (index % eventsPerBatch) return [];
      const batch = events.slice(index, index + eventsPerBatch);
      const lines = batch.map((event) => event.text).join("\n");
      return { tenant: instance.tenant, id: instance.id, at, actor, sequence, hash: batch.at(-1)?.hash, lines };
    }),
  );
  const text = `insert into history (tenant, root_id, at, actor, sequence, hash, packed)
    select tenant, id, at, actor, sequence, decode(hash, 'hex'), pack_events(lines, id, at, actor)
    from json_to_recordset($1::text::json) as batch(tenant text, id text, at timestamptz, actor text, sequence int, hash text, lines text)`;
  return rows.length ? [query(connection, text, JSON.stringify(rows))] : [];
}

type Head = { number: string; sequence: number; hash: string; revision: number; seal: Signed | null };

/** A request's events and revisions as they are stored, up to the head of its chain. */
export async function chainedHistory(connection: Connection, requestId: string) {
  const [head] = await query<Head>(
    connection,
    `select number::text, (state->'sequence')::int as sequence, state->>'chain' as hash,
       (state->'revision')::int as revision, state->'seal' as seal
     from instance where id = $1`,
    requestId,
  );
  if (!head) return undefined;
  // History only grows, so what lies within the head is as of one moment.
  const stored = await query<{ type: string; text: string; hash: string | null }>(
    connection,
    "select type, text, hash from event where root_id = $1 and sequence <= $2 order by sequence",
    requestId,
    head.sequence,
  );
  // Each batch ends in its stored hash, so a change to any of its events breaks the chain there.
  const events: Pack["events"] = [];
  for (const { text, hash } of stored) events.push({ text, hash: hash ?? chained(events.at(-1)?.hash, text) });
  const starts = stored.filter(({ type }) => type === "request-started" || type === "call-started");
  const definitionIds = [...new Set(starts.map(({ text }): string => JSON.parse(text).definition))];
  const revisions = await revisionsUpTo(connection, requestId, head.revision);
  return { head, events, revisions, definitionIds };
}

export async function revisionsUpTo(connection: Connection, requestId: string, last: number): Promise<Revision[]> {
  const text = "select number, fields from revision where root_id = $1 and number <= $2 order by number";
  return [...(await query<Revision>(connection, text, requestId, last))];
}

/** The public keys under which requests are sealed. It reads every request. */
export async function sealingKeys(connection: Connection): Promise<string[]> {
  const text =
    "select distinct state->'seal'->>'key' as key from instance where state->'seal'->>'key' ~ '^[A-Za-z0-9_-]{43}$' order by 1";
  return (await query<{ key: string }>(connection, text)).map(({ key }) => key);
}
