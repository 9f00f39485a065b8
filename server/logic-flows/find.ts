import { z } from "zod";
import { managesAny, operates, requireOperator, requireProcessAdmin, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { reference, tenantName } from "../platform/input.ts";
import { findProcess, processIdOf } from "../processes/find.ts";

// A run takes any variables, where a request takes only its form's. So only a logic flow's admins, and programs, run it.

/** The API and models name a logic flow by its key and tenant. */
export const logicFlowName = z.strictObject({ process: reference, tenant: tenantName.optional() });

export function requireLogicFlowOperator(viewer: Viewer): void {
  if (!managesAny(viewer)) requireOperator(viewer);
}

export function findLogicFlow(context: Context, viewer: Viewer, processId: string) {
  if (!operates(viewer)) requireProcessAdmin(viewer, processId);
  return findProcess(context, viewer, processId);
}

export async function findLogicFlowNamed(
  context: Context,
  viewer: Viewer,
  { process, tenant }: z.output<typeof logicFlowName>,
) {
  return findLogicFlow(context, viewer, await processIdOf(context, viewer, { key: process, tenant }));
}
