import { Refusal } from "../refusal.ts";
import { cancelChildren } from "../runtime/cancel.ts";
import { endRequest } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";

export async function cancel(run: Run, comment: string | undefined): Promise<void> {
  const { status } = run.instance;
  if (status !== "running")
    throw new Refusal("request-ended", `This request has already ended (${status}).`, { requestStatus: status });
  // Cancelling is the way out of a broken request, so a failing listener must not be able to stop it.
  run.skipsListeners = true;
  await cancelChildren(run, null, "cancelled");
  await endRequest(run, "cancelled", comment);
}
