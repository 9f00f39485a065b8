import { Refusal } from "../../base/refusal.ts";
import type { Value, ValueMap } from "../../base/value.ts";
import { behaviours } from "../../commands/behaviours.ts";
import { continueFrom } from "../../commands/continue-job.ts";
import { start } from "../../commands/start.ts";
import { readDefinitions } from "../../compile/read/definitions.ts";
import type { ProcessModel } from "../../model/graph.ts";
import { Registry } from "../../model/plugins.ts";
import { modelIn } from "../../model/translated.ts";
import type { HistoryEvent } from "../../runtime/events.ts";
import type { Instance, Job, Variable } from "../../runtime/records.ts";
import { newInstance } from "../../runtime/records.ts";
import { Run } from "../../runtime/run.ts";
import { settle } from "../../runtime/settle.ts";
import { findCallee } from "../../store/definitions.ts";
import { noRows } from "../../store/requests.ts";
import type { Dependencies } from "../dependencies.ts";
import { directoryPorts } from "../directory.ts";
import { RequestView } from "../request-view.ts";
import { disarm } from "./disarm.ts";
import type { TrialMove } from "./moves.ts";
import { makeMove, waitsOf } from "./moves.ts";

const ownVersion = "draft";
const mostJobs = 500;

export interface TrialSetting {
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
export class Trial {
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
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies, { tenant, model, requester, recusesRequester, answers }: TrialSetting) {
    this.#dependencies = dependencies;
    this.models = new Map([[ownVersion, model]]);
    this.now = dependencies.clock.now();
    this.#instance = newInstance({
      id: "trial",
      tenant,
      definitionId: ownVersion,
      requester,
      recuseRequester: recusesRequester,
      now: this.now,
    });
    for (const [name, value] of answers) this.#registry.functions.set(name, { name, call: () => value });
  }

  /** The run of the last command. */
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
    const { sql, timeZone, directory } = this.#dependencies;
    const { now } = this;
    const live = [...this.#variables.values()].filter((variable) => variable.live);
    const run = await Run.over(this.#instance, live, {
      now,
      timeZone,
      actor,
      mayOverrule: actor !== null,
      allowsOverride: true,
      jobId: null,
      registry: this.#registry,
      behaviours,
      rows: noRows,
      ...directoryPorts(directory, sql, this.#instance, now),
      newId: () => `t${String(++this.#ids).padStart(6, "0")}`,
      modelOf: (definitionId) => this.#modelOf(definitionId),
      hasIncident: async () => false,
      findCallee: (callee) => findCallee(sql, this.#instance.tenant, callee),
    });
    const before = this.#run?.ledger;
    run.ledger.adopt({ tasks: before?.tasks.all(), rounds: before?.rounds.all(), seats: before?.seats.all() });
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
    const { repository, registry, language } = this.#dependencies;
    const { key, bytes, bindings } = await repository.source(definitionId);
    const { processes } = readDefinitions(bytes, registry, new Map([[key, new Map(Object.entries(bindings))]]), {
      isStored: true,
    });
    const written = processes.find((each) => each.model.id === key)?.model;
    if (!written) throw new Error(`The version ${definitionId} has no process "${key}".`);
    const model = disarm(modelIn(written, language));
    this.models.set(definitionId, model);
    return model;
  }
}

export type PlayedTrial = Awaited<ReturnType<ReturnType<typeof trialsOver>["play"]>>;

export function trialsOver(dependencies: Dependencies) {
  return {
    /** Runs a disarmed model from its start through these moves. */
    async play(setting: TrialSetting, form: ValueMap, moves: TrialMove[]) {
      const trial = new Trial(dependencies, setting);
      await trial.perform(setting.requester, (run) => start(run, { form }));
      for (const move of moves) await makeMove(trial, move);
      return {
        request: new RequestView(trial.run, trial.events),
        waits: (most: number) => waitsOf(trial, most),
        modelWith: (definitionId: string) => trial.models.get(definitionId) ?? setting.model,
        /** The model that an event's element is in. */
        modelAt: ({ instance = "" }: HistoryEvent) =>
          trial.models.get(trial.called.get(instance) ?? "") ?? setting.model,
      };
    },
  };
}
