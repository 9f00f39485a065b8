import { randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "./settings.ts";

// The secret keys sign-in cookies and the signing key. It is COUNTERSIGN_SECRET, or else a file made on the first start.

export type SecretSettings = Pick<Settings, "secret" | "dataDir">;

export const secretFile = (dataDir: string) => join(dataDir, "secret");

export async function existingSecret({ secret, dataDir }: SecretSettings): Promise<string | undefined> {
  if (secret) return secret;
  const file = secretFile(dataDir);
  const stored = (await readFile(file, "utf8").catch(ignoring("ENOENT")))?.trim();
  if (stored !== undefined && stored.length < 32)
    throw new Error(
      `${file} is damaged. Put a copy back, or delete it: that ends all sign-ins and changes the signing key.`,
    );
  return stored;
}

/** Leaves a file that is there already as it is. */
export async function storeSecret(dataDir: string, secret: string): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await writeFile(secretFile(dataDir), secret, { flag: "wx", mode: 0o600, flush: true }).catch(ignoring("EEXIST"));
}

export async function secretOf(settings: SecretSettings): Promise<string> {
  const existing = await existingSecret(settings);
  if (existing) return existing;
  await storeSecret(settings.dataDir, randomBytes(32).toString("base64url"));
  // Of two first starts at once, the other may have won.
  return (await existingSecret(settings)) as string;
}

function ignoring(code: string) {
  return (error: NodeJS.ErrnoException): undefined => {
    if (error.code !== code) throw error;
  };
}
