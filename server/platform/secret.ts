import { createHmac, randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "./settings.ts";

// The secret keys sign-in cookies, the signing key and what is stored encrypted. It is COUNTERSIGN_SECRET, or else a file
// made on the first start.

export type SecretSettings = Pick<Settings, "secret" | "dataDir">;

export const secretFile = (dataDir: string) => join(dataDir, "secret");

export async function existingSecret({ secret, dataDir }: SecretSettings): Promise<string | undefined> {
  if (secret) return secret;
  const file = secretFile(dataDir);
  const stored = (await readFile(file, "utf8").catch(ignoring("ENOENT")))?.trim();
  if (stored !== undefined && stored.length < 32)
    throw new Error(`${file} is damaged. Put a copy back, or delete it and run "countersign change-secret --lost".`);
  return stored;
}

/** Leaves a file that is there already as it is. */
export async function storeSecret(dataDir: string, secret: string): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await writeFile(secretFile(dataDir), secret, { flag: "wx", mode: 0o600, flush: true }).catch(ignoring("EEXIST"));
}

export const newSecret = () => randomBytes(32).toString("base64url");

export async function makeSecret(dataDir: string): Promise<string> {
  await storeSecret(dataDir, newSecret());
  // Another process may have been first.
  return (await existingSecret({ dataDir })) as string;
}

/** Backups and the database hold it, so it never changes. */
export const fingerprintOf = (secret: string) => createHmac("sha256", secret).update("backup").digest("hex");

function ignoring(code: string) {
  return (error: NodeJS.ErrnoException): undefined => {
    if (error.code !== code) throw error;
  };
}
