import { type ProcessModel, userTasksOf } from "./graph.ts";
import type { Read } from "./reads.ts";

export const chosenFieldOf = ({ id }: { id: string }) => `${id}Approvers`;

/** A step whose approvers the requester chooses asks for them on the start form. */
export function askForChosenApprovers(model: ProcessModel): void {
  const form = model.start?.form ?? [];
  const asked = new Set(form.map(({ name }) => name));
  for (const step of userTasksOf(model)) {
    const name = chosenFieldOf(step);
    if (step.countersign?.approvers?.some(({ kind }) => kind === "chosen") && !asked.has(name)) {
      form.push({ name, label: step.name ?? step.id, type: "people", required: true, editable: true });
    }
  }
}

/** The fields that steps take their approvers from. One that the file uses as an assignee stays one person. */
export function approverReads(model: ProcessModel): Read[] {
  const steps = userTasksOf(model);
  const assignees = new Set(steps.map(({ assignee }) => assignee?.syntax.kind === "name" && assignee.syntax.name));
  return steps.flatMap((node) =>
    (node.countersign?.approvers ?? []).flatMap((source): Read | [] =>
      source.kind === "field"
        ? { name: source.id, path: [], use: assignees.has(source.id) ? "person" : "people", node }
        : [],
    ),
  );
}
