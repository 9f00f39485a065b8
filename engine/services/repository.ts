import type { Sql } from "postgres";
import { sha256 } from "../base/hashes.ts";
import type { Language } from "../base/language.ts";
import { Refusal } from "../base/refusal.ts";
import { readDefinitions } from "../compile/read/definitions.ts";
import { syntaxOf } from "../model/expressions-of.ts";
import type { Finding } from "../model/finding.ts";
import type { ProcessModel } from "../model/graph.ts";
import type { Registry } from "../model/plugins.ts";
import { modelIn } from "../model/translated.ts";
import { type Source, sourceOf } from "../store/definitions.ts";
import { type Summarized, storedSummaries, summarized, writeSummary } from "../store/summaries.ts";
import type { Connection } from "../store/table.ts";

export interface Compiled {
  model: ProcessModel;
  findings: Finding[];
}

const mostCached = { definitions: 500, bytes: 128 * 2 ** 20 };

/** Roughly, as measured. A model's names are slices of its file's text, which they keep in memory. */
const heapBytesOf = (model: ProcessModel, fileBytes: number) =>
  2 * fileBytes +
  (1 + Object.keys(model.translations).length) * (3000 * model.nodes.size + 500 * model.flows.length) +
  300 * syntaxOf(model).length;

/** Reads stored versions of processes, and keeps the compiled ones at hand. */
export class Repository {
  readonly #sql: Sql;
  readonly #registry: Registry;
  /** Never promises: a command could wait on a read that is waiting for that command's own connection. */
  readonly #compiled = new Map<string, Compiled>();
  readonly #sizes = new Map<string, number>();
  #size = 0;

  constructor(sql: Sql, registry: Registry) {
    this.#sql = sql;
    this.#registry = registry;
  }

  async source(definitionId: string, connection: Connection = this.#sql): Promise<Source> {
    const source = await sourceOf(connection, definitionId);
    if (!source) throw new Refusal("not-found", "There is no such version.");
    return source;
  }

  /** Its models have their names and labels in that language. */
  inLanguage(language: Language | undefined): Pick<Repository, "source" | "summaries" | "compiled"> {
    if (!language) return this;
    return {
      source: this.source.bind(this),
      summaries: this.summaries.bind(this),
      compiled: async (definitionId, connection) => {
        const { model, findings } = await this.compiled(definitionId, connection);
        return { model: modelIn(model, language), findings };
      },
    };
  }

  /** By version. Publishing stores them, so a version is compiled only once after an upgrade or a change of plugins. */
  async summaries<Part extends keyof Summarized>(part: Part, definitionIds: string[]) {
    const found = await storedSummaries(this.#sql, this.#registry, part, definitionIds);
    for (const id of definitionIds) {
      if (found.has(id)) continue;
      const made = summarized((await this.compiled(id)).model);
      await writeSummary(this.#sql, this.#registry, id, made);
      found.set(id, made[part]);
    }
    return (definitionId: string) => found.get(definitionId) as Summarized[Part];
  }

  /** A stored version always loads: findings that a later release adds never stop its requests. */
  async compiled(definitionId: string, connection: Connection = this.#sql): Promise<Compiled> {
    let compiled = this.#compiled.get(definitionId);
    if (!compiled) {
      const { key, bytes, bindings } = await this.source(definitionId, connection);
      compiled = readDefinitions(bytes, this.#registry, new Map([[key, new Map(Object.entries(bindings))]]), {
        isStored: true,
      }).processes.find(({ model }) => model.id === key);
      if (!compiled) throw new Error(`The stored file of ${definitionId} has no process "${key}".`);
      compiled.model.digest = sha256(bytes);
      const size = heapBytesOf(compiled.model, bytes.length);
      // Another call may have read it meanwhile.
      this.#size += size - (this.#sizes.get(definitionId) ?? 0);
      this.#sizes.set(definitionId, size);
    }
    // A Map keeps insertion order, so the first key is the one used longest ago.
    this.#compiled.delete(definitionId);
    this.#compiled.set(definitionId, compiled);
    for (const oldest of this.#compiled.keys()) {
      if (oldest === definitionId || (this.#compiled.size <= mostCached.definitions && this.#size <= mostCached.bytes))
        break;
      this.#size -= this.#sizes.get(oldest) ?? 0;
      this.#sizes.delete(oldest);
      this.#compiled.delete(oldest);
    }
    return compiled;
  }
}
