import { z } from "zod";
import type { Deployed } from "../../engine/deployments.ts";
import { chosenTenant, requireAdmin, requireOperator, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { parseInput, reference, tenantName, text } from "../input.ts";
import type { Receipt } from "../receipts.ts";
import { findProcess } from "./find.ts";

const uploading = z.object({
  bytes: z.instanceof(Uint8Array),
  fileName: text(255).min(1).optional(),
  tenant: tenantName.optional(),
});

export function uploadProcess(
  { engine }: Context,
  viewer: Viewer,
  input: z.input<typeof uploading>,
  receipt?: Receipt<Deployed>,
) {
  requireOperator(viewer);
  const upload = parseInput(uploading, input);
  return engine.deploy({
    ...upload,
    tenant: chosenTenant(viewer, upload.tenant),
    by: viewer.id,
    alongside: receipt?.alongside,
  });
}

const access = z.strictObject({
  processId: reference,
  everyoneMayStart: z.boolean(),
  starterPeople: z.array(reference).max(1000),
  starterGroups: z.array(reference).max(1000),
  recuseRequester: z.boolean(),
  allowOverride: z.boolean(),
});
export type ProcessAccess = z.input<typeof access>;

/** Recusal reaches only requests started from now on. The rest counts at once. */
export async function saveProcessAccess(context: Context, viewer: Viewer, input: ProcessAccess): Promise<void> {
  requireAdmin(viewer);
  const { processId, ...data } = parseInput(access, input);
  await findProcess(context, viewer, processId);
  await context.prisma.process.update({ where: { id: processId }, data });
}

export async function downloadVersion(context: Context, viewer: Viewer, input: { processId: string; version: number }) {
  requireAdmin(viewer);
  const { process } = await findProcess(context, viewer, input.processId);
  const version = parseInput(z.int32(), input.version);
  const definition = await context.prisma.definition.findFirst({ where: { processId: process.id, version } });
  const { bytes } = await context.repository.source(definition?.id ?? "");
  return { bytes, fileName: `${process.key}-v${version}.bpmn` };
}
