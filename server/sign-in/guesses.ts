import { directoryLimits } from "../../common/directory-limits.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { auditStatement, type NewEntry } from "../audit-log/write.ts";
import { nameKey } from "../directory/passwords.ts";
import type { Context } from "../platform/context.ts";
import { recurringHash } from "../platform/keyed.ts";
import { log } from "../platform/log.ts";
import type { Source } from "../platform/source.ts";
import type { Known } from "./known-sources.ts";
import { Turns } from "./turns.ts";

// Wrong passwords are counted in the database, so that every node and every way in shares the counts. A name that
// nobody has is counted too, or a lock would tell who has an account.

const { wrongPasswords, lockoutMinutes } = directoryLimits;

export interface Attempt extends Pick<Known, "knownBy"> {
  /** As it was typed. */
  name: string;
  source: Source;
  /** Who has that name, if anyone. */
  person?: { id: string; name: string; tenant: string };
}

interface Counter {
  key: string;
  /** Null if it counts over all names. */
  name: string | null;
  /** Whose guesses it counts, for the logs. */
  from: string;
  limit: number;
}

/** The counts that an attempt adds to, and that each can refuse it. The widest one for its name comes first. */
function countersFor(context: Context, { name: typed, source, knownBy }: Attempt): Counter[] {
  const { address, network, browser = "" } = source;
  const own = nameKey(context, typed);
  const counter = (name: string | null, from: string, which: string, limit: number): Counter => {
    return { key: recurringHash(context.settings.secret, "guesses", name ?? "", from, which), name, from, limit };
  };
  if (knownBy === "browser") return [counter(own, "browser", browser, wrongPasswords.fromAddress)];
  const fromAddress = counter(own, "address", address, wrongPasswords.fromAddress);
  if (knownBy === "address") return [fromAddress];
  return [
    counter(own, "anywhere", "", wrongPasswords.fromAnywhere),
    counter(own, "network", network, wrongPasswords.fromNetwork),
    fromAddress,
    counter(null, "network", network, wrongPasswords.allNamesFromNetwork),
    counter(null, "address", address, wrongPasswords.allNamesFromAddress),
  ];
}

const lockedOut = () =>
  new Refusal("unauthenticated", `Too many wrong passwords. Try again in ${lockoutMinutes} minutes.`, {
    lockoutMinutes,
  });

/** The keys of the counts that are at their limit, as an array in SQL. */
function full({ sql, clock }: Context, counters: Counter[]) {
  return sql`array(select key from sign_in_failure
    join unnest(${counters.map(({ key }) => key)}::text[], ${counters.map(({ limit }) => limit)}::int[]) each(key, most) using (key)
    where count >= most and expires_at > ${clock.now()}::timestamptz)`;
}

/** The column `locks`, so that reading an account takes no second query. Which of them apply is known only afterwards. */
export function locksColumn(context: Context, name: string, source: Source) {
  const ways = source.browser ? (["browser", null] as const) : [null];
  const counters = ways.flatMap((knownBy) => countersFor(context, { name, source, knownBy }));
  return context.sql`${full(context, counters)} as locks`;
}

export function refuseIfLocked(context: Context, attempt: Attempt, locks: string[]): void {
  if (locks.length && countersFor(context, attempt).some(({ key }) => locks.includes(key))) throw lockedOut();
}

async function requireOpen(context: Context, attempt: Attempt): Promise<void> {
  const counters = countersFor(context, attempt);
  const [{ locks }] = await context.sql<[{ locks: string[] }]>`select ${full(context, counters)} as locks`;
  refuseIfLocked(context, attempt, locks);
}

// Node hashes on four threads. One network gets one of them at most, and all strangers together two.
const strangers = new Turns(2);
const regulars = new Turns(2);

/**
 * Runs the slow check in its turn. An answer is given only if the attempt is still allowed afterwards, so guesses on
 * several nodes cannot pass a limit. Counting beforehand would leave a right password counted whenever a node failed.
 */
export async function counting(context: Context, attempt: Attempt, check: () => Promise<boolean>): Promise<boolean> {
  await requireOpen(context, attempt);
  const [turns, caller] = attempt.knownBy ? [regulars, attempt.name] : [strangers, attempt.source.network];
  return turns.take(caller, async () => {
    await requireOpen(context, attempt);
    const isRight = await check();
    await (isRight ? requireOpen : countWrong)(context, attempt);
    return isRight;
  });
}

/** A count runs from its first wrong password, and a lock from the one that fills it. */
async function countWrong(context: Context, attempt: Attempt): Promise<void> {
  const { sql, clock } = context;
  const counters = countersFor(context, attempt);
  const now = clock.now();
  const isOld = sql`earlier.expires_at <= ${now}::timestamptz`;
  const rows = await sql<{ key: string; count: number }[]>`
    with counter as (select * from json_to_recordset(${JSON.stringify(counters)}::text::json) each(key text, name text, "limit" int))
    insert into sign_in_failure as earlier (key, name, count, expires_at)
    select key, name, 1, ${new Date(now.getTime() + lockoutMinutes * 60_000)}::timestamptz from counter order by key
    on conflict (key) do update set count = case when ${isOld} then 1 else earlier.count + 1 end,
      expires_at = case when ${isOld} or earlier.count + 1 = (select "limit" from counter where key = earlier.key)
        then excluded.expires_at else earlier.expires_at end
    returning key, count`;
  const counts = counters.map((each) => ({ ...each, count: rows.find(({ key }) => key === each.key)?.count ?? 0 }));
  await report(context, attempt, counts);
  if (counts.some(({ count, limit }) => count > limit)) throw lockedOut();
}

/** The audit log is kept for good, so it gets only a count's first wrong password, and locks. The typed name is never logged. */
async function report(context: Context, { person, source }: Attempt, counts: (Counter & { count: number })[]) {
  const { address } = source;
  const filled = counts.filter(({ count, limit }) => count === limit);
  log.warn({ person: person?.id, address }, "A wrong password");
  for (const { name, from } of filled)
    log.warn(
      { person: name ? person?.id : undefined, address, from, allNames: !name },
      "Locked out after wrong passwords",
    );
  if (!person) return;
  const about = { tenant: person.tenant, actor: null, subject: person.id, name: person.name };
  const entries: NewEntry[] = filled
    .filter(({ name }) => name)
    .map(({ from }) => ({ ...about, action: "person.locked-out", details: { address, lockedFor: from } }));
  if (counts[0]?.count === 1) entries.push({ ...about, action: "person.sign-in-failed", details: { address } });
  if (entries.length) await auditStatement(context, context.sql, entries);
}
