import { type ProcessModel, type UserTask, userTasksOf } from "../model/graph.ts";

export const chosenFieldOf = ({ id }: UserTask) => `${id}Approvers`;

/** A step whose approvers the requester chooses asks for them on the start form. */
export function askForChosenApprovers(model: ProcessModel): void {
  const form = model.start?.form ?? [];
  for (const step of userTasksOf(model)) {
    const name = chosenFieldOf(step);
    if (
      step.countersign?.approvers?.some(({ kind }) => kind === "chosen") &&
      !form.some((field) => field.name === name)
    ) {
      form.push({ name, label: step.name ?? step.id, type: "people", required: true, editable: true });
    }
  }
}
