import { z } from "zod";
import { bindingSchema } from "../../../engine/model/bindings.ts";
import { requireOperator, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { type ProcessBindings, readBindings, rebinding, saveBindings } from "../../processes/bindings.ts";
import { processIdOf } from "../../processes/find.ts";
import { type Mount, route } from "./route.ts";
import { deployedSchema } from "./schemas.ts";

const use = z.object({
  place: z.string(),
  elementId: z.string(),
  event: z.string().optional(),
  source: z.string().optional(),
  language: z.string().optional(),
  hasOwnPolicy: z.boolean().optional(),
  fork: z.array(z.object({ flowId: z.string(), leadsTo: z.string(), condition: z.string().optional() })).optional(),
});

const item = z.object({
  name: z.string(),
  optional: z.boolean(),
  bound: z.boolean(),
  binding: bindingSchema.nullable(),
  kinds: z.array(z.string()),
  plugins: z.array(z.string()),
  uses: z.array(use),
});

const ofProcess = {
  path: "/processes/{id}/bindings",
  query: z.object({ tenant: z.string().optional() }),
  answer: deployedSchema.omit({ processes: true }).extend({ version: z.int(), items: z.array(item) }),
  present: ({ items, ...process }: ProcessBindings) => ({
    ...process,
    items: items.map(({ name, isOptional, isBound, binding, kinds, plugins, uses }) => ({
      ...{ name, optional: isOptional, bound: isBound, binding, kinds, plugins },
      uses: uses.map(({ element: _, ...rest }) => rest),
    })),
  }),
};

function idOf({
  context,
  viewer,
  id,
  query,
}: {
  context: Context;
  viewer: Viewer;
  id: string;
  query: { tenant?: string };
}) {
  // First, so that the answer does not tell others which processes exist.
  requireOperator(viewer);
  return processIdOf(context, viewer, { key: id, tenant: query.tenant });
}

export const bindingRoutes: Mount[] = [
  route({
    method: "get",
    summary: "List the host code that the process with this key names, and its bindings (admin or service account)",
    ...ofProcess,
    run: async (call) => readBindings(call.context, call.viewer, await idOf(call)),
  }),
  route({
    method: "patch",
    summary: "Change bindings, which publishes the next version (admin or service account)",
    body: rebinding,
    ...ofProcess,
    run: async (call) => saveBindings(call.context, call.viewer, { ...call.body, processId: await idOf(call) }),
  }),
];
