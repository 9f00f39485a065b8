import type { Context } from "../platform/context.ts";
import { keyedHash, recurringHash } from "../platform/keyed.ts";
import type { Source } from "../platform/source.ts";

// The browsers and addresses from which a person has given their password. Strangers' guesses do not lock these.

const dayMs = 24 * 3_600_000;
const knownDays = 30;
/** Each has an allowance of guesses of its own, so whoever once had the password must not be able to pile them up. */
const mostKnown = 30;

export interface Known {
  /** What this source is recognised by, if the person has used it. */
  knownBy: "browser" | "address" | null;
  /** Whether all of it was noted within a day, which spares Basic calls a write each. */
  isNoted: boolean;
}

function keysFor({ settings: { secret } }: Context, { address, browser }: Source): string[] {
  const keys = [recurringHash(secret, "address", address)];
  return browser ? [...keys, keyedHash(secret, "browser", browser)] : keys;
}

const inDays = ({ clock }: Context, days: number) => new Date(clock.now().getTime() + days * dayMs);

/** The columns of `Known`, for a query over `person`. */
export function knownColumns(context: Context, source: Source) {
  const keys = keysFor(context, source);
  const rowsIn = (days: number) => context.sql`known_source
    where person_id = person.id and key = any(${keys}::text[]) and expires_at > ${inDays(context, days)}::timestamptz`;
  return context.sql`
    (select max(case when key = ${keys[0] ?? ""} then 'address' else 'browser' end) from ${rowsIn(0)}) as "knownBy",
    (select count(*) = ${keys.length} from ${rowsIn(knownDays - 1)}) as "isNoted"`;
}

export async function noteKnown(context: Context, personId: string, source: Source): Promise<void> {
  const { sql } = context;
  await sql`insert into known_source (person_id, key, expires_at)
    select ${personId}, unnest(${keysFor(context, source)}::text[]), ${inDays(context, knownDays)}::timestamptz
    on conflict (person_id, key) do update set expires_at = excluded.expires_at`;
  await sql`delete from known_source where person_id = ${personId} and key in (
    select key from known_source where person_id = ${personId} order by expires_at desc offset ${mostKnown})`;
}
