import { Refusal } from "../base/refusal.ts";
import type { Failure } from "../connectors/failure.ts";
import { label } from "../model/graph.ts";
import { throwError, throwFault } from "../runtime/faults.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { elementOf, timedOut } from "../runtime/time-limits.ts";

/** A failure goes to the nearest catch, as an error does. With none it fails the call, in every dialect. */
export async function fail(run: Run, token: Token, failure: Failure): Promise<void> {
  const { code, message, kind } = failure;
  if (kind === "thrown") return throwError(run, token, { code, message });
  if (kind === "fatal" || !(await throwFault(run, token, "error", { code, message })))
    throw refusalOf(elementOf(run, token), failure);
}

export function refusalOf(element: { id: string; name?: string }, { code, message: reason, kind }: Failure): Refusal {
  if (code === "timeout") return timedOut(element, reason);
  const details = { element: label(element), elementId: element.id, errorCode: code, reason };
  if (kind === "permanent") Object.assign(details, { isPermanent: true });
  return new Refusal("component-failed", `${details.element} failed: ${reason}.`, details);
}
