import { type ProcessModel, type UserTask, userTasksOf } from "../model/graph.ts";

/** The variables that a step's holders may not see. */
export function hiddenAt(_model: ProcessModel, { settings }: UserTask): Set<string> {
  return new Set(settings.fields.filter(({ access }) => access === "hidden").map(({ name }) => name));
}

/** Those that any step hides. */
export const hiddenIn = (model: ProcessModel) => userTasksOf(model).flatMap((step) => [...hiddenAt(model, step)]);
