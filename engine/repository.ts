import type { Sql } from "postgres";
import { v7 as newId } from "uuid";
import type { Finding } from "./model/finding.ts";
import type { ProcessModel } from "./model/graph.ts";
import { type PolicyEdit, withPolicy } from "./model/policy-edit.ts";
import { readDefinitions } from "./model/read/definitions.ts";
import type { Registry } from "./plugins.ts";
import { Refusal } from "./refusal.ts";
import { insertDefinition, insertDeployment, type Published, type Source, sourceOf } from "./store/definitions.ts";
import { type Connection, query, type Statement } from "./store/table.ts";
import { withConnection } from "./store/transaction.ts";

/** More statements to commit with a command, made from its result. If one fails, so does the command. */
export type Alongside<Result> = (connection: Connection, result: Result) => Statement[];

export interface Deploying {
  bytes: Uint8Array;
  fileName?: string;
  tenant?: string;
  by?: string;
  alongside?: Alongside<Deployed>;
}

export interface Deployed {
  processes: Published[];
  findings: Finding[];
  unbound: string[];
}

export interface Compiled {
  model: ProcessModel;
  findings: Finding[];
}

const cachedDefinitions = 500;

/** Stores versions of processes, and keeps the compiled ones at hand. */
export class Repository {
  readonly #sql: Sql;
  readonly #registry: Registry;
  readonly #now: () => Date;
  /** Never promises: a command could wait on a read that is waiting for that command's own connection. */
  readonly #compiled = new Map<string, Compiled>();

  constructor(sql: Sql, registry: Registry, now: () => Date) {
    this.#sql = sql;
    this.#registry = registry;
    this.#now = now;
  }

  deploy(deploying: Deploying): Promise<Deployed> {
    return this.#publish(deploying);
  }

  /** Publishes the next version with one step's policy rewritten. It is refused if `from` is no longer the latest. */
  async changePolicy(
    from: { definitionId: string; version: number; tenant: string },
    step: string,
    edit: PolicyEdit,
    by: string,
  ) {
    const { key, fileName, bytes } = await this.source(from.definitionId);
    const deploying = { bytes: withPolicy(bytes, step, edit), fileName, tenant: from.tenant, by };
    return this.#publish(deploying, { key, step, version: from.version + 1 });
  }

  async source(definitionId: string, connection: Connection = this.#sql): Promise<Source> {
    const source = await sourceOf(connection, definitionId);
    if (!source) throw new Refusal("not-found", "There is no such version.");
    return source;
  }

  /** A stored version always loads: findings that a later release adds never stop its requests. */
  async compiled(definitionId: string, connection: Connection = this.#sql): Promise<Compiled> {
    let compiled = this.#compiled.get(definitionId);
    if (!compiled) {
      const { key, bytes } = await this.source(definitionId, connection);
      compiled = readDefinitions(bytes, this.#registry).processes.find(({ model }) => model.id === key);
      if (!compiled) throw new Error(`The stored file of ${definitionId} has no process "${key}".`);
    }
    // A Map keeps insertion order, so the first key is the one used longest ago.
    this.#compiled.delete(definitionId);
    this.#compiled.set(definitionId, compiled);
    const [oldest] = this.#compiled.keys();
    if (oldest && this.#compiled.size > cachedDefinitions) this.#compiled.delete(oldest);
    return compiled;
  }

  async #publish(deploying: Deploying, change?: { key: string; step: string; version: number }): Promise<Deployed> {
    const { bytes, tenant = "", by = null, alongside } = deploying;
    const reading = readDefinitions(bytes, this.#registry);
    const errors = reading.findings.filter(({ severity }) => severity === "error");
    if (errors[0]) {
      const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
      throw new Refusal("invalid-model", errors[0].message + more, { findings: reading.findings });
    }
    const models = reading.processes.map(({ model }) => model).filter(({ id }) => !change || id === change.key);
    const fileName = deploying.fileName ?? `${models[0]?.id}.bpmn`;
    const ids = { id: newId(), resourceId: newId() };
    const deployment = {
      ...ids,
      tenant,
      deployedBy: by,
      deployedAt: this.#now(),
      changedStep: change?.step ?? null,
      fileName,
      bytes,
    };

    return withConnection(this.#sql, async (connection) => {
      await connection.batch([
        query(connection, "begin isolation level read committed"),
        ...insertDeployment(connection, deployment),
      ]);
      const processes: Published[] = [];
      // In one order, so that two files with the same processes cannot deadlock.
      for (const { id: key, name = key } of models.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
        processes.push(
          await insertDefinition(connection, deployment, { processId: newId(), definitionId: newId(), key, name }),
        );
      }
      if (change && processes[0]?.version !== change.version) {
        throw new Refusal(
          "stale-version",
          "A newer version was published meanwhile. Reload, and make the change again.",
        );
      }
      const deployed = {
        processes,
        findings: reading.findings,
        unbound: [...new Set(models.flatMap(({ unbound }) => unbound))],
      };
      await connection.batch([...(alongside?.(connection, deployed) ?? []), query(connection, "commit")]);
      return deployed;
    });
  }
}
