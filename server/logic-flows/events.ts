import { z } from "zod";
import { typedEntries } from "../../engine/base/value.ts";
import { actorOf, chosenTenant, requireOperator, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, tenantName, values } from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";

export const sending = z.strictObject({ name: reference, variables: values.optional(), tenant: tenantName.optional() });

/** A global event is a signal. It can reach any process of its tenant, so an admin of only some may not send one. */
export async function sendEvent(
  { engine: { messaging } }: Context,
  viewer: Viewer,
  input: z.input<typeof sending>,
  receipt?: Receipt<void>,
): Promise<void> {
  requireOperator(viewer);
  const { name, variables = {}, tenant } = parseInput(sending, input);
  await messaging.signal({
    ...{ name, tenant: chosenTenant(viewer, tenant), values: typedEntries(variables), actor: actorOf(viewer) },
    alongside: receipt?.alongside,
  });
}
