import { createHmac } from "node:crypto";
import { existingSecret, type SecretSettings, secretFile } from "../platform/secret.ts";
import type { Manifest } from "./contents.ts";

type Carried = Manifest["secret"];

const fingerprintOf = (secret: string) => createHmac("sha256", secret).update("backup").digest("hex");

/** A generated secret has no other copy, so it goes along. One that the operator has set stays with them. */
export async function secretToCarry(settings: SecretSettings): Promise<Carried> {
  const secret = await existingSecret(settings);
  if (!secret) return undefined;
  return { fingerprint: fingerprintOf(secret), value: settings.secret ? undefined : secret };
}

/** Whether these settings have the backup's secret, will have it once it is stored, or must do without. */
export async function fateOf(carried: Carried, settings: SecretSettings): Promise<"same" | "to-store" | "other"> {
  const here = await existingSecret(settings);
  if (here && fingerprintOf(here) === carried?.fingerprint) return "same";
  if (!carried?.value || settings.secret) return "other";
  if (!here) return "to-store";
  throw new Error(
    `${secretFile(settings.dataDir)} is not the backup's secret. Move it away, or set another COUNTERSIGN_DATA_DIR.`,
  );
}
