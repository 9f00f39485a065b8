import { z } from "zod";
import { defaultWaitMs, type FlowResult } from "../../engine/run-flow.ts";
import { canonicalJson } from "../../engine/variables/json.ts";
import { actorOf, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { parseInput, reference, values } from "../input.ts";
import type { Receipt } from "../receipts.ts";
import { findFlowNamed, flowName, requireFlowOperator } from "./find.ts";
import { typedValues } from "./variables.ts";

export const running = flowName.extend({
  variables: values.optional(),
  businessKey: reference.optional(),
  waitSeconds: z
    .int()
    .min(0)
    .max(120)
    .default(defaultWaitMs / 1000),
});

export async function runFlow(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof running>,
  receipt?: Receipt<FlowResult>,
): Promise<FlowResult> {
  const { waitSeconds, variables, businessKey, ...name } = parseInput(running, input);
  const { key, tenant } = (await findFlowNamed(context, viewer, name)).process;
  const result = await context.engine.runFlow({
    ...{ process: key, tenant, variables, businessKey, waitMs: waitSeconds * 1000 },
    actor: actorOf(viewer),
    idempotencyKey: receipt?.idempotencyKey,
    alongside: receipt?.alongside,
  });
  await receipt?.revise(context, result);
  return result;
}

const trying = flowName.extend({ variables: typedValues });
export type Trying = z.input<typeof trying>;

/** For the flow's page, with each output as exact JSON. */
export async function runFlowByHand(context: Context, viewer: Viewer, input: Trying) {
  requireFlowOperator(viewer);
  const { outputs, ...run } = await runFlow(context, viewer, { ...parseInput(trying, input), waitSeconds: 10 });
  const shown = outputs && Object.entries(outputs).map(([name, value]) => ({ name, text: canonicalJson(value) }));
  return { ...run, outputs: shown };
}
