import { isCandidate } from "../../engine/commands/holding.ts";
import type { Field } from "../../engine/forms/field.ts";
import { Scope } from "../../engine/runtime/scope.ts";
import { type Json, portable } from "../../engine/variables/json.ts";
import { isAdmin, type Viewer } from "../access.ts";
import type { Named } from "../directory/names.ts";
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
  /** What deciding asks for, with the present values. */
  form: { fields: Field[]; values: Record<string, Json>; people: Named[] };
}

const mostListed = 200;

export function openTasksOf(viewer: Viewer, inspection: Inspection): OpenTask[] {
  const { run, tasks, seats, instance, allowOverride, unowned, person, group } = inspection;
  const seatedIn = new Set(seats.filter(({ holder }) => holder === viewer.id).map(({ roundId }) => roundId));
  const open = tasks
    .filter(({ state }) => state === "open")
    .map((task) => {
      const isRecused = task.isApproval && instance.recused === viewer.id;
      const holds = task.assignee === viewer.id;
      const claim =
        task.assignee === null && isCandidate(task, viewer) && !isRecused && !seatedIn.has(task.roundId ?? "");
      const may = {
        decide: holds || claim,
        claim,
        release: holds && task.candidateUsers.length + task.candidateGroups.length > 0,
        reassign: isAdmin(viewer),
        override: isAdmin(viewer) && allowOverride && !holds && !claim && !isRecused,
      };
      return { task, may };
    });
  const matters = ({ task, may }: (typeof open)[number], index: number) =>
    index < mostListed || may.decide || unowned.has(task.id);

  return open
    .filter(matters)
    .slice(0, 2 * mostListed)
    .map(({ task, may }) => {
      const step = run.userTask(task.step);
      const scope = new Scope(run, run.tokens.get(task.tokenId));
      const fields = may.decide || may.override ? step.form.filter(({ editable }) => editable) : [];
      const present = fields.map((field) => ({ field, value: scope.get(field.name)?.value ?? null }));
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
        form: {
          fields,
          values: Object.fromEntries(present.map(({ field, value }) => [field.name, portable(value)])),
          people: present.flatMap(({ field, value }) => peopleIn(field, value)).map(person),
        },
      };
    });
}
