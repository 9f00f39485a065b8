import { createHmac, randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { directoryLimits } from "../../common/directory-limits.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import type { Context, PasswordCost } from "../platform/context.ts";
import type { Transaction } from "./changes.ts";

// How a password is stored and checked. `sign-in/new-password.ts` has the ways in which a person gets a new one.

/** One of the scrypt settings that OWASP lists. Each hash records its own, so these can be raised. */
export const passwordCost = { N: 2 ** 15, r: 8, p: 3 };

function derive(password: string, salt: string, options: PasswordCost): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const maxmem = 256 * options.N * options.r;
    scrypt(password.normalize("NFKC"), salt, 32, { ...options, maxmem }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string, cost: PasswordCost): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  const key = await derive(password, salt, cost);
  return ["scrypt", cost.N, cost.r, cost.p, salt, key.toString("base64url")].join("$");
}

async function verify(password: string, hash: string | null, cost: PasswordCost): Promise<boolean> {
  // Without a hash it does the same work, so that timing does not tell who has an account.
  const [, N = cost.N, r = cost.r, p = cost.p, salt = "", key] = hash?.split("$") ?? [];
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, "base64url"));
}

const memoryKey = randomBytes(32);
/** The latest password that was tried against each hash, unless it was wrong. */
const remembered = new Map<string, { digest: string; matches: Promise<boolean> }>();
const mostRemembered = 10_000;

/**
 * Basic authentication sends the password with every call, so a match is remembered. Any other password drops it, so a
 * burst of guesses cannot be tried against the memory: each is counted against `name`, and really checked.
 */
export async function passwordMatches(
  context: Context,
  name: string,
  password: string,
  hash: string | null,
): Promise<boolean> {
  const check = () => counting(context, name, () => verify(password, hash, context.settings.passwordCost));
  if (!hash) return check();
  const digest = createHmac("sha256", memoryKey).update(password).digest("base64url");
  const known = remembered.get(hash);
  if (known?.digest === digest) return known.matches;

  if (remembered.size >= mostRemembered) remembered.clear();
  const attempt = { digest, matches: check() };
  remembered.set(hash, attempt);
  let matches = false;
  try {
    matches = await attempt.matches;
    return matches;
  } finally {
    if (!matches && remembered.get(hash) === attempt) remembered.delete(hash);
  }
}

/** A link is a way into an account, so it ends with its person, and with the rights of the admin who saw it. */
export async function revokeStaleLinks(transaction: Transaction): Promise<void> {
  await transaction.$executeRaw`delete from password_link
    where exists (select from person where id = person_id and not active)
    or not exists (select from person where id = created_by and active and 'admin' = any(roles))`;
}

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
