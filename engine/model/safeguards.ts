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
