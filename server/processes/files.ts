import { z } from "zod";
import type { Deployed } from "../../engine/host.ts";
import { chosenTenant, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, tenantName, text } from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";
import { findManagedProcess } from "./find.ts";
import { type Checked, check, publish } from "./publish.ts";

// BPMN files, as people and programs hand them in and fetch them.

const uploading = z.object({
  bytes: z.instanceof(Uint8Array),
  fileName: text(255).min(1).optional(),
  tenant: tenantName.optional(),
});

export function uploadProcess(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof uploading>,
  receipt?: Receipt<Deployed>,
) {
  const { bytes, fileName, tenant } = parseInput(uploading, input);
  return publish(context, {
    tenant: chosenTenant(viewer, tenant),
    resources: [{ name: fileName, bytes, isModel: true }],
    by: viewer.id,
    alongside: receipt?.alongside,
  });
}

const checking = uploading.omit({ fileName: true });

/** What uploading this file would find. Nothing is stored. */
export async function checkFile(context: Context, viewer: Viewer, input: z.input<typeof checking>): Promise<Checked> {
  const { bytes, tenant } = parseInput(checking, input);
  const publication = { tenant: chosenTenant(viewer, tenant), resources: [{ bytes, isModel: true }] };
  return check(context, publication, await context.engine.deployments.read(publication));
}

export async function downloadVersion(context: Context, viewer: Viewer, input: { processId: string; version: number }) {
  const { process } = await findManagedProcess(context, viewer, input.processId);
  const version = parseInput(z.int32(), input.version);
  const definition = await context.prisma.definition.findFirst({ where: { processId: process.id, version } });
  const { bytes } = await context.engine.repository.source(definition?.id ?? "");
  return { bytes, fileName: `${process.key}-v${version}.bpmn` };
}
