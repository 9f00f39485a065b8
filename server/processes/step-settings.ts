import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { withStepSettings } from "../../authoring/edits/step-settings.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { offers } from "../../engine/host.ts";
import { answerChoicesAt, faultOfAnswer } from "../../engine/model/answer-choices.ts";
import { isApproval } from "../../engine/model/graph.ts";
import { peopleInSettings } from "../../engine/model/named-people.ts";
import {
  defaultStepSettings,
  type StepSettings,
  stepActions,
  stepSettingsSchema,
} from "../../engine/model/step-settings.ts";
import { peopleNamed } from "../directory/names.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { invalid, parseInput, reference } from "../platform/input.ts";
import { requireVersion } from "./find.ts";
import { findStep, ruleChange, withRule } from "./policy.ts";
import { publishChange } from "./publish.ts";
import { fieldsOf } from "./rule-view.ts";

export type StepForm = Awaited<ReturnType<typeof stepForm>>;

export async function stepForm(context: Context, viewer: Viewer, input: { processId: string; step: string }) {
  const { process, definition, model, step } = await findStep(context, viewer, input);
  const { settings } = step;
  const rule = step.countersign?.rule;
  const designated = rule?.designated ?? [];
  const mentioned = [...new Set([...designated, ...peopleInSettings(settings)])];
  const known = fieldsOf(model);
  const unknown = fieldsInSettings(settings).filter((name) => !known.some((field) => field.name === name));
  return {
    process: { id: process.id, name: definition.name, tenant: process.tenant, version: definition.version },
    step: { id: step.id, name: step.name ?? step.id, isApproval: isApproval(step) },
    settings,
    offered: stepActions.filter((action) => offers(step, action)),
    offeredByDefault: stepActions.filter((action) => offers({ ...step, settings: defaultStepSettings }, action)),
    /** What its policy makes use of. */
    counting: rule && {
      weighs: Boolean(rule.capabilities.weighs),
      firstDecides: Boolean(rule.capabilities.firstVoteDecides),
      designated,
    },
    answers: answerChoicesAt(model, step),
    people: mentioned.map(await peopleNamed(context, process.tenant, mentioned)),
    fields: [
      ...known.map((field) => {
        const isFromStart = Boolean(model.start?.form.includes(field));
        const isAsked = step.form.some(({ name, editable }) => name === field.name && editable);
        const isListed = settings.fields.some(({ name }) => name === field.name);
        return {
          name: field.name,
          label: field.label,
          mayEdit: isFromStart && field.editable,
          /** The step's own form asks for it, whatever the settings say. */
          isOwn: isAsked && !isListed,
          /** Members see it only if a step lists it. */
          isInternal: false,
        };
      }),
      ...unknown.map((name) => ({ name, label: name, mayEdit: false, isOwn: false, isInternal: true })),
    ],
  };
}

const fieldsInSettings = ({ guards = [], fields }: StepSettings) => [
  ...new Set([...guards, ...fields.map(({ name }) => name)]),
];

export const stepChange = z.strictObject({ version: z.int32(), settings: stepSettingsSchema });
const saving = stepChange.extend({ processId: reference, step: reference, rule: ruleChange.optional() });
export type StepChange = z.input<typeof saving>;

/** Publishes a new version, with the rule too if the page has changed that. Open requests keep the one that they started with. */
export async function saveStepSettings(
  context: Context,
  viewer: Viewer,
  input: StepChange,
): Promise<{ version: number }> {
  const { version, settings, rule, ...target } = parseInput(saving, input);
  const { process, definition, model, step } = await findStep(context, viewer, target);
  requireVersion(definition, version);
  checkLists(settings);

  // A misspelt name would guard or hide nothing. What the file already names must not stand in the way of other changes.
  const fields = new Set([...fieldsOf(model).map(({ name }) => name), ...fieldsInSettings(step.settings)]);
  const stray = fieldsInSettings(settings).find((name) => !fields.has(name));
  if (stray) throw invalid("settings", `no form has a field "${stray}"`);
  for (const said of settings.answers) {
    const fault = !step.settings.answers.some((each) => isDeepStrictEqual(each, said)) && faultOfAnswer(step, said);
    if (fault) throw invalid("settings.answers", fault);
  }
  const before = new Set([...peopleInSettings(step.settings), ...(step.countersign?.rule?.designated ?? [])]);
  const added = peopleInSettings(settings).filter((person) => !before.has(person));
  const named = await peopleNamed(context, process.tenant, parseInput(z.array(reference), added));
  const person = added.find((id) => !named(id).known);
  if (person) throw new Refusal("unknown-person", `There is no active person "${person}".`, { person });

  const source = await context.engine.repository.source(definition.id);
  const ruled = rule ? withRule(context, { model, step, bytes: source.bytes }, rule, settings) : source.bytes;
  const bytes = withStepSettings(ruled, step.id, settings);
  const published = await publishChange(context, viewer, definition.id, { step: step.id, bytes });
  return { version: published.version };
}

function checkLists({ weights, fields, answers, deputies }: StepSettings): void {
  const lists = {
    weights: weights.map(({ person }) => person),
    fields: fields.map(({ name }) => name),
    answers: answers.map(({ name }) => name),
  };
  for (const [list, names] of Object.entries(lists)) {
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated) throw invalid(`settings.${list}`, `"${repeated}" is listed twice`);
  }
  const own = deputies.find(({ person, deputy }) => person === deputy);
  if (own) throw invalid("settings.deputies", `"${own.person}" cannot be their own deputy`);
}
