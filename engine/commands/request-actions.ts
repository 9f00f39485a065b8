import type { Actor } from "../approvals/actor.ts";
import { checkMayCopy, checkMayRemind, checkMayWithdraw } from "../approvals/rights.ts";
import { Refusal } from "../base/refusal.ts";
import type { Run } from "../runtime/run.ts";
import { removeSeat } from "./signers.ts";
import { cancel } from "./stop.ts";

/** What people can do with a request as a whole. The caller has checked that the actor can see it. */
export type RequestAction = { comment?: string; mentions?: string[] } & (
  | { action: "withdraw" | "remind" }
  | { action: "copy"; people: string[] }
  | { action: "comment" }
  | { action: "remove-seat"; roundId: string; seatId: string }
);

export async function actOnRequest(run: Run, actor: Actor, call: RequestAction): Promise<void> {
  const { comment } = call;
  await admitStandIn(run, actor);
  if (call.action !== "comment") mention(run, call.mentions);
  switch (call.action) {
    case "withdraw":
      return withdraw(run, actor, comment);
    case "remind":
      return remind(run, actor, comment);
    case "copy":
      return copy(run, call.people, comment);
    case "comment":
      return addComment(run, { comment: comment ?? "", mentions: call.mentions });
    case "remove-seat":
      return removeSeat(run, call.roundId, call.seatId, actor, comment ?? "");
  }
}

async function withdraw(run: Run, actor: Actor, comment?: string): Promise<void> {
  await checkMayWithdraw(run, actor);
  await cancel(run, comment, "withdrawn");
}

async function remind(run: Run, actor: Actor, comment?: string): Promise<void> {
  const awaited = await checkMayRemind(run, actor);
  run.instance.state.remindedAt = run.ports.now.toISOString();
  run.record({ type: "reminded", ...awaited, comment });
}

function admit(run: Run, people: string[]): void {
  if (people.length) checkMayCopy(run);
  run.ledger.admit("person", ...people);
  run.ledger.admit("copied", ...people);
}

/** Otherwise a stand-in who has asked a question could lose the request before the answer comes. */
async function admitStandIn(run: Run, { id, standsInFor = [] }: Actor): Promise<void> {
  const tasks = standsInFor.length ? await run.ledger.openTasks() : [];
  if (tasks.some(({ assignee }) => assignee !== null && standsInFor.includes(assignee))) run.ledger.admit("person", id);
}

/** For the comment of a decision or another action. It must come first, while the steps that may forbid it are open. */
export function mention(run: Run, people: string[] = []): void {
  if (!people.length) return;
  admit(run, people);
  run.record({ type: "request-copied", people: [...new Set(people)], byMention: true });
}

function copy(run: Run, people: string[], comment?: string): void {
  if (!people.length) throw new Refusal("invalid-input", "Name at least one person to copy.");
  admit(run, people);
  run.record({ type: "request-copied", people: [...new Set(people)], comment });
}

export function addComment(
  run: Run,
  { comment, mentions = [], taskId }: { comment: string; mentions?: string[]; taskId?: string },
): void {
  if (!comment.trim()) throw new Refusal("invalid-input", "A comment needs some text.");
  admit(run, mentions);

  run.record({
    type: "commented",
    id: run.ports.newId(),
    task: taskId ?? null,
    mentions: [...new Set(mentions)],
    comment,
  });
}
