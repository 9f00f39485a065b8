import { randomBytes, scryptSync } from "node:crypto";

/** A stored hash records its own cost, so the product checks this one in microseconds. Its own take a third of a second. */
export function cheapHash(password) {
  const [cost, salt] = [{ N: 16, r: 1, p: 1 }, randomBytes(16).toString("base64url")];
  const key = scryptSync(password, salt, 32, cost);
  return ["scrypt", cost.N, cost.r, cost.p, salt, key.toString("base64url")].join("$");
}
