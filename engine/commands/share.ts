import { checkMayCopy } from "../approvals/rights.ts";
import { Refusal } from "../base/refusal.ts";
import type { Run } from "../runtime/run.ts";

// Bringing others into a request, running or ended. The caller has checked that the actor can see it.

function admit(run: Run, people: string[]): void {
  if (people.length) checkMayCopy(run);
  run.ledger.admit("person", ...people);
}

export function copy(run: Run, people: string[], comment?: string): void {
  if (!people.length) throw new Refusal("invalid-input", "Name at least one person to copy.");
  admit(run, people);
  run.ledger.admit("copied", ...people);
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
