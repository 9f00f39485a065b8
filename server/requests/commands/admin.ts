import { z } from "zod";
import { actorOf, managed, managesAny, requireManaged, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, parseInput, reason, reference } from "../../platform/input.ts";
import { shortlisted } from "../lists/shortlists.ts";
import { countRequests } from "../lists/sources.ts";
import { hasIncident } from "../views/waits.ts";

// What an admin does to one request from its page.

const suspending = z.strictObject({ requestId: reference, suspended: z.boolean(), comment: reason });
export type RequestSuspension = z.input<typeof suspending>;

export async function setRequestSuspended(context: Context, viewer: Viewer, input: RequestSuspension): Promise<void> {
  const { suspended, ...call } = parseInput(suspending, input);
  const actor = actorOf(await requireManaged(context, viewer, call));
  await context.engine[suspended ? "suspend" : "resume"]({ ...call, actor });
}

const cancelling = z.strictObject({ requestId: reference, comment });

export async function cancelRequest(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof cancelling>,
): Promise<void> {
  const call = parseInput(cancelling, input);
  await context.engine.cancel({ ...call, actor: actorOf(await requireManaged(context, viewer, call)) });
}

export async function countFailed(context: Context, viewer: Viewer): Promise<number> {
  const { sql } = context;
  if (!managesAny(viewer)) return 0;
  return countRequests(
    context,
    viewer,
    shortlisted(sql, "failed"),
    sql`${hasIncident(sql)} and ${managed(sql, viewer)}`,
  );
}

const retrying = z.strictObject({ requestId: reference, elementId: reference, reason });
export type Retrying = z.input<typeof retrying>;

/** One more attempt for whatever has failed at this element. If someone else was quicker, there is nothing to do. */
export async function retryStep(context: Context, viewer: Viewer, input: Retrying): Promise<void> {
  const { requestId, elementId, reason: comment } = parseInput(retrying, input);
  const actor = actorOf(await requireManaged(context, viewer, { requestId }));
  const {
    prisma,
    engine: { jobs, externalTasks },
  } = context;
  const failed = { where: { rootId: requestId, elementId, retries: 0 }, select: { id: true } } as const;
  const change = { retries: 1, actor, comment };
  for (const { id } of await prisma.job.findMany(failed)) await jobs.change({ ...change, jobId: id });
  for (const { id } of await prisma.externalTask.findMany(failed)) await externalTasks.change({ ...change, id });
}
