import type { Actor } from "../approvals/actor.ts";
import { later } from "../base/clock.ts";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { isApproval, type UserTask } from "../model/graph.ts";
import { reachable } from "../model/paths.ts";
import type { Run } from "../runtime/run.ts";
import { cancel } from "./cancel.ts";
import { checkOffered } from "./holding.ts";
import { checkActive, checkRunning } from "./suspend.ts";

// What only a request's own requester can do.

export function openSteps(run: Run): UserTask[] {
  return run.tokens.all().flatMap((token) => {
    const node = token.entered ? run.nodeOf(token) : undefined;
    return node?.type === "userTask" ? node : [];
  });
}

/** Whether its approvers have all spoken, and only their decision is still being carried out. */
export function isDecided(run: Run): boolean {
  const { steps, returned } = run.instance.state;
  if (returned || !steps.some(({ verdict, undone }) => verdict && !undone)) return false;
  const ahead = run.tokens
    .all()
    .flatMap((token) => (token.process ? [] : [...reachable(run.modelOf(token), run.nodeOf(token), () => true)]));
  // A process that is yet to be called may hold approvals too. One that runs has tokens of its own.
  const running = new Set(
    run.tokens.all().flatMap((token) => (token.process ? run.nodeOf(run.tokens.parentOf(token)) : [])),
  );
  return !ahead.some((node) =>
    node.type === "userTask" ? isApproval(node) : node.type === "callActivity" && !running.has(node),
  );
}

function checkRequester(run: Run, actor: Actor, action: "withdraw" | "remind"): void {
  if (actor.id !== run.instance.requester) throw new Refusal("forbidden", "Only the requester can do this.");
  checkRunning(run);
  checkActive(run);
  for (const step of openSteps(run)) checkOffered(step, action);
}

export async function withdraw(run: Run, actor: Actor, comment?: string): Promise<void> {
  checkRequester(run, actor, "withdraw");
  if (isDecided(run))
    throw new Refusal("already-decided", "This request is already decided, so it cannot be withdrawn.");
  await cancel(run, comment, "withdrawn");
}

export function nextReminderAt({ instance: { state } }: Run): Date | undefined {
  return state.remindedAt ? later(new Date(state.remindedAt), limits.remindEveryMs) : undefined;
}

export async function remind(run: Run, actor: Actor, comment?: string): Promise<void> {
  checkRequester(run, actor, "remind");
  const { now } = run.ports;
  const next = nextReminderAt(run);
  if (next && next > now) {
    throw new Refusal("too-soon", `You can send the next reminder at ${next.toISOString()}.`, {
      minutes: Math.ceil((+next - +now) / 60_000),
    });
  }
  const tasks = (await run.ledger.openTasks()).filter(({ state }) => state === "open");
  const people = new Set(tasks.flatMap(({ assignee, candidateUsers }) => assignee ?? candidateUsers));
  const groups = new Set(tasks.flatMap(({ assignee, candidateGroups }) => (assignee ? [] : candidateGroups)));
  people.delete(actor.id);
  if (!people.size && !groups.size) throw new Refusal("not-waiting", "This request is not waiting for anyone else.");
  run.instance.state.remindedAt = now.toISOString();
  run.record({ type: "reminded", people: [...people], groups: [...groups], comment });
}
