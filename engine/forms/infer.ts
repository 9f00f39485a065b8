import { readsVerdict } from "../model/expressions-of.ts";
import { type FlowNode, type ProcessModel, type StartEvent, type UserTask, userTasksOf } from "../model/graph.ts";
import { conditionsAfter, reachable } from "../model/paths.ts";
import type { Registry } from "../plugins.ts";
import type { Field } from "./field.ts";
import { fieldsFor, needsValue } from "./inferred-field.ts";
import { isNamedAfter, outcomeOf } from "./outcome.ts";
import { type Read, readsIn, readsOf } from "./reads.ts";
import { namesSetByModel, reservedNames } from "./writes.ts";

/**
 * Settles who supplies each variable that the model reads, and completes the forms to match. A declared form stands.
 * A task with none is asked what the conditions after it test for a yes, a no or a given value. Whatever is left, such
 * as an amount held against a threshold, is a fact of the request and goes on the start form.
 */
export function inferForms(model: ProcessModel, registry: Registry): void {
  const { start } = model;
  if (!start) return;
  const tasks = userTasksOf(model);
  const reads = readsOf(model);
  const reserved = reservedNames(model);
  for (const owner of [start, ...tasks]) owner.form = owner.form.map((field) => tightened(field, reads, reserved));

  const automatic = new Set([...namesSetByModel(model, registry), ...reserved]);
  const declared = new Set([start, ...tasks].flatMap(editableNames));
  const asked = new Map(
    tasks.map((task) => [task, questionsFor(model, task, tasks).filter(({ name }) => !automatic.has(name))]),
  );
  const formless = new Map<FlowNode, Field[]>([...asked].filter(([task]) => !task.countersign && !task.form.length));
  const isAnswer = (field: Field) =>
    outcomeOf(field) !== undefined || !(declared.has(field.name) || isFact(field.name, model, start, reads, formless));

  for (const [task, questions] of asked) {
    // An approver's yes or no is never left to the requester, even where the step's form forgets to ask for it.
    const answers = questions.filter(
      task.form.length ? (field) => outcomeOf(field) && !declared.has(field.name) : isAnswer,
    );
    const own = task.form.filter(
      ({ name, editable }) => editable && questions.some((question) => question.name === name),
    );
    const outcomes = [...own, ...answers].flatMap((field) => outcomeOf(field) ?? []);
    const routedByVerdict = task.countersign && readsVerdict(conditionsAfter(model, task));
    task.outcome = outcomes.length === 1 && !routedByVerdict ? outcomes[0] : undefined;
    // The buttons, or the verdict, give the outcome. A voter sets nothing that the step does not declare.
    const isButton = ({ name }: Field) => name === task.outcome?.variable || (task.countersign && name === "approved");
    task.form = [...task.form, ...(task.countersign ? [] : answers)].filter((field) => !isButton(field));
  }

  if (start.form.length) return;
  const later = new Set([...automatic, ...tasks.flatMap((task) => [...editableNames(task), task.outcome?.variable])]);
  start.form = fieldsFor(reads.filter(({ name }) => !later.has(name)));
}

const editableNames = ({ form }: StartEvent | UserTask) =>
  form.filter(({ editable }) => editable).map(({ name }) => name);

function tightened(field: Field, reads: Read[], reserved: Set<string>): Field {
  const required =
    field.required || field.type === "people" || needsValue(reads.filter(({ name }) => name === field.name));
  return { ...field, required, editable: field.editable && !reserved.has(field.name) };
}

function questionsFor(model: ProcessModel, task: UserTask, tasks: UserTask[]): Field[] {
  const completion = task.countersign ? [] : (task.multiInstance?.completionCondition ?? []);
  const conditions = [completion, conditionsAfter(model, task)].flat();
  const fields = fieldsFor(conditions.flatMap((expression) => readsIn({ expression, role: "condition", node: task })));
  // After a join, one condition holds the answers of several steps.
  const isAnothers = (field: Field) =>
    outcomeOf(field) && !isNamedAfter(field.name, task.id) && tasks.some(({ id }) => isNamedAfter(field.name, id));
  return fields.length > 1 ? fields.filter((field) => !isAnothers(field)) : fields;
}

function isFact(
  name: string,
  model: ProcessModel,
  start: StartEvent,
  allReads: Read[],
  asked: Map<FlowNode, Field[]>,
): boolean {
  const reads = allReads.filter((read) => read.name === name);
  if (reads.some(({ use, path }) => path.length || !["boolean", "equals", "presence", "text"].includes(use)))
    return true;
  const answers = (node: FlowNode) => asked.get(node)?.some((field) => field.name === name);
  const beforeAnyAnswer = reachable(model, start, (node) => !answers(node));
  return reads.some(({ node }) => !node || (beforeAnyAnswer.has(node) && !answers(node)));
}
