import { later } from "../base/clock.ts";
import { Refusal } from "../base/refusal.ts";
import { label } from "../model/graph.ts";
import { throwFault } from "./faults.ts";
import type { Run } from "./run.ts";
import type { Token } from "./state.ts";
import { addJob, anchorOf, dropWaits } from "./waits.ts";

// The timeout of a flow, a block or a loop as a whole. While tokens move it is looked at before each element, and cuts
// calls short. While they wait it is a timer.

export const nowIn = (run: Run) => run.calls?.clock.now() ?? run.ports.now;

export const elementOf = (run: Run, token: Token) => (token.process ? run.modelOf(token) : run.nodeOf(token));

const timeoutOf = (run: Run, holder: Token) =>
  holder.process ? run.modelOf(holder).flow?.timeoutMs : run.nodeOf(holder).timeoutMs;

const limitOn = ({ waits }: Token) => waits?.find(({ kind }) => kind === "limit");

export function setLimit(run: Run, holder: Token): void {
  const timeoutMs = timeoutOf(run, holder);
  if (!timeoutMs || limitOn(holder)) return;
  const dueAt = later(nowIn(run), timeoutMs);
  const planned = dueAt.toISOString();
  addJob(run, holder, anchorOf(run, holder), { kind: "timer", data: { planned, isLimit: true } }, dueAt);
}

/** The first to run out of those around a token. Of equal ones it is the outermost. */
export function firstLimit(run: Run, token: Token): { holder: Token; at: Date; depth: number } | undefined {
  if (!run.hasTimeLimits) return undefined;
  const limits = run.tokens
    .lineOf(token)
    .reverse()
    .flatMap((holder, depth) => {
      const planned = limitOn(holder)?.name;
      return planned ? { holder, at: new Date(planned), depth } : [];
    });
  return limits.sort((a, b) => a.at.getTime() - b.at.getTime())[0];
}

/** Returns whether the token is gone, because a limit around it has run out. */
export async function runsOutOfTime(run: Run, token: Token): Promise<boolean> {
  const limit = firstLimit(run, token);
  // A replay must take its rehearsal's route, so in a job only components look, and the journal has what they saw.
  if (!limit || limit.at > nowIn(run) || run.calls?.isInJob(run, token)) return false;
  await exceed(run, limit.holder);
  return true;
}

export async function exceed(run: Run, holder: Token): Promise<void> {
  dropWaits(run, holder, ({ kind }) => kind === "limit");
  const element = elementOf(run, holder);
  const reason = `it took longer than ${timeoutOf(run, holder)} ms`;
  if (!(await throwFault(run, holder, "error", { code: "timeout", message: reason }))) throw timedOut(element, reason);
}

export function timedOut(element: { id: string; name?: string }, reason: string): Refusal {
  const details = { element: label(element), elementId: element.id, errorCode: "timeout", reason };
  return new Refusal("timed-out", `${details.element} was stopped: ${reason}.`, details);
}
