import { holderOf, isPending } from "../runtime/ledger.ts";
import type { Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Signer, Token } from "../runtime/state.ts";
import { armDeadline } from "./deadlines.ts";
import { advance } from "./decision.ts";
import { hasPart } from "./one-vote.ts";
import { addExtra, closeExtras, extrasOf, unacted } from "./task-states.ts";

export async function askSigners(run: Run, task: Task, signers: Signer[]): Promise<void> {
  for (const { assignee, signs, addedBy } of signers) {
    const signer = addExtra(run, task, {
      kind: "signer",
      assignee,
      signs,
      addedBy,
      state: signs === "after" ? "waiting" : "open",
    });
    if (task.seatId) run.record({ type: "signer-asked", element: task.step, task: signer.id, seat: task.seatId }, task);
    if (signer.state === "open") await armDeadline(run, signer);
  }
}

/** A change of data must not be a way to be rid of added signers. `seats` are in the order of the next round's. */
export async function keepSigners(run: Run, token: Token, seats: Seat[]): Promise<void> {
  const added = (await extrasOf(run, token)).filter(
    ({ kind, roundId, state }) => kind === "signer" && roundId === token.roundId && state !== "removed",
  );
  const due = seats.flatMap((seat, position) => [
    ...added
      .filter(({ parentId }) => run.ledger.tasks.get(parentId ?? "").seatId === seat.id)
      .map((signer) => ({ assignee: holderOf(signer), signs: signer.signs, addedBy: signer.addedBy, position })),
    ...(token.signersDue ?? [])
      .filter((signer) => signer.position === seat.position)
      .map((signer) => ({ ...signer, position })),
  ]);
  token.signersDue = due.length ? due : undefined;
}

/** `isDeciding` is for the task of the voter who made the change, which cannot wait: their vote then waits instead. */
export async function askKeptSigners(
  run: Run,
  task: Task,
  { position }: Seat,
  { isDeciding = false } = {},
): Promise<void> {
  const token = run.tokens.get(task.tokenId);
  const due = token.signersDue?.filter((signer) => signer.position === position) ?? [];
  if (!due.length) return;
  token.signersDue = token.signersDue?.filter((signer) => !due.includes(signer));
  for (const signer of due) {
    if (signer.assignee === null || !(await hasPart(run, task, signer.assignee))) await askSigners(run, task, [signer]);
  }
  if (!isDeciding) await advance(run, task);
}

/** With no policy there is no round to start again, so those of a task's signers who have said yes are asked again. */
export async function signAgain(run: Run, token: Token, fields: string[]): Promise<void> {
  const { tasks } = run.ledger;
  const all = (await run.ledger.tasksAt(token.id)).filter(({ kind }) => kind !== "subtask");
  const own = all.find(({ kind }) => kind === "step");
  const signed = all.filter(({ state }) => state === "approved");
  if (!own || !signed.length || !all.some(isPending)) return;

  run.record({ type: "round-outdated", element: own.step, fields }, token);
  const signers = all.filter((task) => task !== own && (isPending(task) || signed.includes(task)));
  await closeExtras(run, token, "outdated", ({ kind }) => kind === "signer");
  for (const signer of signed) if (signer !== own) tasks.update(signer, { state: "outdated" });
  if (signed.includes(own)) tasks.update(own, { ...unacted, heldFor: own.heldFor, state: "waiting" });
  await askSigners(
    run,
    own,
    signers.map((signer) => ({ ...signer, assignee: holderOf(signer) })),
  );
  await advance(run, own);
}
