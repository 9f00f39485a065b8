// What a page offers someone. Nothing is decided here: each answer is whether a check in `rights.ts` lets them pass.

import { isRefusal } from "../base/refusal.ts";
import { translator } from "../model/translated.ts";
import type { Standing } from "../policies/policy.ts";
import { withVote } from "../policies/tally.ts";
import { isPending } from "../runtime/ledger.ts";
import type { Task } from "../runtime/records.ts";
import { checkRunning, type Run } from "../runtime/run.ts";
import type { Actor } from "./actor.ts";
import { isRecusedAdmin } from "./recusal.ts";
import { returnTargets } from "./returns.ts";
import type { Capacity, SignerPosition } from "./rights.ts";
import {
  checkMayAdd,
  checkMayAskForHelp,
  checkMayClaim,
  checkMayCopy,
  checkMayDecide,
  checkMayRelease,
  checkMayRemind,
  checkMayRemoveSigner,
  checkMayResolve,
  checkMayReturn,
  checkMayTakeBack,
  checkMayTransfer,
  checkMayWithdraw,
  ifAllowed,
  isAllowed,
  signerPositions,
} from "./rights.ts";
import { viewsOf } from "./seats.ts";

export type TaskOffers = Awaited<ReturnType<typeof taskOffers>>;

const asOwn: (Capacity | undefined)[] = ["holder", "candidate", "stand-in"];

/** The run must have loaded the rows that the checks ask about. `store/excerpt.ts` lists them. */
export async function taskOffers(run: Run, task: Task, actor: Actor) {
  const capacityFor = async (check: () => Promise<Capacity>) => (await ifAllowed(check))?.answer;
  const deciding = await capacityFor(() => checkMayDecide(run, task, actor));
  // An admin who holds a task is offered both ways to move it, and each is the call that it is for anyone else.
  const asMember = { ...actor, administers: false };
  const resolve = await isAllowed(() => checkMayResolve(run, task, asMember));
  const add: SignerPosition[] = [];
  for (const position of signerPositions)
    if (await isAllowed(() => checkMayAdd(run, task, actor, position))) add.push(position);
  return {
    decide: asOwn.includes(deciding) || deciding === "integration",
    claim: (await capacityFor(() => checkMayClaim(run, task, actor))) === "candidate",
    standIn: deciding === "stand-in",
    override: deciding === "override",
    release: await isAllowed(() => checkMayRelease(run, task, actor)),
    transfer: await isAllowed(() => checkMayTransfer(run, task, asMember)),
    reassign: (await capacityFor(() => checkMayTransfer(run, task, actor))) === "admin",
    delegate: await isAllowed(() => checkMayAskForHelp(run, task, actor, "delegate")),
    subtask: await isAllowed(() => checkMayAskForHelp(run, task, actor, "subtask")),
    /** Its delegate gives it back, or its holder calls it back. */
    resolve,
    callBack: resolve && task.assignee !== actor.id,
    /** An admin ends someone else's delegation. */
    giveBack: !resolve && (await isAllowed(() => checkMayResolve(run, task, actor))),
    remove: await isAllowed(() => checkMayRemoveSigner(run, task, actor)),
    add,
    returnTo: (await isAllowed(() => checkMayReturn(run, task, actor))) ? returnChoices(run, task) : [],
  };
}

/** The requester has no step's name. */
function returnChoices(run: Run, task: Task): { id: string; step: string | null }[] {
  const { toRequester, steps } = returnTargets(run, task);
  return [
    ...(toRequester ? [{ id: "requester", step: null }] : []),
    ...[...new Set(steps.map(({ step }) => step))].map(({ id, name }) => ({ id, step: name ?? id })),
  ];
}

export async function requestOffers(run: Run, actor: Actor) {
  const takeBack: { id: string; name: string }[] = [];
  for (const task of run.ledger.tasks.where(
    (each) => each.closedAt !== null && (each.actor ?? each.assignee) === actor.id,
  ))
    if (await isAllowed(() => checkMayTakeBack(run, task, actor)))
      takeBack.push({ id: task.id, name: translator(run.modelWith(task.definitionId), run.model.language)(task.name) });
  const isRunning = await isAllowed(() => checkRunning(run));
  const isRecused = isRecusedAdmin(run, actor);
  const reminding = await checkMayRemind(run, actor).then(
    () => undefined,
    (error) => (isRefusal(error) ? error : Promise.reject(error)),
  );
  return {
    withdraw: await isAllowed(() => checkMayWithdraw(run, actor)),
    remind: !reminding,
    /** Set while only the last reminder stands in the way. */
    remindsInMinutes: reminding?.code === "too-soon" ? Number(reminding.details.minutes) : undefined,
    copy: await isAllowed(() => checkMayCopy(run)),
    takeBack,
    /** Cancel, suspend, resume and correct. */
    manage: Boolean(actor.administers) && isRunning && !isRecused,
    retry: Boolean(actor.administers) && isRunning,
    /** They would manage it if it were not their own. */
    isRecusedAdmin: isRunning && isRecused,
  };
}

/** What each vote on a task would do to its step, as the votes stand. */
export function verdictsAfter(run: Run, task: Task): Record<"approved" | "rejected", Standing["verdict"]> | undefined {
  const { tasks, rounds, seats } = run.ledger;
  const own = task.kind === "signer" ? tasks.get(task.parentId ?? "") : task;
  const rule = run.stepOf(task).countersign?.rule;
  if (!rule || !task.roundId || !own.seatId) return undefined;
  const round = rounds.get(task.roundId);
  const seat = seats.get(own.seatId);
  const others = rule.policy.needsSeats ? seats.where(({ roundId }) => roundId === round.id) : [];
  const after = (vote: "approved" | "rejected") => {
    const views = viewsOf(others.map((each) => (each === seat ? { ...seat, state: vote } : each)));
    return rule.decide(withVote(round.tally, vote, seat), views).verdict;
  };
  // A seat is approved only once its holder and all of their added signers have said yes.
  const signs = (each: Task) => each.id === own.id || (each.kind === "signer" && each.parentId === own.id);
  const isLast = !tasks.where((each) => each.id !== task.id && signs(each) && isPending(each)).length;
  try {
    return { approved: isLast ? after("approved") : "wait", rejected: after("rejected") };
  } catch (error) {
    // A plugin's fault is reported when someone votes. It must not hide the request.
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
