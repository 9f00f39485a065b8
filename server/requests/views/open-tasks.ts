import { type Json, portable } from "../../../engine/base/json.ts";
import type { Named, Namer } from "../../../engine/base/named.ts";
import type { TypedValue } from "../../../engine/base/value.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { isComputed, sourcesOf } from "../../../engine/forms/formulas.ts";
import { isPending, standsIn, type Task, type TaskOffers } from "../../../engine/host.ts";
import type { UserTask } from "../../../engine/model/graph.ts";
import type { Standing } from "../../../engine/policies/policy.ts";
import { actorOf, type Viewer } from "../../platform/access.ts";
import type { PageInspection } from "./extent.ts";
import { isFile } from "./integration-files.ts";
import { peopleIn } from "./shown.ts";

/** A task that is open or waits for others to sign, with what this viewer can do about it. */
export interface OpenTask extends Pick<Task, "kind" | "signs" | "step"> {
  isWaiting: boolean;
  hasSeat: boolean;
  id: string;
  name: string;
  documentation?: string;
  isApproval: boolean;
  assignee: Named | null;
  /** Whose it still is, while the assignee only looks at it. */
  delegatedBy: Named | null;
  /** Whom it was meant for, once a stand-in or a rule has taken it over. */
  heldFor: Named | null;
  addedBy: Named | null;
  /** The viewer stands in for its holder, but may not vote in their place. */
  barsStandIn: boolean;
  candidates: Named[];
  needsOwner: boolean;
  dueAt: Date | null;
  may: TaskOffers;
  /** What each vote would do to the step, as the votes stand. */
  consequence?: Record<"approved" | "rejected", Standing["verdict"]>;
  /** The fields of its form that a rejection is not asked for, because it cannot change them. */
  unchangedByRejection: string[];
  /** What deciding asks for, with the present values, and those that its conditions read. */
  form: { fields: Field[]; values: Record<string, Json>; people: Named[] };
}

export async function openTasksOf(viewer: Viewer, inspection: PageInspection): Promise<OpenTask[]> {
  const { request, tasks, instance, extent, variable, unowned, person, group } = inspection;
  const actor = actorOf(viewer, { override: true });
  const named = (id: string | null) => (id === null ? null : person(id));
  const open: { task: Task; may: TaskOffers }[] = [];
  for (const task of tasks.filter((task) => isPending(task) && extent.listed.has(task.id)))
    open.push({ task, may: await request.offersOn(task, actor) });
  return open.map(({ task, may }) => {
    const step = request.stepOf(task);
    const form = formOf(step, task, (name) => variable(name, task), person, Boolean(may.decide || may.override));
    const isAsked = (name: string) => form.fields.some((field) => field.name === name);
    return {
      id: task.id,
      step: task.step,
      name: task.name,
      kind: task.kind,
      signs: task.signs,
      hasSeat: task.seatId !== null,
      isWaiting: task.state === "waiting",
      documentation: task.kind === "subtask" ? (task.description ?? undefined) : step.documentation,
      isApproval: task.isApproval,
      assignee: named(task.assignee),
      delegatedBy: named(task.delegation === "pending" ? task.owner : null),
      heldFor: named(task.heldFor),
      addedBy: named(task.addedBy),
      barsStandIn: task.state === "open" && !instance.suspended && standsIn(task, actor) && !may.standIn,
      candidates: [...task.candidateGroups.map(group), ...task.candidateUsers.map(person)],
      needsOwner: unowned.has(task.id),
      dueAt: task.dueAt,
      may,
      consequence: may.decide || may.override ? request.verdictsAfter(task) : undefined,
      form,
      unchangedByRejection: form.fields.length ? request.unchangedByRejection(task).filter(isAsked) : [],
    };
  });
}

export function formOf(
  step: UserTask,
  task: Task,
  stored: (name: string) => TypedValue | undefined,
  person: Namer,
  mayDecide = true,
): OpenTask["form"] {
  // No input can hold an integration's file, and a field that is left out keeps its value.
  const isAsked = (field: Field) =>
    (field.editable || isComputed(field)) && !step.hidden.has(field.name) && !isFile(stored(field.name)?.declared);
  const fields = mayDecide && !task.parentId ? step.form.filter(isAsked) : [];
  const present = fields.map((field) => ({
    field,
    value: field.isAnswer ? null : (stored(field.name)?.value ?? null),
  }));
  const sources = fields
    .flatMap(sourcesOf)
    .filter((name) => !step.hidden.has(name))
    .map((name) => [name, portable(stored(name)?.value ?? null)]);
  return {
    fields,
    values: Object.fromEntries([...sources, ...present.map(({ field, value }) => [field.name, portable(value)])]),
    people: present.flatMap(({ field, value }) => peopleIn(field, value)).map(person),
  };
}
