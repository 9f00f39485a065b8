// Stopping a request, for good or for a while. The caller has checked who may.
import { cancelChildren } from "../runtime/cancel.ts";
import { checkRunning, type Run } from "../runtime/run.ts";
import { endRequest } from "../runtime/settle.ts";

export async function cancel(
  run: Run,
  comment: string | undefined,
  status: "cancelled" | "withdrawn" = "cancelled",
): Promise<void> {
  checkRunning(run);
  run.instance.suspended = false;
  // Cancelling is the way out of a broken request, so a failing listener must not be able to stop it.
  run.skipsListeners = true;
  await cancelChildren(run, run.tokens.root, "cancelled");
  await endRequest(run, { status }, comment);
}

/** One flag holds all of a request's tasks, jobs and timers, so it can never be half suspended. */
export async function setSuspended(run: Run, suspended: boolean, comment?: string): Promise<void> {
  checkRunning(run);
  if (run.instance.suspended === suspended) return;
  run.instance.suspended = suspended;
  run.record({ type: suspended ? "request-suspended" : "request-resumed", comment });
}
