import { z } from "zod";
import { canonicalJson } from "../../engine/base/json.ts";
import { isRefusal, type Refusal, refusalKinds } from "../../engine/base/refusal.ts";
import type { ValueMap } from "../../engine/base/value.ts";
import { defaultWaitMs, type FlowResult, reportsOf } from "../../engine/host.ts";
import type { ShownValue } from "../../engine/model/component-settings.ts";
import { actorOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, values } from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";
import { type ShownRun, shownRuns } from "../requests/views/component-runs.ts";
import { type Entered, enteredIn } from "./by-hand.ts";
import { findLogicFlowNamed, logicFlowName } from "./find.ts";

export const running = logicFlowName.extend({
  variables: values.optional(),
  businessKey: reference.optional(),
  waitSeconds: z
    .int()
    .min(0)
    .max(120)
    .default(defaultWaitMs / 1000),
});

export async function runLogicFlow(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof running>,
  receipt?: Receipt<FlowResult>,
): Promise<FlowResult> {
  return startRun(context, viewer, parseInput(running, input), receipt);
}

async function startRun(
  context: Context,
  viewer: Viewer,
  { waitSeconds, variables, form, businessKey, ...name }: z.output<typeof running> & { form?: ValueMap },
  receipt?: Receipt<FlowResult>,
): Promise<FlowResult> {
  const { key, tenant } = (await findLogicFlowNamed(context, viewer, name)).process;
  const run = (once = {}) =>
    context.engine.runFlow({
      process: key,
      tenant,
      variables,
      form,
      businessKey,
      waitMs: waitSeconds * 1000,
      ...once,
      actor: actorOf(viewer),
      alongside: receipt?.alongside,
    });
  const result = await (receipt?.aroundStart(context, run) ?? run());
  await receipt?.revise(context, result);
  return result;
}

export type Trying = z.input<typeof logicFlowName> & Entered;

export type Tried =
  | (Omit<FlowResult, "outputs"> & { outputs: ShownValue[] | null })
  | { refused: Pick<Refusal, "code" | "message" | "details">; components: ShownRun[] };

/** For the logic flow's page. A run that fails is not stored, so what its components did comes back with the refusal. */
export async function runLogicFlowByHand(context: Context, viewer: Viewer, input: Trying): Promise<Tried> {
  const call = { ...parseInput(logicFlowName.strip(), input), ...enteredIn(input) };
  try {
    const { outputs, ...run } = await startRun(context, viewer, { ...call, waitSeconds: 10 });
    const shown = outputs && Object.entries(outputs).map(([name, value]) => ({ name, text: canonicalJson(value) }));
    return { ...run, outputs: shown };
  } catch (error) {
    if (!isRefusal(error) || refusalKinds[error.code] !== "cannot-continue") throw error;
    const { definition } = await findLogicFlowNamed(context, viewer, { process: call.process, tenant: call.tenant });
    const runs = reportsOf(error).map((report) => ({ ...report, startedAt: new Date(report.startedAt) }));
    const { code, message, details } = error;
    return { refused: { code, message, details }, components: await shownRuns(context, runs, definition.id) };
  }
}
