import { mostDetails, storableText } from "../jobs/failure.ts";
import { Refusal } from "../refusal.ts";
import { type Thrown, throwError } from "../runtime/errors.ts";
import { planLeave, settle } from "../runtime/lifecycle.ts";
import type { ExternalTask } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { type Submitted, submit } from "../runtime/submit.ts";
import { later } from "../time/clock.ts";
import { checkActive } from "./suspend.ts";

export interface Results {
  workerId: string;
  values?: Submitted;
  localValues?: Submitted;
}

export interface Failure extends Results {
  error?: string | null;
  errorDetails?: string | null;
  /** The worker counts them down, not the engine. */
  retries: number;
  retryAfterMs: number;
}

/** Camunda's length, which its clients' tests expect. */
const mostMessage = 666;

/** A lock that has run out still counts until another worker takes the task, so finished work is not thrown away. */
function checkHolder(run: Run, task: ExternalTask, workerId: string): void {
  if (task.workerId !== workerId) {
    const holder = task.workerId === null ? "no worker" : `the worker "${task.workerId}"`;
    throw new Refusal("lock-not-held", `The external task ${task.id} is locked by ${holder}, not by "${workerId}".`);
  }
  checkActive(run);
}

function takeResults(run: Run, task: ExternalTask, { workerId, values = new Map(), localValues = new Map() }: Results) {
  checkHolder(run, task, workerId);
  const token = run.tokens.get(task.tokenId);
  const scope = new Scope(run, token);
  submit(scope, values);
  submit(scope, localValues, { local: true });
  return token;
}

export async function complete(run: Run, task: ExternalTask, results: Results): Promise<void> {
  planLeave(run, takeResults(run, task, results));
  await settle(run);
}

export async function fail(run: Run, task: ExternalTask, failure: Failure): Promise<void> {
  const { error, errorDetails, retries, retryAfterMs } = failure;
  const { now } = run.ports;
  takeResults(run, task, failure);
  if (retries === 0 && task.retries !== 0)
    run.record({ type: "incident-opened", element: task.elementId, work: task.id });
  run.ledger.externalTasks.update(task, {
    retries,
    lockedUntil: later(now, retryAfterMs),
    error: error ? storableText(error, mostMessage) : null,
    errorDetails: errorDetails ? storableText(errorDetails, mostDetails) : task.errorDetails,
    failedAt: now,
  });
  await settle(run);
}

export async function throwBpmnError(
  run: Run,
  task: ExternalTask,
  { workerId, ...thrown }: Thrown & { workerId: string },
) {
  checkHolder(run, task, workerId);
  await throwError(run, run.tokens.get(task.tokenId), thrown);
  await settle(run);
}

export interface Locking {
  workerId: string;
  lockMs: number;
}

const isLocked = ({ ports }: Run, { lockedUntil }: ExternalTask) => lockedUntil !== null && lockedUntil > ports.now;

export async function extendLock(run: Run, task: ExternalTask, locking: Locking): Promise<void> {
  checkHolder(run, task, locking.workerId);
  if (!isLocked(run, task)) throw new Refusal("lock-not-held", `The lock on the external task ${task.id} has run out.`);
  await lock(run, task, locking);
}

export async function lock(run: Run, task: ExternalTask, { workerId, lockMs }: Locking): Promise<void> {
  if (isLocked(run, task)) checkHolder(run, task, workerId);
  checkActive(run);
  run.ledger.externalTasks.update(task, { workerId, lockedUntil: later(run.ports.now, lockMs) });
}

export async function unlock(run: Run, task: ExternalTask): Promise<void> {
  run.ledger.externalTasks.update(task, { workerId: null, lockedUntil: null });
}

/** Retries above 0 end an incident. */
export async function change(
  run: Run,
  task: ExternalTask,
  { retries, priority }: { retries?: number; priority?: string },
) {
  if (priority !== undefined) run.ledger.externalTasks.update(task, { priority });
  if (retries === undefined) return;
  run.ledger.externalTasks.update(task, {
    retries,
    failedAt: retries ? task.failedAt : (task.failedAt ?? run.ports.now),
  });
  run.record({ type: "retries-set", element: task.elementId, work: task.id, retries });
}
