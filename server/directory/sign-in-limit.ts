import { createHmac } from "node:crypto";
import { directoryLimits } from "../../common/directory-limits.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import type { Context } from "../platform/context.ts";
import type { Transaction } from "./lock.ts";

// Wrong passwords are counted by sign-in name, in the database, so that every node and every way in shares one count.
// A name that nobody has is counted too, or the lock would tell who has an account.

const { wrongPasswords, lockoutMinutes } = directoryLimits;

const keyOf = ({ settings: { secret } }: Context, name: string) =>
  createHmac("sha256", secret).update(`failures of ${name}`).digest("base64url");

export const lockedOut = () =>
  new Refusal("unauthenticated", `Too many wrong passwords. Try again in ${lockoutMinutes} minutes.`, {
    lockoutMinutes,
  });

/** A condition in SQL, so that reading an account takes no second query. */
export function isLockedOut(context: Context, name: string) {
  return context.sql`exists (select from sign_in_failure where key = ${keyOf(context, name)}
    and count >= ${wrongPasswords} and expires_at > ${context.clock.now()}::timestamptz)`;
}

/** The last attempt in line for each name. */
const lines = new Map<string, Promise<unknown>>();

/** A name's attempts take turns on each node, so that those past the limit are refused without the slow check. */
export function counting(context: Context, name: string, check: () => Promise<boolean>): Promise<boolean> {
  const turn = Promise.allSettled([lines.get(name)]).then(() => attempt(context, name, check));
  lines.set(name, turn);
  return turn.finally(() => lines.get(name) === turn && lines.delete(name));
}

/**
 * An answer is given only if the name is still open after the check, so guesses on several nodes cannot pass the limit.
 * Counting an attempt beforehand would leave a right password counted whenever a node or the database failed meanwhile.
 */
async function attempt(context: Context, name: string, check: () => Promise<boolean>): Promise<boolean> {
  await requireOpen(context, name);
  const isRight = await check();
  await (isRight ? requireOpen : countWrong)(context, name);
  return isRight;
}

async function requireOpen(context: Context, name: string): Promise<void> {
  if ((await context.sql`select where ${isLockedOut(context, name)}`).count) throw lockedOut();
}

async function countWrong(context: Context, name: string): Promise<void> {
  const { sql, clock } = context;
  const now = clock.now();
  const isOld = sql`earlier.expires_at <= ${now}::timestamptz`;
  const { count } = await sql`insert into sign_in_failure as earlier (key, count, expires_at)
    values (${keyOf(context, name)}, 1, ${new Date(now.getTime() + lockoutMinutes * 60_000)}::timestamptz)
    on conflict (key) do update
    set count = case when ${isOld} then 1 else earlier.count + 1 end, expires_at = excluded.expires_at
    where ${isOld} or earlier.count < ${wrongPasswords}`;
  if (!count) throw lockedOut();
}

/** Guesses at an old password say nothing about a new one. */
export async function clearFailures(context: Context, transaction: Transaction, name: string): Promise<void> {
  await transaction.signInFailure.deleteMany({ where: { key: keyOf(context, name) } });
}

export async function forgetOldFailures({ prisma, clock }: Context): Promise<void> {
  await prisma.signInFailure.deleteMany({ where: { expiresAt: { lte: clock.now() } } });
}
