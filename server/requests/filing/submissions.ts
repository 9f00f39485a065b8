import { z } from "zod";
import { sha256 } from "../../../engine/base/hashes.ts";
import { portable } from "../../../engine/base/json.ts";
import { typed, type ValueMap } from "../../../engine/base/value.ts";
import { type Connection, query } from "../../../engine/host.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { reference } from "../../platform/input.ts";

// A form is sent under a key, which its tabs and drafts share. The key's row commits with the request, so whoever sends
// it second finds that request and files nothing.

/** The draft that a tab writes to, and the stamps of those saves that hold nothing which the tab has not seen. */
export const heldDraft = z.strictObject({ id: reference, seen: z.array(reference).max(100) });

export const sending = z.strictObject({ key: reference, draft: heldDraft.optional() });

/** The request that a key was sent with. */
export interface Filed {
  id: string;
  number: string;
  /** The fields whose values are not those that it was sent with. */
  differing: string[];
}

/** Not the values themselves, so that the request stays the only place that has them. */
function digestsOf(variables: ValueMap): Record<string, string> {
  const entries = Object.entries(variables).map(([name, value]) => [name, portable(typed(name, value).value)] as const);
  return Object.fromEntries(
    entries
      .map(([name, value]) => [name, JSON.stringify(value)] as const)
      .filter(([, text]) => !['""', "null", "[]"].includes(text))
      .map(([name, text]) => [name, sha256(text).slice(0, 16)]),
  );
}

export async function filedUnder({ sql }: Context, viewer: Viewer, key: string, variables?: ValueMap) {
  const [found] = await sql<{ id: string; number: string; digests: string }[]>`
    select instance.id, number::text, digests from submission join instance on instance.id = request_id
    where person_id = ${viewer.id} and key = ${key}`;
  if (!found) return undefined;
  const { digests, ...request } = found;
  const sent: Record<string, string> = JSON.parse(digests);
  const given = variables ? digestsOf(variables) : sent;
  const differing = Object.keys({ ...given, ...sent }).filter((name) => given[name] !== sent[name]);
  return { ...request, differing } satisfies Filed;
}

export interface Sent {
  requestId: string;
  /** Set if the key had been sent before, so that this call did nothing. */
  earlier?: Filed;
}

/** `send` must commit the statements of `alongside` with its command, and answer with the request's id. */
export async function sendOnce(
  context: Context,
  viewer: Viewer,
  { key, draft, variables }: z.output<typeof sending> & { variables: ValueMap },
  send: (alongside: (connection: Connection, requestId: string) => ReturnType<typeof query>[]) => Promise<string>,
): Promise<Sent> {
  // Another tab may have saved more to the draft, which then stays.
  const deleteDraft = (connection: Connection) => {
    const text = "delete from draft where author_id = $1 and id = $2 and stamp = any($3::text[])";
    return query(connection, text, viewer.id, draft?.id ?? "", draft?.seen ?? []);
  };
  async function repeated(): Promise<Sent | undefined> {
    const earlier = await filedUnder(context, viewer, key, variables);
    if (earlier && !earlier.differing.length) await deleteDraft(context.sql);
    return earlier && { requestId: earlier.id, earlier };
  }
  const digests = JSON.stringify(digestsOf(variables));
  const insert = "insert into submission (person_id, key, request_id, digests) values ($1, $2, $3, $4)";
  const earlier = await repeated();
  if (earlier) return earlier;
  try {
    const requestId = await send((connection, requestId) => [
      query(connection, insert, viewer.id, key, requestId, digests),
      deleteDraft(connection),
    ]);
    return { requestId };
  } catch (error) {
    // Of two that are sent together, the second fails because the first has committed.
    return (await repeated()) ?? Promise.reject(error);
  }
}
