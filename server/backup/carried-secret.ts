import { existingSecret, fingerprintOf, type SecretSettings, secretFile } from "../platform/secret.ts";
import type { Manifest } from "./contents.ts";

type Carried = Manifest["secret"];

/** A backup holds only enough to recognise the secret. `stored` is the database's own fingerprint, if it has one. */
export async function secretToCarry(settings: SecretSettings, stored?: string): Promise<Carried> {
  const secret = await existingSecret(settings);
  const here = secret && fingerprintOf(secret);
  const fingerprint = stored ?? here;
  return fingerprint ? { fingerprint, isGenerated: fingerprint === here && !settings.secret } : undefined;
}

/**
 * How the secret here stands to the backup's. "to-store": an older backup brings its own. "to-copy-or-make": it was
 * generated, and there is none here. "other": it has to come from the operator.
 */
export type Fate = "same" | "to-store" | "to-copy-or-make" | "other";

export async function fateOf(carried: Carried, settings: SecretSettings): Promise<Fate> {
  const here = await existingSecret(settings);
  if (here && fingerprintOf(here) === carried?.fingerprint) return "same";
  if (!here && carried?.isGenerated) return "to-copy-or-make";
  if (!carried?.value || settings.secret) return "other";
  if (!here) return "to-store";
  throw new Error(
    `${secretFile(settings.dataDir)} is not the backup's secret. Move it away, or set another COUNTERSIGN_DATA_DIR.`,
  );
}
