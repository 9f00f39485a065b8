import { Refusal } from "../../engine/base/refusal.ts";
import type { Pack } from "../../engine/evidence/pack.ts";
import { type Signed, signed } from "../../engine/evidence/signing.ts";
import { administers, oversees, requireOversight, requireVisible, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";

/** It has every value and the model's own file, so it is not for everyone who may read the request. */
export async function auditPack(
  context: Context,
  viewer: Viewer,
  id: string,
): Promise<{ fileName: string; pack: Pack }> {
  const requestId = parseInput(reference, id);
  const found = await requireVisible(context, viewer, { requestId });
  if (!oversees(viewer) && !administers(found.viewer))
    throw new Refusal("forbidden", "Only an admin or an auditor can export an audit pack.");
  const { sql, repository, signingKey, clock } = context;
  type Head = { number: string; sequence: number; hash: string; revision: number; seal: Signed | null };
  const [head] = await sql<Head[]>`
    select number::text, (state->'sequence')::int as sequence, state->>'chain' as hash,
      (state->'revision')::int as revision, state->'seal' as seal
    from instance where id = ${requestId}`;
  if (!head) throw new Error(`The request ${requestId} is gone.`);
  // History only grows, so what lies within the head is as of one moment.
  const events = await sql<Pack["events"]>`
    select text, hash from event where root_id = ${requestId} and sequence <= ${head.sequence} order by sequence`;
  const revisions = await sql<Pack["revisions"]>`
    select number, fields from revision where root_id = ${requestId} and number <= ${head.revision} order by number`;
  const versions = await sql<{ id: string }[]>`
    select distinct text::json->>'definition' as id from event
    where root_id = ${requestId} and sequence <= ${head.sequence} and type in ('request-started', 'call-started')`;
  const models = [];
  for (const { id: definition } of versions)
    models.push({ definition, bytes: Buffer.from((await repository.source(definition)).bytes).toString("base64") });
  const at = clock.now().toISOString();
  const pack: Pack = {
    format: "countersign-audit-pack",
    version: 1,
    request: requestId,
    seal: head.seal ?? undefined,
    exported: { ...signed(signingKey, `export ${at}`, requestId, head), at },
    events: [...events],
    revisions: [...revisions],
    models,
  };
  return { fileName: `request-${head.number}.audit.json`, pack };
}

export function evidenceKey({ signingKey }: Context, viewer: Viewer): { key: string } {
  requireOversight(viewer);
  return { key: signingKey.publicKey };
}

/** True after the secret was lost or changed, or on a node that was not given the others'. */
export async function sealsWithAnotherKey({ sql, signingKey }: Context): Promise<boolean> {
  const [last] = await sql<{ key: string }[]>`
    select key from (select number, state->'seal'->>'key' as key from instance order by number desc limit 1000) newest
    where key is not null order by number desc limit 1`;
  return last !== undefined && last.key !== signingKey.publicKey;
}
