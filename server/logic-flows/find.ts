import { z } from "zod";
import { managesAny, operates, requireOperator, requireProcessAdmin, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { reference, tenantName } from "../platform/input.ts";
import { findProcess, processIdOf } from "../processes/find.ts";

// A run takes any variables, where a request takes only its form's. So flows are for their admins, and for programs.

/** As the API and models name it. */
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
  // First, so that the answer does not tell others which processes exist.
  requireLogicFlowOperator(viewer);
  return findLogicFlow(context, viewer, await processIdOf(context, viewer, { key: process, tenant }));
}
