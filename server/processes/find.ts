import { Refusal } from "../../engine/base/refusal.ts";
import { staleVersion } from "../../engine/host.ts";
import { chosenTenant, reaches, requireProcessAdmin, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, tenantName } from "../platform/input.ts";

export const noSuchProcess = () => new Refusal("not-found", "There is no such process.");

/** The API names a process by its key, as models do. */
export async function processIdOf({ prisma }: Context, viewer: Viewer, input: { key: string; tenant?: string }) {
  const key = parseInput(reference, input.key);
  const tenant = chosenTenant(viewer, parseInput(tenantName.optional(), input.tenant));
  const found = await prisma.process.findUnique({ where: { tenant_key: { tenant, key } }, select: { id: true } });
  if (!found) throw noSuchProcess();
  return found.id;
}

/** A process with its latest version, compiled. */
export async function findProcess({ prisma, engine: { repository } }: Context, viewer: Viewer, processId: string) {
  const found = await prisma.process.findUnique({
    where: { id: parseInput(reference, processId) },
    include: { definitions: { where: { deleted: false }, orderBy: { version: "desc" }, take: 1 } },
  });
  const definition = found?.definitions[0];
  if (!found || !definition || !reaches(viewer, found.tenant)) throw noSuchProcess();
  const { model, findings } = await repository.compiled(definition.id);
  // The model's name is in the reader's language.
  return { process: found, definition: { ...definition, name: model.name ?? definition.name }, model, findings };
}

/** As `findProcess`, for the process's admins only. */
export function findManagedProcess(context: Context, viewer: Viewer, processId: string) {
  requireProcessAdmin(viewer, processId);
  return findProcess(context, viewer, processId);
}

export async function findVersion(
  { prisma, engine: { repository } }: Context,
  process: { id: string },
  version: number,
) {
  const definition = await prisma.definition.findFirst({ where: { processId: process.id, version, deleted: false } });
  if (!definition) throw new Refusal("not-found", `There is no version ${version} of this process.`);
  return { ...(await repository.source(definition.id)), ...(await repository.compiled(definition.id)) };
}

/** Refuses a change that was made while looking at an older version. */
export function requireVersion(definition: { version: number }, seen: number): void {
  if (definition.version !== seen) throw staleVersion();
}
