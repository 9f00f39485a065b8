import { z } from "zod";
import { Rule } from "../../engine/countersign/rule.ts";
import { trial } from "../../engine/countersign/trial.ts";
import { routesOnVerdict } from "../../engine/model/checks/rejection-continues.ts";
import { Refusal } from "../../engine/refusal.ts";
import { requireAdmin, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { peopleNamed } from "../directory/names.ts";
import { parseInput, reference } from "../input.ts";
import { findProcess } from "./find.ts";
import { askedByModel, askedBySources } from "./rule-view.ts";

const approver = z.union([
  z.object({ kind: z.enum(["person", "group"]), id: reference }),
  z.object({ kind: z.literal("manager") }),
]);

export const policyDraft = z.object({
  processId: reference,
  step: reference,
  policy: reference,
  settings: z.record(z.string(), z.json()),
  /** Absent to keep whom the model itself names. */
  approvers: z.array(approver).min(1).max(1000).optional(),
});

export async function findStep(context: Context, viewer: Viewer, input: { processId: string; step: string }) {
  requireAdmin(viewer);
  const found = await findProcess(context, viewer, input.processId);
  const step = found.model.nodes.get(input.step);
  if (step?.type !== "userTask") throw new Refusal("not-found", "There is no such step.");
  return { ...found, step };
}

export function ruleOf({ registry }: Context, { policy: name, settings }: z.output<typeof policyDraft>): Rule {
  const policy = registry.policies.get(name);
  if (!policy) throw new Refusal("invalid-policy", `There is no policy "${name}".`, { problems: [] });
  return new Rule(policy, settings);
}

export function policyChoices({ registry }: Context) {
  return [...registry.policies.values()].map(({ name, title, description, settings: schema }) => ({
    name,
    title,
    description,
    // Through JSON, because a page can be handed only plain objects.
    schema: JSON.parse(
      JSON.stringify(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })),
    ) as z.core.JSONSchema.JSONSchema,
  }));
}

export type PolicyForm = Awaited<ReturnType<typeof policyForm>>;

export async function policyForm(context: Context, viewer: Viewer, input: { processId: string; step: string }) {
  const { process, definition, model, step } = await findStep(context, viewer, input);
  const { countersign } = step;
  const settings = (countersign?.rule?.settings ?? {}) as Record<string, unknown>;
  // A plugin's settings can name people too, so every text in them is looked up.
  const mentioned = Object.values(settings)
    .flat()
    .filter((value) => typeof value === "string");
  const routes = routesOnVerdict(model, step);
  return {
    process: { id: process.id, name: definition.name, tenant: process.tenant, version: definition.version },
    step: { id: step.id, name: step.name ?? step.id },
    policies: policyChoices(context),
    askedByModel: await askedByModel(context, process.tenant, model, step),
    routesOnVerdict: routes,
    people: mentioned.map(await peopleNamed(context, process.tenant, mentioned)),
    current: {
      policy: countersign?.rule ? countersign.policy : undefined,
      settings,
      approvers: countersign?.approvers && (await askedBySources(context, process.tenant, countersign.approvers)),
      sequential: step.multiInstance?.sequential ?? false,
      rejectionEndsRequest: countersign?.rejectionEndsRequest ?? !routes,
    },
    hasList: Boolean(step.multiInstance?.collection ?? step.multiInstance?.cardinality),
  };
}

const saving = policyDraft.extend({ version: z.int32(), sequential: z.boolean(), rejectionEndsRequest: z.boolean() });
export type PolicyChange = z.input<typeof saving>;

/** Publishes a new version. Open requests keep the one that they started with. */
export async function savePolicy(context: Context, viewer: Viewer, input: PolicyChange): Promise<{ version: number }> {
  requireAdmin(viewer);
  const change = parseInput(saving, input);
  const { definition, step } = await findStep(context, viewer, change);
  if (definition.version !== change.version) {
    throw new Refusal("stale-version", "A newer version was published meanwhile. Reload, and make the change again.");
  }
  // Refuses a plugin's rule that would decide with no vote.
  trial(ruleOf(context, change), ["first", "second", "third"], []);
  const { accept = "accept", reject = "reject" } = step.countersign ?? {};
  const edit = { ...change, accept, reject };
  const { processes } = await context.deployments.changePolicy(definition.id, step.id, edit, viewer.id);
  return { version: Math.max(...processes.map(({ version }) => version)) };
}
