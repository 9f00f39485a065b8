import { Refusal } from "./refusal.ts";

/** Also for a request that the caller may not see, so that the two cannot be told apart. */
export function notFound(target: { taskId: string } | { externalTaskId: string } | { requestId: string }): Refusal {
  if ("taskId" in target) return new Refusal("not-found", "There is no such task.");
  if ("externalTaskId" in target) return new Refusal("not-found", "There is no such external task.");
  return new Refusal("not-found", "There is no such request.");
}
