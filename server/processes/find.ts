import { Refusal } from "../../engine/refusal.ts";
import { reaches, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { parseInput, reference } from "../input.ts";

export const noSuchProcess = () => new Refusal("not-found", "There is no such process.");

/** A process with its latest version, compiled. */
export async function findProcess({ prisma, repository }: Context, viewer: Viewer, processId: string) {
  const found = await prisma.process.findUnique({
    where: { id: parseInput(reference, processId) },
    include: { definitions: { where: { deleted: false }, orderBy: { version: "desc" }, take: 1 } },
  });
  const definition = found?.definitions[0];
  if (!found || !definition || !reaches(viewer, found.tenant)) throw noSuchProcess();
  return { process: found, definition, ...(await repository.compiled(definition.id)) };
}
