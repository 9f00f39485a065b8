import type { Run } from "../runtime/run.ts";
import { checkRunning } from "../runtime/run.ts";

/** One flag holds all of a request's tasks, jobs and timers, so it can never be half suspended. */
export async function setSuspended(run: Run, suspended: boolean, comment?: string): Promise<void> {
  checkRunning(run);
  if (run.instance.suspended === suspended) return;
  run.instance.suspended = suspended;
  run.record({ type: suspended ? "request-suspended" : "request-resumed", comment });
}
