import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";

// What is stored so that the database, or a backup of it, tells nothing without the server's secret.

/** `purpose` keeps a hash that was made for one use from passing in another. */
export const keyedHash = (secret: string, purpose: string, ...parts: string[]) =>
  createHmac("sha256", secret)
    .update(JSON.stringify([purpose, ...parts]))
    .digest("base64url");

const recent = new Map<string, string>();
const [mostRecent, longestRecent] = [5000, 500];

/** `keyedHash` of parts that come again and again. A call with a password needs seven, for its name and address. */
export function recurringHash(secret: string, purpose: string, ...parts: string[]): string {
  const key = JSON.stringify([secret, purpose, parts]);
  if (recent.size >= mostRecent) recent.clear();
  const hash = recent.get(key) ?? keyedHash(secret, purpose, ...parts);
  if (key.length <= longestRecent) recent.set(key, hash);
  return hash;
}

const mark = "encrypted:";
const [ivBytes, tagBytes] = [12, 16];
const cipherKey = (secret: string) => Buffer.from(keyedHash(secret, "encryption"), "base64url");

/** `hint` stays readable beside the text, for the day that the secret is lost. */
export function encrypt(secret: string, text: string, hint = ""): string {
  const iv = randomBytes(ivBytes);
  const cipher = createCipheriv("aes-256-gcm", cipherKey(secret), iv);
  const body = Buffer.concat([cipher.update(text), cipher.final()]);
  return `${mark}${Buffer.concat([iv, cipher.getAuthTag(), body]).toString("base64url")} ${hint}`;
}

/** Undefined if it was encrypted under another secret. Text that is not encrypted is given as it is. */
export function decrypt(secret: string, stored: string): string | undefined {
  if (!stored.startsWith(mark)) return stored;
  const bytes = Buffer.from(stored.slice(mark.length, stored.indexOf(" ")), "base64url");
  try {
    const decipher = createDecipheriv("aes-256-gcm", cipherKey(secret), bytes.subarray(0, ivBytes));
    decipher.setAuthTag(bytes.subarray(ivBytes, ivBytes + tagBytes));
    return Buffer.concat([decipher.update(bytes.subarray(ivBytes + tagBytes)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}

export const decryptOrHint = (secret: string, stored: string) =>
  decrypt(secret, stored) ?? stored.slice(stored.indexOf(" ") + 1);
