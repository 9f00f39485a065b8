import type { Task } from "../../../engine/host.ts";
import type { Inspection } from "./inspection.ts";

/** What became of a vote after it was cast. */
export type Fate = "taken-back" | "superseded" | "changed-since";

/** Answers for a task and the number of the event that decided it. */
export function fatesOf({
  instance,
  events,
  rounds,
}: Pick<Inspection, "instance" | "events" | "rounds">): (task: Task, sequence: number) => Fate | undefined {
  const returnedAt = events.findLast(({ type }) => type === "request-returned")?.sequence ?? 0;
  const parents = new Map(
    events.flatMap((event) => (event.type === "element-entered" ? [[event.token, event.parent]] : [])),
  );
  const changedAt = new Map(
    events.flatMap((event) => (event.type === "changed-after-approval" ? [[event.element, event.sequence]] : [])),
  );
  const outdated = new Set(rounds.filter(({ state }) => state === "outdated").map(({ id }) => id));
  // A plain multi-instance step keeps its verdict on the token above its tasks' own.
  const stands = ({ step, tokenId }: Task) =>
    instance.standingVisits.some(
      (each) => each.step === step && (each.token === tokenId || each.token === parents.get(tokenId)),
    );
  return (task, sequence) => {
    if (!task.isApproval) return undefined;
    if (task.state === "taken-back") return "taken-back";
    if (outdated.has(task.roundId ?? "") || (sequence < returnedAt && !stands(task))) return "superseded";
    return task.state === "approved" && sequence < (changedAt.get(task.step) ?? 0) ? "changed-since" : undefined;
  };
}
