import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import type { Context, PasswordCost } from "../platform/context.ts";
import { recurringHash } from "../platform/keyed.ts";
import type { Transaction } from "./changes.ts";

// How a password is stored and checked. `sign-in/` has the limits on guessing, and the ways to a new password.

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

export async function verifyPassword(password: string, hash: string | null, cost: PasswordCost): Promise<boolean> {
  // Without a hash it does the same work, so that timing does not tell who has an account.
  const [, N = cost.N, r = cost.r, p = cost.p, salt = "", key] = hash?.split("$") ?? [];
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, "base64url"));
}

/** A link is a way into an account, so it ends with its person, with the address that it was mailed to, and with its admin's rights. */
export async function revokeStaleLinks(transaction: Transaction): Promise<void> {
  await transaction.$executeRaw`delete from password_link
    where exists (select from person where id = person_id and (not active or address is not null and address is distinct from email))
    or created_by is not null and not exists (select from person where id = created_by and active and 'admin' = any(roles))`;
}

/** What wrong passwords are counted under: one for all spellings of a name, and keyed, because people type passwords there. */
export function nameKey({ settings: { secret } }: Context, name: string): string {
  // Down and then up joins ß with ss and ς with σ. İ leaves its dot behind.
  return recurringHash(secret, "name", name.normalize("NFKC").toLowerCase().toUpperCase().replaceAll("\u0307", ""));
}

/** Guesses at an old password say nothing about a new one. */
export async function clearFailures(context: Context, transaction: Transaction, name: string): Promise<void> {
  await transaction.signInFailure.deleteMany({ where: { name: nameKey(context, name) } });
}
