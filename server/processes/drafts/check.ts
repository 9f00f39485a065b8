import type { Placed } from "../../../authoring/references/walk.ts";
import { grouped } from "../../../engine/base/grouped.ts";
import { demanding } from "../../../engine/compile/infer/inferred-field.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import { answerChoicesAt } from "../../../engine/model/answer-choices.ts";
import { chosenFieldOf } from "../../../engine/model/chosen-approvers.ts";
import { type ProcessModel, userTasksOf } from "../../../engine/model/graph.ts";
import { readsOf } from "../../../engine/model/reads.ts";
import { textsIn } from "../../../engine/model/texts.ts";
import type { XmlElement } from "../../../engine/xml/document.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { inLanguage } from "../../platform/language.ts";
import { check } from "../publish.ts";
import { fieldsOf } from "../rule-view.ts";
import { findDraft } from "./find.ts";
import { forDesigner, walked } from "./findings.ts";
import { readDraft } from "./read.ts";
import { subjectsOf } from "./subjects.ts";

/** The model's fields, declared or inferred. `step` is the one that asks for a field, unless the start form does. */
function fieldChoices(model: ProcessModel) {
  const steps = userTasksOf(model);
  const chosen = steps.map(chosenFieldOf);
  return fieldsOf(model).map((field) => {
    const { name, label, type, editable } = field;
    const step = steps.find(({ form }) => form.includes(field))?.id;
    const holdsPeople = Boolean(typeOf({ type }).holdsPeople) && !chosen.includes(name);
    return { name, label, step, holdsPeople, mayEdit: editable && !step };
  });
}

/** The declared fields that the engine requires whatever their form says, and the elements that read them. */
function demandsOn(model: ProcessModel, declared: Placed[]) {
  const reads = grouped(readsOf(model), ({ name }) => name);
  const editable = new Set(fieldsOf(model).flatMap(({ name, editable }) => (editable ? name : [])));
  return declared.flatMap(({ path: [name = ""], within }) => {
    const demands = demanding(reads.get(name) ?? []);
    if (!within || !demands.length) return [];
    const isOptional = !within.isRequired && editable.has(name);
    return { name, label: within.label, isOptional, by: [...new Set(demands.flatMap(({ node }) => node?.id ?? []))] };
  });
}

/** The labels that the engine has made for fields which the file does not declare. They can be translated too. */
function inferredLabels(model: ProcessModel, process: XmlElement): string[] {
  const spelt = new Set(textsIn(process).map(({ text }) => text));
  const labels = fieldsOf(model).flatMap(({ label, options = [] }) => [
    label,
    ...options.map((option) => option.label),
  ]);
  return [...new Set(labels)].filter((label) => !spelt.has(label));
}

export type DraftCheck = Awaited<ReturnType<typeof checkProcessDraft>>;

export async function checkProcessDraft(context: Context, viewer: Viewer, draftId: string) {
  const draft = await findDraft(context, viewer, draftId);
  const { model, publication, ...file } = await readDraft(context, draft);
  const written = walked(draft, model);
  const findings = await forDesigner(context, viewer, draft, written, file.findings);
  const checked = await check(inLanguage(context, viewer.language), publication, [{ ...file, findings }]);
  const unmanned = new Set(findings.flatMap(({ subject, elementId }) => (subject === "nobody" ? elementId : [])));
  const declared = written.references.filter(({ role, path }) => role === "declares" && path.length === 1);
  const others = draft.process ? file.processes.filter((each) => each.model !== model) : [];
  return {
    unbound: checked.unbound,
    findings: checked.findings.filter(({ rule, elementId }) => rule !== "nobody-asked" || !unmanned.has(elementId)),
    demands: model ? demandsOn(model, declared) : [],
    /** The variables that forms declare, and whether it is the start form that does. */
    declared: declared.map(({ path: [name = ""], at }) => ({ name, isAtStart: at.name === "startEvent" })),
    revision: draft.revision,
    name: draft.name,
    latestVersion: draft.process?.latestVersion ?? null,
    fields: model ? fieldChoices(model) : [],
    inferredLabels: model && written.process ? inferredLabels(model, written.process) : [],
    subjects: model ? subjectsOf(model) : [],
    /** That of its timers. */
    timeZone: context.settings.timeZone,
    answers: model
      ? userTasksOf(model).flatMap((step) =>
          answerChoicesAt(model, step).map((choice) => ({ ...choice, step: step.id })),
        )
      : [],
    /** The steps that have a policy, by whatever means. */
    countedSteps: (model ? userTasksOf(model) : []).flatMap(({ id, countersign }) =>
      countersign
        ? { step: id, policy: countersign.policy, settings: { people: countersign.rule?.designated ?? [] } }
        : [],
    ),
    /** The file's other processes, which this draft does not publish. */
    leftOut: others.filter(({ model }) => model.executable).map(({ model }) => model.name ?? model.id),
  };
}
