import { z } from "zod";
import type { Deployed } from "../../engine/host.ts";
import { findingAt } from "../../engine/model/finding.ts";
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
  discardSettings: z.boolean().optional(),
});

export function uploadProcess(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof uploading>,
  receipt?: Receipt<Deployed>,
) {
  const { bytes, fileName, tenant, discardSettings } = parseInput(uploading, input);
  return publish(context, {
    tenant: chosenTenant(viewer, tenant),
    resources: [{ name: fileName, bytes, isModel: true }],
    by: viewer.id,
    discardSettings,
    alongside: receipt?.alongside,
  });
}

const checking = uploading.omit({ fileName: true, discardSettings: true });

/** What uploading this file would find. Nothing is stored. */
export async function checkFile(context: Context, viewer: Viewer, input: z.input<typeof checking>): Promise<Checked> {
  const { bytes, tenant } = parseInput(checking, input);
  const publication = { tenant: chosenTenant(viewer, tenant), resources: [{ bytes, isModel: true }] };
  const files = await context.engine.deployments.read(publication);
  const checked = await check(context, publication, files);
  const models = files.flatMap((file) => file.models);
  const lost = await context.engine.deployments.lostBy(publication.tenant, models);
  const losses = lost.map(({ process, step, name, setting }) => {
    const place = { id: step, line: models.find(({ id }) => id === process)?.nodes.get(step)?.line ?? 1 };
    const message = `It would undo ${setting} at "${name}", which was set here.`;
    return findingAt(place, { rule: "settings-lost", severity: "error", subject: setting, message });
  });
  return { ...checked, findings: [...losses, ...checked.findings] };
}

export async function downloadVersion(context: Context, viewer: Viewer, input: { processId: string; version: number }) {
  const { process } = await findManagedProcess(context, viewer, input.processId);
  const version = parseInput(z.int32(), input.version);
  const definition = await context.prisma.definition.findFirst({ where: { processId: process.id, version } });
  const { bytes } = await context.engine.repository.source(definition?.id ?? "");
  return { bytes, fileName: `${process.key}-v${version}.bpmn` };
}
