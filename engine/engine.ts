import type { Sql } from "postgres";
import { type Actor, actingIn } from "./commands/actor.ts";
import { cancel } from "./commands/cancel.ts";
import { type Deciding, decide } from "./commands/decide.ts";
import { claim, release, transfer } from "./commands/holding.ts";
import { start, type Values } from "./commands/start.ts";
import { type Plugin, Registry } from "./plugins.ts";
import { type Deployed, type Deploying, Repository } from "./repository.ts";
import { type Request, requestOf, type TaskResult, taskResultOf } from "./request.ts";
import { type Call, type Directory, Runner } from "./runner.ts";
import type { HistoryEvent } from "./runtime/events.ts";
import type { Task } from "./runtime/records.ts";
import type { Run } from "./runtime/run.ts";

export interface EngineOptions {
  /** A postgres.js pool on a migrated database. */
  sql: Sql;
  plugins?: Plugin[];
  /** Needed only by models that name a group or the manager as approvers. */
  directory?: Directory;
  now?(): Date;
  /** Called after each commit that changed a request. It must not throw. */
  onCommit?(requestId: string): void;
}

type TaskCall = Call<TaskResult> & { taskId: string; actor: Actor };
type TaskCommand = (run: Run, task: Task, actor: Actor, allowOverride: boolean) => Promise<void>;

/** The library's interface. Each call is one transaction, and a `Refusal` means that nothing changed. */
export interface Engine {
  deploy(deploying: Deploying): Promise<Deployed>;
  start(call: Call<Request> & Values & { process: string; tenant?: string }): Promise<Request>;
  decide(call: TaskCall & Deciding): Promise<TaskResult>;
  claim(call: TaskCall): Promise<TaskResult>;
  release(call: TaskCall): Promise<TaskResult>;
  /** Does not ask whether the actor may: that is the caller's rule. Nor does `cancel`. */
  transfer(call: TaskCall & { to: string; comment?: string }): Promise<TaskResult>;
  cancel(call: Call<void> & { requestId: string; comment?: string }): Promise<void>;
  request(requestId: string): Promise<Request>;
  history(requestId: string): Promise<HistoryEvent[]>;
}

export function createEngine(options: EngineOptions): Engine {
  return assemble(options).engine;
}

/** The engine with the parts that the product's pages also use. They are no part of the library's interface. */
export function assemble({ sql, plugins = [], now = () => new Date(), directory, onCommit }: EngineOptions) {
  const registry = new Registry(plugins);
  const repository = new Repository(sql, registry, now);
  const runner = new Runner({ sql, registry, repository, now, directory, onCommit });

  const onTask = (call: TaskCall, command: TaskCommand) =>
    runner.change({ taskId: call.taskId }, call, async (run, { allowOverride }) => {
      const task = run.ledger.tasks.get(call.taskId);
      await command(run, task, actingIn(run.instance.tenant, call.actor), allowOverride);
      return taskResultOf(run, task);
    });

  const engine: Engine = {
    deploy: (deploying) => repository.deploy(deploying),
    start: (call) =>
      runner.create(call.tenant ?? call.actor?.tenant ?? "", call.process, call, async (run) => {
        await start(run, call);
        return requestOf(run, [...run.ledger.tasks.changed]);
      }),
    decide: (call) =>
      onTask(call, (run, task, actor, allowOverride) => decide(run, task, { ...call, actor }, allowOverride)),
    claim: (call) => onTask(call, claim),
    release: (call) => onTask(call, release),
    transfer: (call) => onTask(call, (run, task) => transfer(run, task, call.to, call.comment)),
    cancel: (call) => runner.change({ requestId: call.requestId }, call, (run) => cancel(run, call.comment)),
    async request(requestId) {
      const { run, tasks } = await runner.inspect(requestId);
      return requestOf(run, tasks);
    },
    history: async (requestId) => (await runner.inspect(requestId)).events,
  };
  return { engine, registry, repository, runner };
}
