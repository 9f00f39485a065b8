import { Refusal } from "../../engine/base/refusal.ts";
import type { Pack } from "../../engine/host.ts";
import { requireVisible, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { formerKeys } from "../platform/former-keys.ts";
import { parseInput, reference } from "../platform/input.ts";
import { seesEverything } from "./projection.ts";

/** It has every value and the model's own file, so it is not for everyone who may read the request. */
export async function auditPack(
  context: Context,
  viewer: Viewer,
  id: string,
): Promise<{ fileName: string; pack: Pack }> {
  const requestId = parseInput(reference, id);
  const found = await requireVisible(context, viewer, { requestId });
  if (!seesEverything(found.viewer))
    throw new Refusal("forbidden", "Only an admin or an auditor can export an audit pack.");
  const { number, pack } = await context.engine.auditPacks.export(requestId);
  return { fileName: `request-${number}.audit.json`, pack };
}

export interface EvidenceKeys {
  /** The one that signs now. */
  key: string;
  /** Those under which older requests are sealed. */
  formerKeys: string[];
}

export async function evidenceKey({ engine, sql, settings }: Context): Promise<EvidenceKeys> {
  return { key: engine.auditPacks.publicKey(), formerKeys: await formerKeys(sql, settings.secret) };
}
