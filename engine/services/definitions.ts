import type { Actor } from "../approvals/actor.ts";
import { reachesTenant } from "../approvals/actor.ts";
import { isRecusedAdmin } from "../approvals/recusal.ts";
import { later } from "../base/clock.ts";
import { Refusal } from "../base/refusal.ts";
import { cancel, setSuspended } from "../commands/stop.ts";
import { newJob } from "../runtime/new-job.ts";
import type { Job } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { findDefinition, writeSuspended } from "../store/definitions.ts";
import { markDeleted } from "../store/deployments.ts";
import { runningRequestsOf } from "../store/requests.ts";
import { type Connection, query, type Statement } from "../store/table.ts";
import { jobs } from "../store/tables.ts";
import { withConnection } from "../store/transaction.ts";
import type { Dependencies } from "./dependencies.ts";
import { resumedStartTimersOf } from "./jobs/start-timers.ts";
import { jobsChannel } from "./jobs/wakeups.ts";
import type { Runner } from "./runner.ts";

export interface Suspending {
  definitionId: string;
  suspended: boolean;
  /** Whether its running requests are suspended or resumed with it. */
  includeRequests: boolean;
  /** For those requests' timelines. */
  comment?: string;
  /** A job does it then. */
  at?: Date;
  actor?: Actor;
}

export interface VersionChange extends Partial<Pick<Suspending, "includeRequests" | "comment" | "at">> {
  kind: "suspended" | "resumed" | "deleted";
  tenant: string;
  key: string;
  version: number;
  /** Null for a job. */
  actor: string | null;
}

/** A host's record of these, written in their transaction. */
export type VersionLog = (connection: Connection, changes: VersionChange[]) => Statement;

const finishAfterMs = 60_000;

/** What can happen to a version after it was published. Each request that it touches is a transaction of its own. */
export class Definitions {
  readonly #dependencies: Dependencies;
  readonly #runner: Runner;
  readonly #log: (connection: Connection, changes: VersionChange[]) => Statement[];

  constructor(dependencies: Dependencies, runner: Runner, log?: VersionLog) {
    this.#log = (connection, changes) => (log ? [log(connection, changes)] : []);
    this.#dependencies = dependencies;
    this.#runner = runner;
  }

  /** A suspended version starts no request, by hand or by timer. */
  async setSuspended({ definitionId, suspended, includeRequests, comment, at, actor }: Suspending): Promise<void> {
    const { sql, clock, wakeups } = this.#dependencies;
    const definition = await findDefinition(sql, { definitionId });
    if (!definition || !reachesTenant(actor, definition.tenant))
      throw new Refusal("not-found", "There is no such version.");
    const { tenant, key, version } = definition;
    const kind = suspended ? "suspended" : "resumed";
    const logged = this.#log(sql, [
      { kind, tenant, key, version, actor: actor?.id ?? null, includeRequests, comment, at },
    ]);
    if (at) {
      const job = newJob({ kind: "suspension", data: { suspended, includeRequests } }, clock.now(), {
        definitionId,
        dueAt: at,
      });
      await sql.batch([...jobs.write(sql, { tenant, id: null }, [job]), ...logged]);
    } else {
      await sql.batch([...writeSuspended(sql, definitionId, suspended), ...logged]);
      const command = async (run: Run) =>
        isRecusedAdmin(run, actor) ? undefined : setSuspended(run, suspended, comment);
      if (includeRequests) await this.#forEachRequest(definitionId, actor, command);
    }
    wakeups.announce(jobsChannel);
  }

  /** Hides a deployment and, with `cascade`, cancels its requests. Their history stays. */
  async deleteDeployment({ deploymentId, cascade, actor }: { deploymentId: string; cascade: boolean; actor?: Actor }) {
    const { sql, clock, timeZone, repository, wakeups } = this.#dependencies;
    const now = clock.now();
    const cancellations = await withConnection(sql, async (connection) => {
      await query(connection, "begin isolation level read committed");
      const deleted = await markDeleted(connection, deploymentId, actor?.tenant, now);
      if (!deleted) throw new Refusal("not-found", "There is no such deployment.");
      const due: Job[] = [];
      for (const { definitionId, key, wasLatest } of deleted.definitions) {
        if ((await runningRequestsOf(connection, definitionId)).length) {
          if (!cascade) throw new Refusal("in-use", `Requests of the process "${key}" are still running.`);
          // This call cancels them. The job finishes that if this process dies first.
          due.push(
            newJob({ kind: "cancel-requests", data: {} }, now, { definitionId, dueAt: later(now, finishAfterMs) }),
          );
        }
        const previous = wasLatest && (await findDefinition(connection, { tenant: deleted.tenant, key }));
        if (!previous) continue;
        const { model } = await repository.compiled(previous.definitionId, connection);
        due.push(...resumedStartTimersOf(model, previous, { now, timeZone }));
      }
      const about = { kind: "deleted", tenant: deleted.tenant, actor: actor?.id ?? null } as const;
      await connection.batch([
        ...jobs.write(connection, { tenant: deleted.tenant, id: null }, due),
        ...this.#log(
          connection,
          deleted.definitions.map(({ key, version }) => ({ ...about, key, version })),
        ),
        query(connection, "commit"),
      ]);
      return due.filter(({ kind }) => kind === "cancel-requests");
    });
    wakeups.announce(jobsChannel);
    for (const { id, definitionId } of cancellations) {
      await this.cancelRequests(definitionId, actor);
      await sql.batch(jobs.remove(sql, [id]));
    }
  }

  cancelRequests(definitionId: string, actor?: Actor): Promise<void> {
    return this.#forEachRequest(definitionId, actor, (run) => cancel(run, undefined));
  }

  async #forEachRequest(definitionId: string, actor: Actor | undefined, command: (run: Run) => Promise<void>) {
    for (const requestId of await runningRequestsOf(this.#dependencies.sql, definitionId)) {
      await this.#runner.change({ requestId }, { actor, allowsRecused: true }, async (run) => {
        if (run.instance.status === "running") await command(run);
      });
    }
  }
}
