import { typeOf } from "../../../engine/forms/types/index.ts";
import { answerChoicesAt } from "../../../engine/model/answer-choices.ts";
import { chosenFieldOf } from "../../../engine/model/chosen-approvers.ts";
import { type ProcessModel, userTasksOf } from "../../../engine/model/graph.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { check } from "../publish.ts";
import { fieldsOf } from "../rule-view.ts";
import { findDraft } from "./find.ts";
import { forDesigner } from "./findings.ts";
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

export type DraftCheck = Awaited<ReturnType<typeof checkProcessDraft>>;

export async function checkProcessDraft(context: Context, viewer: Viewer, draftId: string) {
  const draft = await findDraft(context, viewer, draftId);
  const { model, publication, ...file } = await readDraft(context, draft);
  const findings = await forDesigner(context, draft, file.findings);
  const others = draft.process ? file.processes.filter((each) => each.model !== model) : [];
  return {
    ...(await check(context, publication, [{ ...file, findings }])),
    revision: draft.revision,
    name: draft.name,
    latestVersion: draft.process?.latestVersion ?? null,
    fields: model ? fieldChoices(model) : [],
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
