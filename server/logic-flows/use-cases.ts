import { z } from "zod";
import { requireOperator } from "../platform/access.ts";
import type { Page } from "../platform/paging.ts";
import { answersNothing, type HttpCall, pageQuery, pageSchema, tenantQuery } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import { byKey } from "../processes/api-shapes.ts";
import { presentVariables, statusSchema, variablesSchema } from "../requests/api-shapes.ts";
import { settleFailedStart } from "./failed-starts.ts";
import { requireLogicFlowOperator } from "./find.ts";
import { logicFlowOverview, previewSchedule } from "./overview.ts";
import { runLogicFlow, runLogicFlowByHand, running } from "./run.ts";
import {
  addTrigger,
  addTriggerByHand,
  listTriggers,
  removeTrigger,
  scheduling,
  sendEvent,
  sending,
  subscribing,
  type Trigger,
} from "./triggers.ts";

const who = "(the process's admin, or a service account)";

const triggerSchema = z.object({
  id: z.string(),
  process: z.string(),
  tenant: z.string().nullable(),
  variables: variablesSchema,
});

const presentTrigger = ({ id, process, tenant, variables }: Trigger, call: HttpCall) => ({
  id,
  process,
  tenant: tenant || null,
  variables: presentVariables(variables, call),
});

/** The API has a path for each kind of trigger, with the same three calls. */
function triggerRoutes<Body, Answer>(of: {
  kind: Trigger["kind"];
  noun: string;
  path: string;
  body: z.ZodType<Body>;
  answer: z.ZodType<Answer>;
  present(trigger: Trigger, call: HttpCall): Answer;
}) {
  const { kind, noun, path, body, answer, present } = of;
  return {
    list: {
      method: "get",
      path,
      summary: `List ${noun}s, newest first ${who}`,
      query: z.object({ ...byKey, ...pageQuery.shape }),
      input: ({ query }: HttpCall) => ({ ...query, kind }),
      answer: pageSchema(answer),
      present: ({ items, next }: Page<Trigger>, call: HttpCall) => ({
        items: items.map((item) => present(item, call)),
        next,
      }),
    },
    add: {
      method: "post",
      path,
      summary: `Add a ${noun}, which starts the process's newest version ${who}`,
      body,
      input: (call: { body: Body }) => call.body,
      status: 201,
      answer,
      present,
    },
    remove: {
      method: "delete",
      path: `${path}/{id}`,
      summary: `Remove a ${noun} ${who}`,
      query: tenantQuery,
      input: ({ id }: HttpCall) => ({ id, kind }),
      ...answersNothing,
    },
  } as const;
}

const schedules = triggerRoutes({
  kind: "schedule",
  noun: "schedule",
  path: "/schedules",
  body: scheduling,
  answer: triggerSchema.extend({ when: z.string(), nextAt: z.iso.datetime().nullable() }),
  present: (trigger, call) => ({
    ...presentTrigger(trigger, call),
    when: trigger.on,
    nextAt: trigger.nextAt?.toISOString() ?? null,
  }),
});

const subscriptions = triggerRoutes({
  kind: "event",
  noun: "subscription",
  path: "/event-subscriptions",
  body: subscribing,
  answer: triggerSchema.extend({ event: z.string() }),
  present: (trigger, call) => ({ ...presentTrigger(trigger, call), event: trigger.on }),
});

const right = requireLogicFlowOperator;

export const logicFlowUseCases = {
  logicFlowOverview: new UseCase({ right, run: logicFlowOverview }),
  runLogicFlowByHand: new UseCase({ right, run: runLogicFlowByHand, action: "refreshes-page" }),
  settleFailedStart: new UseCase({ right, run: settleFailedStart, action: "refreshes-page" }),

  runLogicFlow: new UseCase({ right, run: runLogicFlow }).route({
    method: "post",
    path: "/runs",
    summary: `Run a flow, and get its outputs ${who}`,
    body: running,
    input: ({ body }) => body,
    status: 201,
    answer: z.object({ id: z.string(), status: statusSchema, outputs: variablesSchema.nullable() }),
    present: ({ id, status, outputs }, call) => ({ id, status, outputs: outputs && presentVariables(outputs, call) }),
  }),

  previewSchedule: new UseCase({ right, run: previewSchedule, action: "keeps-page" }),
  listTriggers: new UseCase({ right, run: listTriggers }).route(schedules.list).route(subscriptions.list),
  addTrigger: new UseCase({ right, run: addTrigger }).route(schedules.add).route(subscriptions.add),
  addTriggerByHand: new UseCase({ right, run: addTriggerByHand, action: "refreshes-page" }),
  removeTrigger: new UseCase({ right, run: removeTrigger, action: "refreshes-page" })
    .route(schedules.remove)
    .route(subscriptions.remove),

  sendEvent: new UseCase({ right: requireOperator, run: sendEvent }).route({
    method: "post",
    path: "/events",
    summary:
      "Send a global event to its subscriptions, and to all that wait for that signal (admin or service account)",
    body: sending,
    input: ({ body }) => body,
    ...answersNothing,
  }),
};
