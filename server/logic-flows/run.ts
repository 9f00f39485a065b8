import { z } from "zod";
import { canonicalJson } from "../../engine/base/json.ts";
import { isRefusal, type Refusal, refusalKinds } from "../../engine/base/refusal.ts";
import { defaultWaitMs, type FlowResult, reportsOf } from "../../engine/host.ts";
import type { ShownValue } from "../../engine/model/component-settings.ts";
import { actorOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, typedValues, values } from "../platform/input.ts";
import type { Receipt } from "../platform/receipts.ts";
import { type ShownRun, shownRuns } from "../requests/views/component-runs.ts";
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
  const { waitSeconds, variables, businessKey, ...name } = parseInput(running, input);
  const { key, tenant } = (await findLogicFlowNamed(context, viewer, name)).process;
  const run = (once = {}) =>
    context.engine.runFlow({
      process: key,
      tenant,
      variables,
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

const trying = logicFlowName.extend({ variables: typedValues });
export type Trying = z.input<typeof trying>;

export type Tried =
  | (Omit<FlowResult, "outputs"> & { outputs: ShownValue[] | null })
  | { refused: Pick<Refusal, "code" | "message" | "details">; components: ShownRun[] };

/** For the logic flow's page. A run that fails is not stored, so what its components did comes back with the refusal. */
export async function runLogicFlowByHand(context: Context, viewer: Viewer, input: Trying): Promise<Tried> {
  const call = parseInput(trying, input);
  try {
    const { outputs, ...run } = await runLogicFlow(context, viewer, { ...call, waitSeconds: 10 });
    const shown = outputs && Object.entries(outputs).map(([name, value]) => ({ name, text: canonicalJson(value) }));
    return { ...run, outputs: shown };
  } catch (error) {
    if (!isRefusal(error) || refusalKinds[error.code] !== "cannot-continue") throw error;
    const { definition } = await findLogicFlowNamed(context, viewer, call);
    const runs = reportsOf(error).map((report) => ({ ...report, startedAt: new Date(report.startedAt) }));
    const { code, message, details } = error;
    return { refused: { code, message, details }, components: await shownRuns(context, runs, definition.id) };
  }
}
