import { Refusal } from "../../../engine/base/refusal.ts";
import { peopleNamed } from "../../directory/names.ts";
import { isAdmin, managesProcess, reaches, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { inLanguage } from "../../platform/language.ts";

export const noSuchDraft = () =>
  new Refusal("not-found", "There is no such draft. It may have been published or discarded.");

export type Draft = Awaited<ReturnType<typeof findDraft>>;

/** A draft belongs to the admins of its process. That of a new process belongs to the tenant's. */
export async function findDraft({ prisma }: Context, viewer: Viewer, draftId: string) {
  const where = { id: parseInput(reference, draftId) };
  const draft = await prisma.processDraft.findUnique({ where, include: { process: true } });
  const isTheirs = draft?.processId ? managesProcess(viewer, draft.processId) : isAdmin(viewer);
  if (!draft || !isTheirs || !reaches(viewer, draft.tenant)) throw noSuchDraft();
  return draft;
}

/** The refusal for a draft that someone has saved meanwhile, which names them. */
export async function draftChanged(context: Context, viewer: Viewer, draftId: string): Promise<Refusal> {
  const { revision, savedBy } = await findDraft(context, viewer, draftId);
  const by = (await peopleNamed(inLanguage(context, viewer.language), undefined, [savedBy]))(savedBy).name;
  const message = `${by} has saved revision ${revision} of this draft meanwhile. Read it again, or save yours as a new draft.`;
  return new Refusal("draft-changed", message, { by, revision });
}
