import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import type { Deployed } from "../../engine/host.ts";
import { chosenTenant, requireAdmin, requireManager, requireOperator, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, tenantName, text } from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";
import { findingsAboutConnectors } from "./connector-findings.ts";
import { findManagedProcess } from "./find.ts";
import { findingsAboutPeople } from "./people-findings.ts";
import { findingsAboutScripts } from "./script-findings.ts";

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
  requireOperator(viewer);
  const upload = parseInput(uploading, input);
  const tenant = chosenTenant(viewer, upload.tenant);
  return context.engine.deploy({
    ...upload,
    tenant,
    advise: async (model) => {
      const process = await context.prisma.process.findUnique({ where: { tenant_key: { tenant, key: model.id } } });
      const aboutPeople = await findingsAboutPeople(context, tenant, model, process ?? undefined);
      return [
        ...aboutPeople,
        ...findingsAboutConnectors(context.engine.connectors, model),
        ...(await findingsAboutScripts(model)),
      ];
    },
    by: viewer.id,
    alongside: receipt?.alongside,
  });
}

const access = z.strictObject({
  processId: reference,
  everyoneMayStart: z.boolean(),
  starterPeople: z.array(reference).max(1000),
  starterGroups: z.array(reference).max(1000),
  /** Left out, they stay as they are. */
  admins: z.array(reference).max(100).optional(),
  recuseRequester: z.boolean(),
  allowOverride: z.boolean(),
});
export type ProcessAccess = z.input<typeof access>;

/** Recusal reaches only requests started from now on. The rest counts at once. */
export async function saveProcessAccess(context: Context, viewer: Viewer, input: ProcessAccess): Promise<void> {
  requireManager(viewer);
  const { processId, ...data } = parseInput(access, input);
  const { process } = await findManagedProcess(context, viewer, processId);
  await checkAdmins(context, viewer, process, data.admins);
  await context.prisma.process.update({ where: { id: processId }, data });
}

/** Only a tenant's admin changes who a process's admins are. An id that nobody has yet would give its rights to a later account. */
export async function checkAdmins(
  { prisma }: Context,
  viewer: Viewer,
  process: { tenant: string; admins: string[] },
  wanted = process.admins,
): Promise<void> {
  const added = wanted.filter((id) => !process.admins.includes(id));
  if (added.length || process.admins.some((id) => !wanted.includes(id))) requireAdmin(viewer);
  const where = { id: { in: added }, tenant: process.tenant, kind: "person", active: true } as const;
  const known = await prisma.person.findMany({ where, select: { id: true } });
  const person = added.find((id) => !known.some((each) => each.id === id));
  if (person !== undefined) throw new Refusal("unknown-person", `There is no person "${person}".`, { person });
}

export async function downloadVersion(context: Context, viewer: Viewer, input: { processId: string; version: number }) {
  requireManager(viewer);
  const { process } = await findManagedProcess(context, viewer, input.processId);
  const version = parseInput(z.int32(), input.version);
  const definition = await context.prisma.definition.findFirst({ where: { processId: process.id, version } });
  const { bytes } = await context.engine.repository.source(definition?.id ?? "");
  return { bytes, fileName: `${process.key}-v${version}.bpmn` };
}
