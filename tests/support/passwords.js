import { randomBytes, scryptSync } from "node:crypto";

/** Of everyone in a product that a test starts. */
export const password = "a password for tests";

/** The product's own cost takes a third of a second, and this one microseconds. */
export const cheapCost = { N: 16, r: 1, p: 1 };

/** A stored hash records its own cost, so any product checks this one quickly. */
export function cheapHash(password) {
  const salt = randomBytes(16).toString("base64url");
  const key = scryptSync(password, salt, 32, cheapCost);
  return ["scrypt", cheapCost.N, cheapCost.r, cheapCost.p, salt, key.toString("base64url")].join("$");
}
