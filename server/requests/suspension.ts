import { z } from "zod";
import { actorOf, requireAdmin, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { comment, parseInput, reference } from "../input.ts";

const suspending = z.strictObject({ requestId: reference, suspended: z.boolean(), comment });
export type RequestSuspension = z.input<typeof suspending>;

export async function setRequestSuspended(
  { engine }: Context,
  viewer: Viewer,
  input: RequestSuspension,
): Promise<void> {
  requireAdmin(viewer);
  const { suspended, ...call } = parseInput(suspending, input);
  await engine[suspended ? "suspend" : "resume"]({ ...call, actor: actorOf(viewer) });
}
