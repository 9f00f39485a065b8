import { grouped } from "../../base/grouped.ts";
import type { Field, Outcome } from "../../forms/field.ts";
import { isComputed } from "../../forms/formulas.ts";
import { isNamedAfter, isNamedAsAnswer, outcomeBy, outcomeOf } from "../../forms/outcome.ts";
import { typeOf } from "../../forms/types/index.ts";
import { sharedInAnalysis, spendEffort } from "../../model/analysis.ts";
import { asksRequester, isRequesters } from "../../model/answers.ts";
import { approverReads } from "../../model/chosen-approvers.ts";
import { readsVerdict } from "../../model/expressions-of.ts";
import {
  type FlowNode,
  isActivity,
  type ProcessModel,
  type StartEvent,
  type UserTask,
  userTasksOf,
} from "../../model/graph.ts";
import { areInOneLoop, comesFromStart, conditionsAfter, reachable } from "../../model/paths.ts";
import type { Registry } from "../../model/plugins.ts";
import { type Read, readsIn, readsOf } from "../../model/reads.ts";
import { forksAfter, wordedByBranches } from "./branches.ts";
import { demanding, fieldsFor } from "./inferred-field.ts";
import type { Inferred } from "./route-fields.ts";
import { namesSetByModel, readOnlyByScripts, reservedNames } from "./writes.ts";

/**
 * Settles who supplies each variable that the model reads, and completes the forms to match. A declared form stands.
 * A task with none is asked what the conditions after it test for a yes, a no or a given value. Whatever is left, such
 * as an amount held against a threshold, is a fact of the request and goes on the start form. Returns the fields that
 * it has left to the requester.
 */
export function inferForms(model: ProcessModel, registry: Registry): Inferred[] {
  const { start } = model;
  if (!start) return [];
  const tasks = userTasksOf(model);
  const reads = readsOf(model);
  const byName = grouped(reads, ({ name }) => name);
  const usesOf = ({ name }: Field) => byName.get(name) ?? [];
  const reserved = reservedNames(model);
  for (const owner of [start, ...tasks])
    owner.form = owner.form.map((field) => tightened(field, usesOf(field), reserved));

  const automatic = new Set([...namesSetByModel(model, registry), ...reserved]);
  const declared = new Set([start, ...tasks].flatMap(editableNames));
  const asked = new Map(
    tasks.map((task) => [task, questionsFor(model, task, tasks).filter(({ name }) => !automatic.has(name))]),
  );
  const askable = new Map<FlowNode, Set<string>>(
    [...asked].filter(([task]) => !task.countersign).map(([task, questions]) => [task, namesOf(questions)]),
  );
  const facts = new Map<string, boolean>();
  const isAnswer = (field: Field) => {
    const { name } = field;
    if (declared.has(name)) return false;
    if (!facts.has(name)) facts.set(name, isFact(name, model, usesOf(field), askable));
    return !facts.get(name);
  };
  const onStartForm = namesOf(start.form);

  const inferred: Inferred[] = [];
  for (const [task, questions] of asked) {
    // An approver's yes or no is never left to the requester, even where the step's form forgets to ask for it.
    const isYesOrNo = (field: Field) => outcomeOf(field) && !(task.form.length && declared.has(field.name));
    // Beside a declared form, only what no start form could ask for instead.
    const isAsked = (field: Field) => (!task.form.length || start.form.length > 0) && isAnswer(field);
    const forksBy = forksAfter(model, task);
    const answers = questions
      .filter((field) => isYesOrNo(field) || isAsked(field))
      .map((field) => ({ ...wordedByBranches(field, forksBy(field.name)), isAnswer: true }));
    const questioned = namesOf(questions);
    const own = task.form.filter(({ name, editable }) => editable && questioned.has(name));
    const outcomes = outcomesAt(task, [...own, ...answers], onStartForm);
    const routedByVerdict = task.countersign && readsVerdict(conditionsAfter(model, task));
    const resubmits = isResubmission(model, task);
    const [outcome] = outcomes.length === 1 && !routedByVerdict && !resubmits ? outcomes : [];
    task.outcomeField = [...own, ...answers, ...task.form].find(({ name }) => name === outcome?.variable);
    // One question is "again or give up". Among several, nothing tells which that is.
    if (asksRequester(model, task) && !task.countersign && !(resubmits && answers.length + own.length === 1))
      inferred.push(...answers.map((field) => ({ field, at: task })));
    task.outcome = outcome && isOwnAssignee(task, outcome.variable) ? asText(outcome) : outcome;
    // The buttons, or the verdict, give the outcome. A voter sets nothing that the step does not declare.
    const isVote = (field: Field) => field.name === "approved" || (outcomeOf(field) && !byName.has(field.name));
    const isButton = (field: Field) => field.name === task.outcome?.variable || (task.countersign && isVote(field));
    task.form = [...task.form, ...(task.countersign ? [] : answers)].filter((field) => !isButton(field));
  }

  if (start.form.length) return inferred;
  const later = new Set([...automatic, ...tasks.flatMap((task) => [...editableNames(task), task.outcome?.variable])]);
  // The step's answer replaces it before any condition sees it.
  const namesApprover = ({ name, node, use }: Read) =>
    use === "person" && node?.type === "userTask" && node.outcome?.variable === name && !automatic.has(name);
  const ahead = reachable(model, start, (node) => node.type !== "userTask");
  const isBehindStep = (node: FlowNode | undefined) => node && (node.type === "userTask" || !ahead.has(node));
  // An approver's yes or no is never left to the requester, though only a script looks at it.
  const byScripts = readOnlyByScripts(model).filter(
    ({ name, node, use }) => !(isNamedAsAnswer(name) && use !== "number" && isBehindStep(node)),
  );
  const wanted = [...reads, ...approverReads(model), ...byScripts].filter(
    (read) => !later.has(read.name) || namesApprover(read),
  );
  start.form = withStepNames(fieldsFor(wanted), usesOf);
  return [...start.form.map((field) => ({ field, at: start })), ...inferred];
}

const namesOf = (fields: Field[]) => new Set(fields.map(({ name }) => name));

/** The fields that can carry a step's yes or no. `routing` are those that the conditions behind it read. */
function outcomesAt({ form, settings, countersign }: UserTask, routing: Field[], onStartForm: Set<string>): Outcome[] {
  const read = (fields: Field[]) =>
    fields.flatMap((field) => {
      const said = settings.answers.find(({ name }) => name === field.name);
      return (said ? said.yes && outcomeBy(field, said.yes) : outcomeOf(field)) ?? [];
    });
  const next = read(routing);
  // A no in the step's own form is a no, though only a later gateway reads it, or nothing in the model does.
  const own = form.filter(({ name, editable }) => editable && !onStartForm.has(name));
  return next.length || countersign ? next : read(own);
}

/** Among several pickers, names such as `assignee020` do not say which step each is for. */
function withStepNames(form: Field[], usesOf: (field: Field) => Read[]): Field[] {
  const pickers = form.filter((field) => typeOf(field).holdsPeople);
  return form.map((field) => {
    const [step, another] = new Set(usesOf(field).flatMap(({ node }) => (node?.type === "userTask" ? node : [])));
    const isAmbiguous = pickers.length > 1 && typeOf(field).holdsPeople;
    return isAmbiguous && step?.name && !another ? { ...field, label: `${field.label} (${step.name})` } : field;
  });
}

/** Some files keep a step's assignee, and then their answer, in one variable. */
const isOwnAssignee = (node: FlowNode | undefined, name: string) =>
  node?.type === "userTask" && node.assignee?.syntax.kind === "name" && node.assignee.syntax.name === name;

/** Text can still be read as an assignee, so the step then needs an owner and does not fail. */
const asText = ({ variable, approved, rejected }: Outcome): Outcome => ({
  variable,
  approved: String(approved),
  rejected: String(rejected),
});

/** A requester who was sent back says "again" or "give up", whatever the variable is called. That is no approval. */
function isResubmission(model: ProcessModel, task: UserTask): boolean {
  if (!isRequesters(model, task)) return false;
  const nextSteps = reachable(model, task, (node) => node === task || node.type !== "userTask");
  // It leads only back to earlier steps, or to an end.
  const steps = [...nextSteps].filter((node) => node !== task && isActivity(node));
  return (
    steps.length > 0 &&
    steps.every((node) => areInOneLoop(model, node, task) && comesFromStart(model, [node], (each) => each !== task))
  );
}

const editableNames = ({ form }: StartEvent | UserTask) =>
  form.filter((field) => field.editable || isComputed(field)).map(({ name }) => name);

/** What all the reads of one variable ask of its field. */
const demandsOf = sharedInAnalysis((uses: Read[]) => ({
  isNeeded: demanding(uses).length > 0,
  isPerson: uses.length > 0 && uses.every(({ use }) => use === "person"),
  isNumber: uses.some(({ use }) => use === "number"),
}));

function tightened(field: Field, uses: Read[], reserved: Set<string>): Field {
  const { isNeeded, isPerson, isNumber } = demandsOf(uses);
  return {
    ...field,
    // Forms from engines with no directory ask for an assignee as text.
    type: field.type === "text" && !field.options && isPerson ? "person" : field.type,
    ...(typeOf(field).isText && isNumber && { mayBeMoney: true }),
    required: field.required || typeOf(field).isAlwaysRequired || isNeeded,
    editable: field.editable && !reserved.has(field.name),
  };
}

function questionsFor(model: ProcessModel, task: UserTask, tasks: UserTask[]): Field[] {
  const completion = task.countersign ? [] : (task.multiInstance?.completionCondition ?? []);
  const conditions = [completion, conditionsAfter(model, task)].flat();
  const fields = fieldsFor(conditions.flatMap((expression) => readsIn({ expression, role: "condition", node: task })));
  // A listener that counts votes reads the answer that no condition does.
  const heard = task.taskListeners.flatMap((listener) =>
    listener.kind === "expression" && listener.event === "complete" && !task.countersign
      ? readsIn({ expression: listener.expression, role: "other", node: task })
      : [],
  );
  fields.push(
    ...fieldsFor(heard).filter((field) => outcomeOf(field) && !fields.some(({ name }) => name === field.name)),
  );
  // After a join, one condition holds the answers of several steps.
  const isAnothers = (field: Field) => {
    if (!outcomeOf(field) || isNamedAfter(field.name, task.id)) return false;
    spendEffort(3 * tasks.length);
    return tasks.some(({ id }) => isNamedAfter(field.name, id));
  };
  return fields.length > 1 ? fields.filter((field) => !isAnothers(field)) : fields;
}

function isFact(name: string, model: ProcessModel, uses: Read[], asked: Map<FlowNode, Set<string>>): boolean {
  const reads = uses.filter((read) => !(read.use === "person" && isOwnAssignee(read.node, name)));
  if (reads.some(({ use, path }) => path.length || !["boolean", "equals", "presence", "text"].includes(use)))
    return true;
  const doesNotAnswer = (node: FlowNode) => !asked.get(node)?.has(name);
  const readers = reads.flatMap(({ node }) => node ?? []);
  return readers.length < reads.length || comesFromStart(model, readers.filter(doesNotAnswer), doesNotAnswer);
}
