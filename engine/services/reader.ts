import { checkMaySteer } from "../approvals/recusal.ts";
import { notFound } from "../base/not-found.ts";
import type { Run } from "../runtime/run.ts";
import { type ExcerptWanted, excerpt } from "../store/excerpt.ts";
import { copiesOf, loadedFrom } from "../store/remembered.ts";
import * as store from "../store/requests.ts";
import { withConnection } from "../store/transaction.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Caller } from "./runs.ts";
import { runOver } from "./runs.ts";

/** Reads requests as of one moment, with no lock. Its runs are for looking, and are never written. */
export class Reader {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** With every row and event. */
  async whole(requestId: string) {
    const loaded = await withConnection(this.#dependencies.sql, (connection) => store.snapshot(connection, requestId));
    if (!loaded) throw notFound({ requestId });
    const run = await runOver(this.#dependencies, loaded);
    for (const event of loaded.events) if (event.type === "call-started") await run.load(event.definition);
    return { ...loaded, run };
  }

  /** With as much as one person's page shows. */
  async excerpt(requestId: string, wanted: ExcerptWanted) {
    const { sql, registry } = this.#dependencies;
    const whole = [...registry.policies.values()].flatMap(({ name, needsSeats }) => (needsSeats ? name : []));
    const loaded = await withConnection(sql, (connection) => excerpt(connection, requestId, wanted, whole));
    if (!loaded) throw notFound({ requestId });
    const run = await runOver(this.#dependencies, loaded);
    for (const definitionId of loaded.called) await run.load(definitionId);
    return { ...loaded, run };
  }

  /** With its tasks, but none of its rounds, seats or events. */
  async withTasks(requestId: string) {
    const loaded =
      (await this.#recall(requestId)) ??
      (await withConnection(this.#dependencies.sql, (connection) => store.withTasks(connection, requestId)));
    if (!loaded) throw notFound({ requestId });
    const run = await runOver(this.#dependencies, loaded);
    for (const definitionId of loaded.called) await run.load(definitionId);
    return { run, tasks: loaded.tasks, called: loaded.called };
  }

  /** Several, with their tokens and variables alone. */
  async live(requestIds: string[]): Promise<Map<string, Run>> {
    const runs = new Map<string, Run>();
    for (const loaded of await this.#liveState(requestIds))
      runs.set(loaded.instance.id, await runOver(this.#dependencies, loaded));
    return runs;
  }

  /** A copy for a job to rehearse its outside calls on. */
  async forRehearsal(requestId: string, caller: Caller): Promise<Run> {
    const [loaded] = await this.#liveState([requestId]);
    if (!loaded) throw notFound({ requestId });
    const run = await runOver(this.#dependencies, loaded, { ...caller, connection: this.#dependencies.sql });
    checkMaySteer(run, caller.actor);
    return run;
  }

  async #recall(requestId: string) {
    const { sql, remembered, together } = this.#dependencies;
    const memory = remembered.find({ requestId });
    if (!memory) return undefined;
    const [stored] = await together(() => store.versionOf(sql, requestId));
    if (stored?.version !== memory.version) return undefined;
    return { ...loadedFrom(memory, { requestId }), tasks: copiesOf(memory.tasks), called: memory.called };
  }

  #liveState(requestIds: string[]) {
    return withConnection(this.#dependencies.sql, (connection) => store.liveState(connection, requestIds));
  }
}
