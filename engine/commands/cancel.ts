import { cancelChildren } from "../runtime/cancel.ts";
import type { Run } from "../runtime/run.ts";
import { checkRunning } from "../runtime/run.ts";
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
  await endRequest(run, status, comment);
}
