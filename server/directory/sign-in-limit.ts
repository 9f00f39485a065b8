import { createHmac } from "node:crypto";
import { Refusal } from "../../engine/refusal.ts";
import type { Context } from "../context.ts";
import { directoryLimits } from "./limits.ts";
import type { Transaction } from "./lock.ts";

// Wrong passwords are counted by sign-in name, in the database, so that every node and every way in shares one count.
// A name that nobody has is counted too, or the lock would tell who has an account.

const { wrongPasswords, lockoutMinutes } = directoryLimits;

const keyOf = ({ secret }: Context, name: string) =>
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

/** Counts the attempt first and takes it back if it was right, so that guesses sent at once cannot pass the limit. */
export async function counting(context: Context, name: string, check: () => Promise<boolean>): Promise<boolean> {
  const { sql, clock } = context;
  const key = keyOf(context, name);
  const now = clock.now();
  const isOld = sql`earlier.expires_at <= ${now}::timestamptz`;
  const { count } = await sql`insert into sign_in_failure as earlier (key, count, expires_at)
    values (${key}, 1, ${new Date(now.getTime() + lockoutMinutes * 60_000)}::timestamptz)
    on conflict (key) do update
    set count = case when ${isOld} then 1 else earlier.count + 1 end, expires_at = excluded.expires_at
    where ${isOld} or earlier.count < ${wrongPasswords}`;
  if (!count) throw lockedOut();
  if (!(await check())) return false;
  await sql`update sign_in_failure set count = count - 1 where key = ${key}`;
  await sql`delete from sign_in_failure where key = ${key} and count <= 0`;
  return true;
}

/** Guesses at an old password say nothing about a new one. */
export async function clearFailures(context: Context, transaction: Transaction, name: string): Promise<void> {
  await transaction.signInFailure.deleteMany({ where: { key: keyOf(context, name) } });
}

export async function forgetOldFailures({ prisma, clock }: Context): Promise<void> {
  await prisma.signInFailure.deleteMany({ where: { expiresAt: { lte: clock.now() } } });
}
