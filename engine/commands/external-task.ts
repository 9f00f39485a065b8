import type { Actor } from "../approvals/actor.ts";
import { checkMayChangeWork } from "../approvals/recusal.ts";
import { later } from "../base/clock.ts";
import { Refusal } from "../base/refusal.ts";
import { storableText } from "../base/value.ts";
import { toText } from "../expressions/operand.ts";
import { implementationOf } from "../model/graph.ts";
import { namesReadIn } from "../model/steering.ts";
import { type Thrown, throwError } from "../runtime/faults.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { mostDetails } from "../runtime/new-job.ts";
import { noteValues } from "../runtime/readings.ts";
import type { ExternalTask } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { checkActive } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { type Submitted, submit } from "../runtime/submit.ts";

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
  // Nothing says what a worker has read. That matters only if the model goes by its answer.
  const steering = namesReadIn(run.modelOf(token));
  if ([...values.keys(), ...localValues.keys()].some((name) => steering?.includes(name) ?? true))
    noteValues(scope, undefined, run.nodeOf(token));
  return token;
}

/** The model can declare that some answers of a worker are BPMN errors. */
function modelledError(scope: Scope, task: ExternalTask): Thrown | undefined {
  const node = scope.run.nodeOf(scope.token);
  const work = implementationOf(node);
  if (work?.kind !== "external" || !work.errors.length) return undefined;
  const externalTask = {
    id: task.id,
    topicName: task.topic,
    workerId: task.workerId,
    activityId: task.elementId,
    retries: task.retries,
    errorMessage: task.error,
    errorDetails: task.errorDetails,
    priority: BigInt(task.priority),
    processInstanceId: task.instanceId,
  };
  const extras = { names: new Map([["externalTask", externalTask]]) };
  const found = work.errors.find(({ condition }) => scope.evaluate(condition, node, extras) === true);
  return found && { code: found.code, message: found.message && scope.read(found.message, node, toText, extras) };
}

export async function complete(run: Run, task: ExternalTask, results: Results): Promise<void> {
  const token = takeResults(run, task, results);
  const thrown = modelledError(new Scope(run, token), task);
  if (thrown) await throwError(run, token, thrown);
  else planLeave(run, token);
}

export async function fail(run: Run, task: ExternalTask, failure: Failure): Promise<void> {
  const { error, errorDetails, retries, retryAfterMs } = failure;
  const { now } = run.ports;
  const token = takeResults(run, task, failure);
  const hadRetries = task.retries !== 0;
  run.ledger.externalTasks.update(task, {
    retries,
    lockedUntil: later(now, retryAfterMs),
    error: error ? storableText(error, mostMessage) : null,
    errorDetails: errorDetails ? storableText(errorDetails, mostDetails) : task.errorDetails,
    failedAt: now,
  });
  const thrown = modelledError(new Scope(run, token), task);
  if (thrown) await throwError(run, token, thrown);
  else if (retries === 0 && hadRetries)
    run.record({ type: "incident-opened", element: task.elementId, work: task.id }, task);
}

export async function throwBpmnError(
  run: Run,
  task: ExternalTask,
  { workerId, ...thrown }: Thrown & { workerId: string },
) {
  checkHolder(run, task, workerId);
  await throwError(run, run.tokens.get(task.tokenId), thrown);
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
  { actor, retries, priority, comment }: { actor?: Actor; retries?: number; priority?: string; comment?: string },
) {
  checkMayChangeWork(run, actor, task, { retries, priority });
  if (priority !== undefined) run.ledger.externalTasks.update(task, { priority });
  if (retries === undefined) return;
  run.ledger.externalTasks.update(task, {
    retries,
    failedAt: retries ? task.failedAt : (task.failedAt ?? run.ports.now),
  });
  run.record({ type: "retries-set", element: task.elementId, work: task.id, retries, comment }, task);
}
