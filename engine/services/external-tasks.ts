import { setTimeout } from "node:timers/promises";
import type { Actor } from "../approvals/actor.ts";
import { later } from "../base/clock.ts";
import { isRefusal } from "../base/refusal.ts";
import type { TypedValue } from "../base/value.ts";
import * as commands from "../commands/external-task.ts";
import { implementationOf } from "../model/graph.ts";
import type { ExternalTask } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { type LockedTask, lockOffered, type TopicFilter } from "../store/external-tasks.ts";
import type { Dependencies } from "./dependencies.ts";
import { shortestSleepMs } from "./jobs/wakeups.ts";
import { LongPolls } from "./long-polls.ts";
import type { Reader } from "./reader.ts";
import type { Runner } from "./runner.ts";

export interface Fetching {
  workerId: string;
  most: number;
  topics: (TopicFilter & { /** Absent means all. */ variableNames?: string[]; localOnly?: boolean })[];
  byPriority?: boolean;
  newestFirst?: boolean;
  /** How long to wait for work if there is none. */
  waitMs?: number;
  /** The caller has gone. */
  signal?: AbortSignal;
  actor?: Actor;
}

export type Fetched = LockedTask & { variables: Map<string, TypedValue>; properties: Map<string, string> };

type Command<Args> = (run: Run, task: ExternalTask, args: Args) => Promise<void>;

/** What outside workers do. Only the fetch takes no request's lock. */
export function externalTasksOver(dependencies: Dependencies, runner: Runner, reader: Reader) {
  const { sql, clock } = dependencies;
  const polls = new LongPolls(dependencies);
  const onTask =
    <Args>(command: Command<Args>, { allowsRecused = false } = {}) =>
    (call: Args & { id: string; actor?: Actor }) =>
      runner.change({ externalTaskId: call.id }, { actor: call.actor, allowsRecused }, (run) =>
        command(run, run.ledger.externalTasks.get(call.id), call),
      );

  async function fetchAndLock(fetching: Fetching): Promise<Fetched[]> {
    const { workerId, most, topics, byPriority = false, newestFirst = false, waitMs = 0, signal, actor } = fetching;
    if (!most || !topics.length) return [];
    const offer = { topics, tenant: actor?.tenant };
    const deadline = later(clock.now(), waitMs);
    const lock = () => lockOffered(sql, offer, { workerId, most, byPriority, newestFirst, now: clock.now() });
    let locked: LockedTask[] = signal?.aborted ? [] : await lock();
    while (!locked.length && (await polls.turn(offer, { most, deadline, signal }))) {
      try {
        locked = await lock();
        // Another node was quicker, or the task's row is held by someone who has not committed yet.
        if (!locked.length) await setTimeout(shortestSleepMs);
      } finally {
        polls.lookAgain(offer);
      }
    }
    if (signal?.aborted) return giveBack(locked);
    return locked.length ? withVariables(locked, fetching) : [];
  }

  /** Nobody will hear of these, so they should not wait out their locks. */
  async function giveBack(locked: LockedTask[]): Promise<never[]> {
    const unlockOwn: Command<LockedTask> = async (run, task, { workerId }) => {
      if (task.workerId === workerId) await commands.unlock(run, task);
    };
    for (const task of locked)
      await onTask(unlockOwn)(task).catch((error) => (isRefusal(error) ? undefined : Promise.reject(error)));
    return [];
  }

  async function withVariables(locked: LockedTask[], { topics }: Fetching): Promise<Fetched[]> {
    const runs = await reader.live([...new Set(locked.map(({ rootId }) => rootId))]);
    return locked.flatMap((task) => {
      const run = runs.get(task.rootId);
      const token = run?.tokens.find(task.tokenId);
      // It was cancelled in the moment since it was locked.
      if (!run || !token) return [];
      const { variableNames, localOnly } = topics[task.filter] ?? {};
      const visible = [...new Scope(run, token).all({ local: localOnly })];
      const work = implementationOf(run.nodeOf(token));
      return {
        ...task,
        variables: new Map(visible.filter(([name]) => variableNames?.includes(name) ?? true)),
        properties: work?.kind === "external" ? work.properties : new Map(),
      };
    });
  }

  return {
    fetchAndLock,
    complete: onTask(commands.complete),
    fail: onTask(commands.fail),
    throwBpmnError: onTask(commands.throwBpmnError),
    extendLock: onTask(commands.extendLock),
    lock: onTask(commands.lock),
    unlock: onTask<object>(commands.unlock),
    change: onTask(commands.change, { allowsRecused: true }),
  };
}
