import type { Sql } from "postgres";
import type { Actor } from "../approvals/actor.ts";
import { type Clock, clockOver } from "../base/clock.ts";
import type { Language } from "../base/language.ts";
import { Refusal } from "../base/refusal.ts";
import { typedEntries, type ValueMap } from "../base/value.ts";
import { type Deciding, decide } from "../commands/decide.ts";
import { claim, release, transfer } from "../commands/holding.ts";
import { actOnRequest, type RequestAction } from "../commands/request-actions.ts";
import { start, type Values } from "../commands/start.ts";
import { cancel, setSuspended } from "../commands/stop.ts";
import { actOnTask, type TaskAction } from "../commands/task-actions.ts";
import { type ConnectorOptions, Connectors } from "../connectors/connectors.ts";
import { isTimeZone } from "../expressions/calendar.ts";
import type { ComponentRun } from "../model/component-settings.ts";
import type { ProcessModel } from "../model/graph.ts";
import { type Plugin, Registry } from "../model/plugins.ts";
import type { Safeguards } from "../model/safeguards.ts";
import type { HistoryEvent } from "../runtime/events.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { settle } from "../runtime/settle.ts";
import { databaseClock } from "../store/database-clock.ts";
import { writeSafeguards } from "../store/definitions.ts";
import { commitLogOver } from "../store/pending-commits.ts";
import { Remembered } from "../store/remembered.ts";
import { componentRunsOf } from "../store/requests.ts";
import { readingTogether } from "../store/together.ts";
import { auditPacksOver } from "./audit-packs.ts";
import { Definitions, type VersionLog } from "./definitions.ts";
import type { Dependencies, Directory } from "./dependencies.ts";
import { type Deployed, type Deploying, Deployments } from "./deployments.ts";
import { externalTasksOver } from "./external-tasks.ts";
import { flowTriggersOver } from "./flow-triggers.ts";
import { integrationOver } from "./integration.ts";
import { Isolation } from "./jobs/isolation.ts";
import { Jobs } from "./jobs/jobs.ts";
import { Wakeups } from "./jobs/wakeups.ts";
import { runDueJobs, Worker, type WorkerOptions } from "./jobs/worker.ts";
import { leaversOver } from "./leavers.ts";
import { messagingOver } from "./messaging.ts";
import { previewsOver } from "./previews.ts";
import { Reader } from "./reader.ts";
import { Repository } from "./repository.ts";
import { type Request, requestOf, type Started, startedOf, type TaskResult, taskResultOf } from "./request.ts";
import { type FlowCall, type FlowResult, runFlow } from "./run-flow.ts";
import { type Call, Runner } from "./runner.ts";
import { trialsOver } from "./trial/trial.ts";

export interface EngineOptions extends ConnectorOptions {
  /** A postgres.js pool on a migrated database. */
  sql: Sql;
  plugins?: Plugin[];
  /** Needed only by models that name a group or the manager as approvers. */
  directory?: Directory;
  /** For tests. Without it the time is the database's. */
  now?(): Date;
  /** The IANA zone of timers' calendars, and of dates that name none. UTC by default. */
  timeZone?: string;
  /** Told of faults that have no caller, such as a worker losing the database. By default they go to the console. */
  onError?(error: unknown, message: string): void;
  /** Called after each commit that changed a request. It must not throw. */
  onCommit?(requestId: string): void;
}

interface StartCall extends Call<Request>, Values {
  process: string;
  tenant?: string;
  businessKey?: string;
  /** @internal Refuses the start of this version, before anything has run. */
  admit?(model: ProcessModel): Promise<void>;
  /** @internal Makes the answer for a caller who may not see all of the request, ahead of `alongside`. */
  narrow?(request: Request, started: Started): Request;
}

type TaskCall = Call<TaskResult> & { taskId: string; actor: Actor };
type RequestCall = Call<void> & { requestId: string; comment?: string };
type Sending = { name: string; variables?: ValueMap; tenant?: string; actor?: Actor };
type TaskCommand = (run: Run, task: Task, actor: Actor) => Promise<void>;

/** The library's interface. Each call is one transaction, and a `Refusal` means that nothing changed. */
export interface Engine {
  deploy(deploying: Deploying): Promise<Deployed>;
  /** A new process recuses its requester and allows no overrides. What is left out stays, and the answer has both. */
  setAccess(call: { process: string; tenant?: string } & Partial<Safeguards>): Promise<Safeguards>;
  start(call: StartCall): Promise<Request>;
  /** Starts a process with no requester, waits for its end, and gives back its outputs. */
  runFlow(call: FlowCall): Promise<FlowResult>;
  decide(call: TaskCall & Omit<Deciding, "typed">): Promise<TaskResult>;
  claim(call: TaskCall): Promise<TaskResult>;
  release(call: TaskCall): Promise<TaskResult>;
  /** Transfer, delegate, add or remove signers, return and so on, if the actor may and the step offers it. */
  actOnTask(call: TaskCall & TaskAction): Promise<TaskResult>;
  /** The caller decides who may see a request, and so copy it or comment on it. */
  actOnRequest(call: Call<void> & { requestId: string; actor: Actor } & RequestAction): Promise<void>;
  /** Does not ask whether the actor may: that is the caller's rule. Nor do the next three. */
  transfer(call: TaskCall & { to: string; comment?: string }): Promise<TaskResult>;
  cancel(call: RequestCall): Promise<void>;
  /** Its tasks refuse, and its jobs and timers wait, until it is resumed. */
  suspend(call: RequestCall): Promise<void>;
  resume(call: RequestCall): Promise<void>;
  /** Gives a message to the one request that waits for it, or else starts the one process that begins with it. */
  message(
    call: Sending & { businessKey?: string; requestId?: string; keys?: ValueMap },
  ): Promise<{ requestId: string; started: boolean }>;
  /** Reaches every request and process that listens for it. Each gets it in a transaction of its own. */
  signal(call: Sending): Promise<void>;
  /** Does jobs and fires timers in the background. `stop` waits for the jobs in hand. */
  startWorker(options?: WorkerOptions): { stop(): Promise<void> };
  /** Does the jobs that are due, and those that they lead to. Returns the number of attempts. */
  runDueJobs(): Promise<number>;
  request(requestId: string): Promise<Request>;
  history(requestId: string): Promise<HistoryEvent[]>;
  /** Oldest first. They hold values, so the caller decides who may see them. */
  componentRuns(requestId: string): Promise<ComponentRun[]>;
}

/** @internal What only the product can set. */
export interface HostOptions extends EngineOptions, Pick<Dependencies, "outbox" | "onEvents" | "signingKey"> {
  clock?: Clock;
  /** Told when the machine's clock jumps, or differs from the database's. */
  onClockFault?(message: string): void;
  versionLog?: VersionLog;
}

/** @internal The library's interface, and the services behind it. */
export function assemble(options: HostOptions) {
  const {
    sql,
    plugins = [],
    now,
    onClockFault = console.warn,
    clock = now ? clockOver(now) : databaseClock(sql, onClockFault),
    timeZone = "UTC",
    directory,
    outbox,
    signingKey,
    onCommit,
  } = options;
  if (!isTimeZone(timeZone)) throw new RangeError(`"${timeZone}" is not an IANA time zone.`);
  const onError = options.onError ?? ((error, message) => console.error(message, error));
  const registry = new Registry(plugins);
  const repository = new Repository(sql, registry);
  const wakeups = new Wakeups(clock);
  const connectors = new Connectors(commitLogOver(sql), options, onError);
  const dependencies: Dependencies = {
    connectors,
    sql,
    registry,
    repository,
    remembered: new Remembered(),
    together: readingTogether(sql),
    wakeups,
    isolation: new Isolation(),
    clock,
    timeZone,
    directory,
    outbox,
    signingKey,
    onCommit,
    onEvents: options.onEvents,
    onError,
  };
  const runner = new Runner(dependencies);
  const reader = new Reader(dependencies);
  const deployments = new Deployments(dependencies);
  const definitions = new Definitions(dependencies, runner, options.versionLog);
  const jobs = new Jobs(dependencies, runner, reader, definitions);

  runner.follow = (requestId) => jobs.follower.follow(requestId);
  runner.deliver = (ids) => jobs.attemptLeased(ids);
  const messaging = messagingOver(dependencies, runner, jobs);

  const onRequest = (call: RequestCall, command: (run: Run) => Promise<void>, { allowsRecused = false } = {}) =>
    runner.change({ requestId: call.requestId }, { ...call, allowsRecused, isRepeatable: true }, command);
  const onTask = (call: TaskCall, command: TaskCommand, { allowsRecused = true, isDecision = false } = {}) =>
    runner.change({ taskId: call.taskId }, { ...call, allowsRecused, isDecision, isRepeatable: true }, async (run) => {
      const task = run.ledger.tasks.get(call.taskId);
      await command(run, task, call.actor);
      await settle(run);
      return taskResultOf(run, task);
    });

  const engine: Engine = {
    deploy: (deploying) => deployments.deploy(deploying),
    async setAccess({ process: key, tenant = "", ...changes }) {
      const written = await writeSafeguards(sql, { tenant, key }, changes);
      if (!written) throw new Refusal("not-found", `There is no process "${key}".`);
      return written;
    },
    start: (call) =>
      runner.create({ tenant: call.tenant ?? call.actor?.tenant ?? "", key: call.process }, call, async (run) => {
        await call.admit?.(run.model);
        await start(run, call);
        const request = requestOf(run, [...run.ledger.tasks.changed]);
        return call.narrow?.(request, startedOf(run)) ?? request;
      }),
    runFlow: (call) => runFlow(dependencies, { runner, reader, jobs }, call),
    decide: (call) => onTask(call, (run, task) => decide(run, task, call), { isDecision: true }),
    claim: (call) => onTask(call, claim),
    release: (call) => onTask(call, release),
    transfer: (call) =>
      onTask(call, (run, task) => transfer(run, task, call.to, call.comment), { allowsRecused: false }),
    actOnTask: (call) => onTask(call, (run, task, actor) => actOnTask(run, task, actor, call)),
    actOnRequest: (call) => onRequest(call, (run) => actOnRequest(run, call.actor, call), { allowsRecused: true }),
    cancel: (call) => onRequest(call, (run) => cancel(run, call.comment)),
    suspend: (call) => onRequest(call, (run) => setSuspended(run, true, call.comment)),
    resume: (call) => onRequest(call, (run) => setSuspended(run, false, call.comment)),
    async message({ variables = {}, keys = {}, requestId, ...call }) {
      const tenant = call.tenant ?? call.actor?.tenant ?? "";
      const received = await messaging.correlate({
        ...call,
        tenant,
        instanceId: requestId,
        keys: typedEntries(keys),
        values: typedEntries(variables),
      });
      return { requestId: received.requestId, started: received.tokenId === null };
    },
    signal: ({ variables = {}, ...call }) =>
      messaging.signal({ ...call, tenant: call.tenant ?? call.actor?.tenant ?? "", values: typedEntries(variables) }),
    startWorker: (settings) => new Worker(dependencies, jobs, settings),
    runDueJobs: () => runDueJobs(dependencies, jobs),
    async request(requestId) {
      const { run, tasks } = await reader.withTasks(requestId);
      return requestOf(run, tasks);
    },
    componentRuns: (requestId) => componentRunsOf(sql, requestId),
    history: async (requestId) => (await reader.whole(requestId)).events,
  };
  /** The services that only read, with their models in a language or as they are written. */
  const readingIn = (language?: Language) => {
    // By inheritance, so that they follow a change of the time zone.
    const reading: Dependencies = Object.assign(Object.create(dependencies), { language });
    return {
      reader: new Reader(reading),
      previews: previewsOver(reading, {
        preview: (target, call, command) => runner.preview(target, { ...call, language }, command),
      }),
      trials: trialsOver(reading),
      repository: repository.inLanguage(language),
    };
  };
  return {
    engine,
    registry,
    readingIn,
    ...readingIn(),
    deployments,
    definitions,
    jobs,
    messaging,
    wakeups,
    isolation: dependencies.isolation,
    clock,
    connectors,
    remembered: dependencies.remembered,
    together: dependencies.together,
    setTimeZone(name: string) {
      dependencies.timeZone = name;
    },
    auditPacks: auditPacksOver(dependencies),
    externalTasks: externalTasksOver(dependencies, runner, reader),
    flowTriggers: flowTriggersOver(dependencies),
    integration: integrationOver(runner, reader),
    leavers: leaversOver(dependencies, runner),
  };
}
