import { Refusal } from "../../../engine/base/refusal.ts";
import type { Value } from "../../../engine/base/value.ts";
import { readDefinitions } from "../../../engine/compile/read/definitions.ts";
import type { HistoryEvent, Instance, Job, Variable } from "../../../engine/host.ts";
import { continueFrom, directoryPorts, findCallee, initialState, noRows, Run, settle } from "../../../engine/host.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { Registry } from "../../../engine/model/plugins.ts";
import { directory } from "../../directory/for-engine.ts";
import type { Context } from "../../platform/context.ts";
import { disarm } from "./disarm.ts";

const ownVersion = "draft";
const mostJobs = 500;

export interface Setting {
  tenant: string;
  model: ProcessModel;
  requester: string;
  recusesRequester: boolean;
  /** What the host's functions are taken to give. */
  answers: Map<string, Value>;
}

/**
 * A request that the engine runs in memory alone. It only reads the database: the directory, and the processes that it
 * calls. Ids are counted, so the same commands always give the same ones.
 */
export class Walk {
  readonly events: HistoryEvent[] = [];
  readonly jobs = new Map<string, Job>();
  /** The version that each called process instance runs. */
  readonly called = new Map<string, string>();
  readonly models: Map<string, ProcessModel>;
  now: Date;
  #run?: Run;
  #ids = 0;
  #instance: Instance;
  readonly #variables = new Map<string, Variable>();
  readonly #registry = new Registry([]);
  readonly #context: Context;

  constructor(context: Context, { tenant, model, requester, recusesRequester, answers }: Setting) {
    this.#context = context;
    this.models = new Map([[ownVersion, model]]);
    this.now = context.clock.now();
    this.#instance = {
      ...{ id: "trial", tenant, definitionId: ownVersion, requester, businessKey: null, status: "running" },
      ...{ suspended: false, startedAt: this.now, endedAt: null, state: initialState() },
      recused: recusesRequester ? requester : null,
    };
    for (const [name, value] of answers) this.#registry.functions.set(name, { name, call: () => value });
  }

  /** That of the last command. */
  get run(): Run {
    if (!this.#run) throw new Error("The trial has not started.");
    return this.#run;
  }

  /** One command, and then the jobs that a worker would do at once. */
  async perform(actor: string | null, command: (run: Run) => Promise<void>): Promise<void> {
    await this.#command(actor, command);
    for (let done = 0; ; done++) {
      const job = [...this.jobs.values()].find(({ kind }) => kind !== "timer");
      if (!job) return;
      if (done >= mostJobs) {
        const details = { element: job.elementId, limit: mostJobs };
        throw new Refusal(
          "limit-reached",
          `After ${mostJobs} jobs the process still loops through "${job.elementId}".`,
          details,
        );
      }
      await this.#command(null, (run) => continueFrom(run, job));
    }
  }

  async #command(actor: string | null, command: (run: Run) => Promise<void>): Promise<void> {
    const {
      sql,
      settings: { timeZone },
    } = this.#context;
    const { now } = this;
    const live = [...this.#variables.values()].filter((variable) => variable.live);
    const run = await Run.over(this.#instance, live, {
      ...{ now, timeZone, actor, mayOverrule: actor !== null, jobId: null, registry: this.#registry, rows: noRows },
      ...directoryPorts(directory, sql, this.#instance, now),
      newId: () => `t${String(++this.#ids).padStart(6, "0")}`,
      modelOf: (definitionId) => this.#modelOf(definitionId),
      findCallee: (callee) => findCallee(sql, this.#instance.tenant, callee),
    });
    const before = this.#run?.ledger;
    run.ledger.tasks.adopt(before?.tasks.where(() => true) ?? []);
    run.ledger.rounds.adopt(before?.rounds.where(() => true) ?? []);
    run.ledger.seats.adopt(before?.seats.where(() => true) ?? []);
    await command(run);
    await settle(run);

    const { instance, variables, events, jobs, removed, calledInstances } = run.changes();
    for (const variable of variables) this.#variables.set(`${variable.scopeId} ${variable.name}`, variable);
    for (const job of jobs) this.jobs.set(job.id, job);
    for (const id of removed.jobs) this.jobs.delete(id);
    for (const { id, definitionId } of calledInstances) this.called.set(id, definitionId);
    for (const { text } of events) this.events.push(JSON.parse(text));
    this.#instance = instance;
    this.#run = run;
  }

  /** Compiled again, because the engine's own copy is shared with real requests. */
  async #modelOf(definitionId: string): Promise<ProcessModel> {
    const known = this.models.get(definitionId);
    if (known) return known;
    const {
      engine: { repository, registry },
    } = this.#context;
    const { key, bytes, bindings } = await repository.source(definitionId);
    const { processes } = readDefinitions(bytes, registry, new Map([[key, new Map(Object.entries(bindings))]]));
    const model = processes.find((each) => each.model.id === key)?.model;
    if (!model) throw new Error(`The version ${definitionId} has no process "${key}".`);
    this.models.set(definitionId, disarm(model));
    return model;
  }
}
