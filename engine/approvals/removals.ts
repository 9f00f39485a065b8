// Whom an admin removes from a step, for a conflict of interest perhaps, has no further part in it by any route. That
// lasts through a restart of its round, and through a return, or any approver could undo it.
import { Refusal } from "../base/refusal.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import { roundAt, roundBegunBy } from "../runtime/step-verdicts.ts";

type AtStep = Pick<Task, "tokenId">;

export function noteRemoval(run: Run, token: Token, person: string): void {
  const { state } = run.instance;
  state.removed = [...(state.removed ?? []), { visit: run.tokens.wholeOf(token).id, person }];
}

export function removedAt(run: Run, { tokenId }: AtStep): string[] {
  const { removed } = run.instance.state;
  const token = removed && run.tokens.find(tokenId);
  if (!token) return [];
  const { id } = run.tokens.wholeOf(token);
  return removed.filter(({ visit }) => visit === id).map(({ person }) => person);
}

export const isRemoved = (run: Run, at: AtStep, person: string | null) =>
  person !== null && removedAt(run, at).includes(person);

export function checkNotRemoved(run: Run, at: AtStep, person: string): void {
  if (!isRemoved(run, at, person)) return;
  throw new Refusal("removed-from-step", `An admin removed ${person} from this step, so they have no part in it.`, {
    person,
  });
}

/** Starts the token's round. If that takes the place of one that a return undid, the same people stay out. */
export function enterRound(run: Run, token: Token): void {
  const roundOf = ({ visit }: { visit: string }) => roundBegunBy(run, { id: visit });
  const undone = run.instance.state.removed?.filter((each) => roundOf(each)?.undone) ?? [];
  roundAt(run, token);
  for (const each of undone) if (!roundOf(each)) each.visit = run.tokens.wholeOf(token).id;
}
