import { z } from "zod";
import { withPolicy } from "../../authoring/edits/policy.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { typeOf } from "../../engine/forms/types/index.ts";
import { chosenFieldOf } from "../../engine/model/chosen-approvers.ts";
import { mostLevels } from "../../engine/model/extensions/people.ts";
import { defaultRoutes } from "../../engine/model/extensions/policy.ts";
import { type ProcessModel, type UserTask, userTasksOf } from "../../engine/model/graph.ts";
import { takesOwnWay } from "../../engine/model/rejections.ts";
import { type Counting, Rule } from "../../engine/policies/rule.ts";
import { trial } from "../../engine/policies/trial.ts";
import { peopleNamed } from "../directory/names.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { invalid, parseInput, reference } from "../platform/input.ts";
import { findManagedProcess, requireVersion } from "./find.ts";
import { publishChange } from "./publish.ts";
import { askedByModel, askedBySources, fieldsOf } from "./rule-view.ts";

const approver = z.union([
  z.object({ kind: z.enum(["person", "group", "field"]), id: reference }),
  z.object({ kind: z.enum(["manager", "department-head", "chosen"]) }),
  z.object({ kind: z.literal("managers"), levels: z.int().min(1).max(mostLevels) }),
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
  const found = await findManagedProcess(context, viewer, input.processId);
  const step = found.model.nodes.get(input.step);
  if (step?.type !== "userTask") throw new Refusal("not-found", "There is no such step.");
  return { ...found, step };
}

export function ruleOf(
  { engine: { registry } }: Context,
  { policy: name, settings }: { policy: string; settings: unknown },
  counting: Counting,
): Rule {
  const policy = registry.policies.get(name);
  if (!policy) throw new Refusal("invalid-policy", `There is no policy "${name}".`, { problems: [] });
  return new Rule(policy, settings, counting);
}

export function policyChoices({ engine: { registry } }: Context) {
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

/** The fields from which a step can take its approvers. */
function peopleFields(model: ProcessModel, step: UserTask) {
  const chosen = userTasksOf(model).map(chosenFieldOf);
  const named = step.countersign?.approvers?.flatMap((source) => (source.kind === "field" ? source.id : [])) ?? [];
  const fields = fieldsOf(model)
    .filter((field) => typeOf(field).holdsPeople && !step.form.includes(field))
    .filter(({ name }) => !chosen.includes(name))
    .map(({ name, label }) => ({ name, label }));
  return [
    ...fields,
    ...named.filter((name) => !fields.some((field) => field.name === name)).map((name) => ({ name, label: name })),
  ];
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
  const routes = takesOwnWay(model, step);
  return {
    process: { id: process.id, name: definition.name, tenant: process.tenant, version: definition.version },
    step: { id: step.id, name: step.name ?? step.id },
    policies: policyChoices(context),
    askedByModel: await askedByModel(context, process.tenant, model, step),
    routesOnVerdict: routes,
    peopleFields: peopleFields(model, step),
    people: mentioned.map(await peopleNamed(context, process.tenant, mentioned)),
    current: {
      policy: countersign?.rule ? countersign.policy : undefined,
      settings,
      approvers:
        countersign?.approvers && (await askedBySources(context, process.tenant, model, countersign.approvers)),
      sequential: step.multiInstance?.sequential ?? false,
      rejectionEndsRequest: countersign?.rejectionEndsRequest ?? !routes,
    },
    hasList: Boolean(step.multiInstance?.collection ?? step.multiInstance?.cardinality),
  };
}

export const ruleChange = policyDraft
  .omit({ processId: true, step: true })
  .extend({ sequential: z.boolean(), rejectionEndsRequest: z.boolean() });

/** The file with this rule at the step, whose settings will be `counting`. */
export function withRule(
  context: Context,
  { model, step, bytes }: { model: ProcessModel; step: UserTask; bytes: Uint8Array },
  change: z.output<typeof ruleChange>,
  counting: Counting,
): Uint8Array {
  const usable = peopleFields(model, step).map(({ name }) => name);
  for (const source of change.approvers ?? []) {
    if (source.kind === "field" && !usable.includes(source.id))
      throw invalid("approvers", `no form has a field "${source.id}" that holds people`);
  }
  // Refuses a plugin's rule that would decide with no vote.
  trial(ruleOf(context, change, counting), ["first", "second", "third"], []);
  const { accept, reject } = step.countersign ?? defaultRoutes;
  return withPolicy(bytes, step.id, { ...change, accept, reject });
}

const saving = ruleChange.extend({ processId: reference, step: reference, version: z.int32() });
export type PolicyChange = z.input<typeof saving>;

/** Publishes a new version. Open requests keep the one that they started with. */
export async function savePolicy(context: Context, viewer: Viewer, input: PolicyChange): Promise<{ version: number }> {
  const change = parseInput(saving, input);
  const { definition, model, step } = await findStep(context, viewer, change);
  requireVersion(definition, change.version);
  const source = await context.engine.repository.source(definition.id);
  const bytes = withRule(context, { model, step, bytes: source.bytes }, change, step.settings);
  const { version } = await publishChange(context, viewer, definition.id, { step: step.id, bytes });
  return { version };
}
