import { z } from "zod";
import { type Json, portable } from "../../../engine/base/json.ts";
import type { ValueMap } from "../../../engine/base/value.ts";
import type { FlowResult } from "../../../engine/host.ts";
import { componentTypes } from "../../../engine/model/component-settings.ts";
import { sendEvent, sending } from "../../logic-flows/events.ts";
import { runFlow, running } from "../../logic-flows/run.ts";
import {
  addTrigger,
  listTriggers,
  removeTrigger,
  scheduling,
  subscribing,
  type Trigger,
} from "../../logic-flows/triggers.ts";
import type { Page } from "../../platform/paging.ts";
import { type ComponentsOfRequest, listComponentRuns } from "../../requests/views/component-runs.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing, pageSchema, requestSchema } from "./schemas.ts";

const who = "(the process's admin, or a service account)";
const variables = requestSchema.shape.variables;
const portableMap = (map: ValueMap) => portable(map) as Record<string, Json>;

const triggerSchema = z.object({ id: z.string(), process: z.string(), tenant: z.string().nullable(), variables });
const triggerOf = ({ id, process, tenant, variables }: Trigger) => ({
  ...{ id, process, tenant: tenant || null },
  variables: portableMap(variables),
});

function triggerRoutes<Answer>(
  kind: Trigger["kind"],
  { path, what, body }: { path: string; what: string; body: z.ZodType<Parameters<typeof addTrigger>[2]> },
  { answer, present }: { answer: z.ZodType<Answer>; present(trigger: Trigger): Answer },
): Mount[] {
  return [
    route({
      method: "get",
      path,
      summary: `List ${what}s, newest first ${who}`,
      query: z.object({ process: z.string(), tenant: z.string(), after: z.string() }).partial(),
      answer: pageSchema(answer),
      present: ({ items, next }: Page<Trigger>) => ({ items: items.map(present), next }),
      run: ({ context, viewer, query }) => listTriggers(context, viewer, query, kind),
    }),
    route({
      ...{ method: "post", path, body, status: 201, answer, present },
      summary: `Add a ${what}, which starts the process's newest version ${who}`,
      run: ({ context, viewer, body, receipt }) => addTrigger(context, viewer, body, receipt),
    }),
    route({
      method: "delete",
      path: `${path}/{id}`,
      summary: `Remove a ${what} ${who}`,
      ...answersNothing,
      run: ({ context, viewer, id }) => removeTrigger(context, viewer, id, kind),
    }),
  ];
}

const shownValues = z.array(z.object({ name: z.string(), text: z.string() }));
const componentRunSchema = z.object({
  ...{ id: z.string(), elementId: z.string(), name: z.string().nullable(), calledProcess: z.string().nullable() },
  ...{ type: z.enum(componentTypes), status: z.enum(["done", "skipped", "failed", "undone"]) },
  ...{ startedAt: z.iso.datetime(), durationMs: z.number(), inputs: shownValues, outputs: shownValues },
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
});

export const flowRoutes: Mount[] = [
  route({
    method: "post",
    path: "/runs",
    summary: `Run a flow, and get its outputs ${who}`,
    body: running,
    status: 201,
    answer: requestSchema.pick({ id: true, status: true }).extend({ outputs: variables.nullable() }),
    present: ({ id, status, outputs }: FlowResult) => ({ id, status, outputs: outputs && portableMap(outputs) }),
    run: ({ context, viewer, body, receipt }) => runFlow(context, viewer, body, receipt),
  }),
  route({
    method: "get",
    path: "/requests/{id}/components",
    summary: "List what a request's components did, oldest first (admin, auditor or service account)",
    query: z.object({ status: z.literal("failed"), after: z.string() }).partial(),
    answer: pageSchema(componentRunSchema),
    present: ({ items, next }: ComponentsOfRequest) => ({
      items: items.map((run) => ({ ...run, startedAt: run.startedAt.toISOString() })),
      next,
    }),
    run: ({ context, viewer, id, query }) => listComponentRuns(context, viewer, { ...query, requestId: id }),
  }),
  ...triggerRoutes(
    "schedule",
    { path: "/schedules", what: "schedule", body: scheduling },
    {
      answer: triggerSchema.extend({ when: z.string(), nextAt: z.iso.datetime().nullable() }),
      present: (trigger) => ({
        ...triggerOf(trigger),
        when: trigger.on,
        nextAt: trigger.nextAt?.toISOString() ?? null,
      }),
    },
  ),
  ...triggerRoutes(
    "event",
    { path: "/event-subscriptions", what: "subscription", body: subscribing },
    {
      answer: triggerSchema.extend({ event: z.string() }),
      present: (trigger) => ({ ...triggerOf(trigger), event: trigger.on }),
    },
  ),
  route({
    method: "post",
    path: "/events",
    summary:
      "Send a global event to its subscriptions, and to all that wait for that signal (admin or service account)",
    body: sending,
    ...answersNothing,
    run: ({ context, viewer, body, receipt }) => sendEvent(context, viewer, body, receipt),
  }),
];
