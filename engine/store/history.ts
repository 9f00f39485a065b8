import type { Signed } from "../base/hashes.ts";
import type { Pack } from "../evidence/pack.ts";
import type { Revision } from "../runtime/records.ts";
import { type Connection, query } from "./table.ts";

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
  const events = await query<Pack["events"][number]>(
    connection,
    "select text, hash from event where root_id = $1 and sequence <= $2 order by sequence",
    requestId,
    head.sequence,
  );
  const versions = await query<{ id: string }>(
    connection,
    `select distinct text::json->>'definition' as id from event
     where root_id = $1 and sequence <= $2 and type in ('request-started', 'call-started')`,
    requestId,
    head.sequence,
  );
  const revisions = await revisionsUpTo(connection, requestId, head.revision);
  return { head, events: [...events], revisions, definitionIds: versions.map(({ id }) => id) };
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
