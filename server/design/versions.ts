import { Refusal } from "../../engine/refusal.ts";
import type { Context } from "../context.ts";

export async function findVersion({ prisma, repository }: Context, process: { id: string }, version: number) {
  const definition = await prisma.definition.findFirst({ where: { processId: process.id, version, deleted: false } });
  if (!definition) throw new Refusal("not-found", `There is no version ${version} of this process.`);
  return { ...(await repository.source(definition.id)), ...(await repository.compiled(definition.id)) };
}
