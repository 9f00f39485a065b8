import { z } from "zod";
import { actorOf, requireManaged, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reason, reference } from "../../platform/input.ts";

const suspending = z.strictObject({ requestId: reference, suspended: z.boolean(), comment: reason });
export type RequestSuspension = z.input<typeof suspending>;

export async function setRequestSuspended(context: Context, viewer: Viewer, input: RequestSuspension): Promise<void> {
  const { suspended, ...call } = parseInput(suspending, input);
  const actor = actorOf(await requireManaged(context, viewer, call));
  await context.engine[suspended ? "suspend" : "resume"]({ ...call, actor });
}
