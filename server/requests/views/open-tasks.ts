import { type Json, portable } from "../../../engine/base/json.ts";
import type { Named, Namer } from "../../../engine/base/named.ts";
import { isRefusal } from "../../../engine/base/refusal.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { isComputed, sourcesOf } from "../../../engine/forms/formulas.ts";
import type { Run, Task } from "../../../engine/host.ts";
import { isPending, Scope, standsIn, viewsOf } from "../../../engine/host.ts";
import type { Standing } from "../../../engine/policies/policy.ts";
import { withVote } from "../../../engine/policies/tally.ts";
import { actorOf, type Viewer } from "../../platform/access.ts";
import type { Inspection } from "./inspection.ts";
import { isFile } from "./integration-files.ts";
import { type TaskOffers, taskOffers } from "./offers.ts";
import { peopleIn } from "./shown.ts";

/** A task that is open or waits for others to sign, with what this viewer can do about it. */
export interface OpenTask extends Pick<Task, "kind" | "signs"> {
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
  /** What deciding asks for, with the present values, and those that its conditions read. */
  form: { fields: Field[]; values: Record<string, Json>; people: Named[] };
}

const mostListed = 200;

export async function openTasksOf(viewer: Viewer, inspection: Inspection): Promise<OpenTask[]> {
  const { run, tasks, instance, unowned, person, group } = inspection;
  const named = (id: string | null) => (id === null ? null : person(id));
  const open: { task: Task; may: TaskOffers }[] = [];
  for (const task of tasks.filter(isPending)) open.push({ task, may: await taskOffers(viewer, inspection, task) });
  const matters = ({ task, may }: (typeof open)[number], index: number) =>
    index < mostListed || may.decide || may.resolve || unowned.has(task.id);

  return open
    .filter(matters)
    .slice(0, 2 * mostListed)
    .map(({ task, may }) => {
      const step = run.stepOf(task);
      return {
        id: task.id,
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
        barsStandIn: task.state === "open" && !instance.suspended && standsIn(task, actorOf(viewer)) && !may.standIn,
        candidates: [...task.candidateGroups.map(group), ...task.candidateUsers.map(person)],
        needsOwner: unowned.has(task.id),
        dueAt: task.dueAt,
        may,
        consequence: may.decide || may.override ? consequenceOf(inspection, task) : undefined,
        form: formOf(run, task, person, Boolean(may.decide || may.override)),
      };
    });
}

export function formOf(run: Run, task: Task, person: Namer, mayDecide = true): OpenTask["form"] {
  const step = run.stepOf(task);
  const scope = new Scope(run, run.tokens.get(task.tokenId));
  // No input can hold an integration's file, and a field that is left out keeps its value.
  const isAsked = (field: Field) =>
    (field.editable || isComputed(field)) && !step.hidden.has(field.name) && !isFile(scope.get(field.name)?.declared);
  const fields = mayDecide && !task.parentId ? step.form.filter(isAsked) : [];
  const present = fields.map((field) => ({
    field,
    value: field.isAnswer ? null : (scope.get(field.name)?.value ?? null),
  }));
  const sources = fields
    .flatMap(sourcesOf)
    .filter((name) => !step.hidden.has(name))
    .map((name) => [name, portable(scope.get(name)?.value ?? null)]);
  return {
    fields,
    values: Object.fromEntries([...sources, ...present.map(({ field, value }) => [field.name, portable(value)])]),
    people: present.flatMap(({ field, value }) => peopleIn(field, value)).map(person),
  };
}

function consequenceOf({ run, rounds, seats, tasks }: Inspection, task: Task): OpenTask["consequence"] {
  const own = task.kind === "signer" ? tasks.find(({ id }) => id === task.parentId) : task;
  const rule = run.stepOf(task).countersign?.rule;
  const round = rounds.find(({ id }) => id === task.roundId);
  const seat = seats.find(({ id }) => id === own?.seatId);
  if (!rule || !round || !seat) return undefined;
  const others = rule.policy.needsSeats ? seats.filter(({ roundId }) => roundId === round.id) : [];
  const after = (vote: "approved" | "rejected") => {
    const views = viewsOf(others.map((each) => (each === seat ? { ...seat, state: vote } : each)));
    return rule.decide(withVote(round.tally, vote, seat), views).verdict;
  };
  // A seat is approved only once its holder and all of their added signers have said yes.
  const signs = (each: Task) => each === own || (each.kind === "signer" && each.parentId === own?.id);
  const isLast = !tasks.some((each) => each !== task && signs(each) && isPending(each));
  try {
    return { approved: isLast ? after("approved") : "wait", rejected: after("rejected") };
  } catch (error) {
    // A plugin's fault is reported when someone votes. It must not hide the request.
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
