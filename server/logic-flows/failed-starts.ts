import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { actorOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";
import { findLogicFlow } from "./find.ts";

// A start that fails leaves no request, so its job is the only trace of it.

const failingIn = (processId: string) => ({
  rootId: null,
  kind: "event",
  error: { not: null },
  definition: { processId },
});

const mostShown = 5;

export async function failedStartsOf({ prisma }: Context, processId: string) {
  const where = failingIn(processId);
  const jobs = await prisma.job.findMany({ where, orderBy: { createdAt: "desc" }, take: mostShown });
  return {
    count: await prisma.job.count({ where }),
    newest: jobs.map(({ id, createdAt, dueAt, retries, error }) => ({
      id,
      orderedAt: createdAt,
      error,
      nextAttemptAt: retries ? dueAt : null,
    })),
  };
}

const settling = z.strictObject({ processId: reference, jobId: reference, action: z.enum(["retry", "discard"]) });
export type Settling = z.input<typeof settling>;

export async function settleFailedStart(context: Context, viewer: Viewer, input: Settling): Promise<void> {
  const { processId, jobId, action } = parseInput(settling, input);
  await findLogicFlow(context, viewer, processId);
  const where = { id: jobId, ...failingIn(processId) };
  if (!(await context.prisma.job.count({ where }))) throw new Refusal("not-found", "There is no such start.");
  if (action === "discard") await context.engine.jobs.discard({ jobId, actor: actorOf(viewer) });
  else await context.engine.jobs.change({ jobId, retries: 1, dueAt: context.clock.now(), actor: actorOf(viewer) });
}
