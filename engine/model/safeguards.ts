import { type ProcessModel, userTasksOf } from "./graph.ts";

/** Who may decide a process's requests. These belong to the process, not to a version. */
export interface Safeguards {
  /** The requester has no say in the requests that start from now on. */
  recuseRequester: boolean;
  /** Someone with the override right may decide another person's task, with a reason. */
  allowOverride: boolean;
}

export const defaultSafeguards: Safeguards = { recuseRequester: true, allowOverride: false };

/** For a process that comes from Camunda's clients, which start a request and complete its tasks as one caller. */
export const noSafeguards: Safeguards = { recuseRequester: false, allowOverride: true };

/** Where no person is ever asked, there is no say to keep the requester from. */
const mayAskPeople = ({ nodes }: ProcessModel) =>
  [...nodes.values()].some(({ type }) => type === "userTask" || type === "callActivity");

/**
 * Whether a request recuses its requester: by its process, by the called processes with the keys in `calls`, or by any
 * one step, since whoever can steer the other steps can steer around that one. Its own model comes first.
 */
export function recusesRequester(models: ProcessModel[], by: { process: boolean; calls: string[] }): boolean {
  if (by.process) return models.slice(0, 1).some(mayAskPeople);
  return models.some((model) =>
    userTasksOf(model).some(({ settings }) => settings.whenRequester !== "process" || by.calls.includes(model.id)),
  );
}
