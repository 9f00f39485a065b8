import { z } from "zod";
import type { Named } from "../../../engine/base/named.ts";
import { stepActions, stepSettingsSchema } from "../../../engine/model/step-settings.ts";
import { requireManager, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { processIdOf } from "../../processes/find.ts";
import { type RouteStep, routeAhead, routeQuestion } from "../../processes/route-preview.ts";
import { type StepForm, saveStepSettings, stepChange, stepForm } from "../../processes/step-settings.ts";
import { type Mount, route } from "./route.ts";

const tenant = z.string().optional();
const ofStep = { path: "/processes/{id}/step-settings", query: z.object({ step: z.string(), tenant }) };

async function stepOf({
  context,
  viewer,
  id,
  query,
}: {
  context: Context;
  viewer: Viewer;
  id: string;
  query: Record<string, string>;
}) {
  // First, so that the answer does not tell others which processes exist.
  requireManager(viewer);
  return { processId: await processIdOf(context, viewer, { key: id, tenant: query.tenant }), step: query.step ?? "" };
}

const named = z.object({ id: z.string(), name: z.string() });
const brief = ({ id, name }: Named) => ({ id, name });

const routeStep = z.object({
  step: z.string(),
  name: z.string(),
  people: z.array(named.nullable()).nullable(),
  offeredTo: z.object({ people: z.array(named), groups: z.array(named) }).nullable(),
  skipped: z.boolean(),
});

export const stepRoutes: Mount[] = [
  route({
    method: "get",
    ...ofStep,
    summary: "Read the settings of one step of the process with this key (admin)",
    answer: z.object({ version: z.int(), settings: stepSettingsSchema, offered: z.array(z.enum(stepActions)) }),
    present: ({ process, settings, offered }: StepForm) => ({ version: process.version, settings, offered }),
    run: async (call) => stepForm(call.context, call.viewer, await stepOf(call)),
  }),
  route({
    method: "put",
    ...ofStep,
    summary: "Replace a step's settings, which publishes the next version (admin)",
    body: stepChange,
    answer: z.object({ version: z.int() }),
    present: (published: { version: number }) => published,
    run: async (call) => saveStepSettings(call.context, call.viewer, { ...call.body, ...(await stepOf(call)) }),
  }),
  route({
    method: "post",
    path: "/processes/{id}/route-preview",
    summary: "Show whom a request with these values would ask, without starting it",
    query: z.object({ tenant }),
    body: routeQuestion,
    answer: z.object({ steps: z.array(routeStep) }),
    present: (steps: RouteStep[]) => ({
      steps: steps.map(({ id, name, people, offeredTo, isSkipped }) => ({
        step: id,
        name,
        people: people?.map((person) => person && brief(person)) ?? null,
        offeredTo: offeredTo ? { people: offeredTo.people.map(brief), groups: offeredTo.groups.map(brief) } : null,
        skipped: isSkipped,
      })),
    }),
    async run({ context, viewer, id, query, body }) {
      const processId = await processIdOf(context, viewer, { key: id, tenant: query.tenant });
      return routeAhead(context, viewer, { ...body, processId });
    },
  }),
];
