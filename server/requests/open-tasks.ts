import { actingIn } from "../../engine/commands/actor.ts";
import { isCandidate } from "../../engine/commands/holding.ts";
import type { Standing } from "../../engine/countersign/policy.ts";
import { viewOf } from "../../engine/countersign/seats.ts";
import { withVote } from "../../engine/countersign/tally.ts";
import type { Field } from "../../engine/forms/field.ts";
import { isComputed, sourcesOf } from "../../engine/forms/formulas.ts";
import { isRefusal } from "../../engine/refusal.ts";
import type { Task } from "../../engine/runtime/records.ts";
import { Scope } from "../../engine/runtime/scope.ts";
import { type Json, portable } from "../../engine/variables/json.ts";
import { actorOf, isAdmin, type Viewer } from "../access.ts";
import type { Named } from "../directory/names.ts";
import { isFile } from "./files.ts";
import type { Inspection } from "./inspection.ts";
import { peopleIn } from "./shown.ts";

/** An open task, with what this viewer can do about it. The engine checks again when they do it. */
export interface OpenTask {
  id: string;
  name: string;
  documentation?: string;
  isApproval: boolean;
  assignee: Named | null;
  candidates: Named[];
  needsOwner: boolean;
  dueAt: Date | null;
  may: { decide: boolean; claim: boolean; release: boolean; reassign: boolean; override: boolean };
  /** What each vote would do to the step, as the votes stand. */
  consequence?: Record<"approved" | "rejected", Standing["verdict"]>;
  /** What deciding asks for, with the present values, and those that its conditions read. */
  form: { fields: Field[]; values: Record<string, Json>; people: Named[] };
}

const mostListed = 200;
const nothing = { decide: false, claim: false, release: false, reassign: false, override: false };

export function openTasksOf(viewer: Viewer, inspection: Inspection): OpenTask[] {
  const { run, tasks, seats, instance, allowOverride, unowned, person, group } = inspection;
  const seatedIn = new Set(seats.filter(({ holder }) => holder === viewer.id).map(({ roundId }) => roundId));
  const open = tasks
    .filter(({ state }) => state === "open")
    .map((task) => {
      const isRecused = task.isApproval && instance.recused === viewer.id;
      const holds = task.assignee === viewer.id;
      const claim =
        task.assignee === null &&
        isCandidate(task, actingIn(instance.tenant, actorOf(viewer))) &&
        !isRecused &&
        !seatedIn.has(task.roundId ?? "");
      const may = {
        decide: holds || claim,
        claim,
        release: holds && task.candidateUsers.length + task.candidateGroups.length > 0,
        reassign: isAdmin(viewer),
        override: isAdmin(viewer) && allowOverride && !holds && !claim && !isRecused,
      };
      return { task, may: instance.suspended ? nothing : may };
    });
  const matters = ({ task, may }: (typeof open)[number], index: number) =>
    index < mostListed || may.decide || unowned.has(task.id);

  return open
    .filter(matters)
    .slice(0, 2 * mostListed)
    .map(({ task, may }) => {
      const step = run.stepOf(task);
      const scope = new Scope(run, run.tokens.get(task.tokenId));
      // No input can hold an integration's file, and a field that is left out keeps its value.
      const isAsked = (field: Field) =>
        (field.editable || isComputed(field)) &&
        !step.hidden.has(field.name) &&
        !isFile(scope.get(field.name)?.declared);
      const fields = may.decide || may.override ? step.form.filter(isAsked) : [];
      const present = fields.map((field) => ({
        field,
        value: field.isAnswer ? null : (scope.get(field.name)?.value ?? null),
      }));
      const sources = fields
        .flatMap(sourcesOf)
        .filter((name) => !step.hidden.has(name))
        .map((name) => [name, portable(scope.get(name)?.value ?? null)]);
      return {
        id: task.id,
        name: task.name,
        documentation: step.documentation,
        isApproval: task.isApproval,
        assignee: task.assignee === null ? null : person(task.assignee),
        candidates: [...task.candidateGroups.map(group), ...task.candidateUsers.map(person)],
        needsOwner: unowned.has(task.id),
        dueAt: task.dueAt,
        may,
        consequence: may.decide || may.override ? consequenceOf(inspection, task) : undefined,
        form: {
          fields,
          values: Object.fromEntries([...sources, ...present.map(({ field, value }) => [field.name, portable(value)])]),
          people: present.flatMap(({ field, value }) => peopleIn(field, value)).map(person),
        },
      };
    });
}

function consequenceOf({ run, rounds, seats }: Inspection, task: Task): OpenTask["consequence"] {
  const rule = run.stepOf(task).countersign?.rule;
  const round = rounds.find(({ id }) => id === task.roundId);
  const seat = seats.find(({ id }) => id === task.seatId);
  if (!rule || !round || !seat) return undefined;
  const others = rule.policy.needsSeats ? seats.filter(({ roundId }) => roundId === round.id) : [];
  const after = (vote: "approved" | "rejected") => {
    const views = others.map((each) => viewOf(each === seat ? { ...seat, state: vote } : each));
    return rule.decide(withVote(round.tally, vote, seat), views).verdict;
  };
  try {
    return { approved: after("approved"), rejected: after("rejected") };
  } catch (error) {
    // A plugin's fault is reported when someone votes. It must not hide the request.
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
