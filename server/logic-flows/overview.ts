import { z } from "zod";
import { canonicalJson } from "../../engine/base/json.ts";
import { nextOccurrence } from "../../engine/expressions/schedule.ts";
import { isComputed } from "../../engine/forms/formulas.ts";
import { firstOf } from "../../engine/host.ts";
import { userTasksOf } from "../../engine/model/graph.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";
import { listRequests } from "../requests/lists/list.ts";
import { failedStartsOf } from "./failed-starts.ts";
import { findLogicFlow } from "./find.ts";
import { listTriggers } from "./triggers.ts";

export type LogicFlowOverview = Awaited<ReturnType<typeof logicFlowOverview>>;

const asking = z.object({ processId: reference, after: z.string().optional(), triggersAfter: z.string().optional() });

export async function logicFlowOverview(context: Context, viewer: Viewer, input: z.input<typeof asking>) {
  const { processId, after, triggersAfter } = parseInput(asking, input);
  const { process, definition, model } = await findLogicFlow(context, viewer, processId);
  const { id, key, tenant } = process;
  const triggers = await listTriggers(context, viewer, { process: key, tenant, after: triggersAfter });
  return {
    id,
    key,
    tenant,
    name: definition.name,
    timeZone: context.settings.timeZone,
    suspended: definition.suspended,
    isStartable: model.executable && !model.unbound.length,
    fields: model.start?.form.filter((field) => field.editable || isComputed(field)) ?? [],
    asksPeople: userTasksOf(model).length > 0,
    triggers: {
      ...triggers,
      items: triggers.items.map((trigger) => ({ ...trigger, variables: canonicalJson(trigger.variables) })),
    },
    failedStarts: await failedStartsOf(context, id),
    runs: await listRequests(context, viewer, { process: id, after }),
  };
}

/** The first few times of a schedule that is being typed. */
export async function previewSchedule(
  { clock, settings: { timeZone } }: Context,
  _viewer: Viewer,
  when: string,
): Promise<Date[]> {
  const moment = { now: clock.now(), timeZone };
  const first = firstOf(parseInput(z.object({ when: reference }), { when }).when, moment);
  const second = nextOccurrence(first, moment);
  return [first, second, second && nextOccurrence(second, moment)].flatMap((each) => each?.dueAt ?? []);
}
