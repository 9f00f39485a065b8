import { v7 as newId } from "uuid";
import { type PolicyEdit, withPolicy } from "../../authoring/edits/policy.ts";
import { Refusal } from "../base/refusal.ts";
import { readDefinitions } from "../compile/read/definitions.ts";
import type { Binding, Bindings } from "../model/bindings.ts";
import type { Finding } from "../model/finding.ts";
import type { ProcessModel } from "../model/graph.ts";
import type { Registry } from "../model/plugins.ts";
import { newJob } from "../runtime/new-job.ts";
import type { Job } from "../runtime/records.ts";
import * as definitions from "../store/definitions.ts";
import { insertDeployment, newestResources, type Resource } from "../store/deployments.ts";
import { suspensionsOf } from "../store/jobs.ts";
import { refuseRivalStarts, startSubscriptionsOf } from "../store/subscriptions.ts";
import { type Connection, query } from "../store/table.ts";
import { jobs, subscriptions } from "../store/tables.ts";
import { withConnection } from "../store/transaction.ts";
import { bindingRefusal, checkBinding } from "./check-binding.ts";
import type { Dependencies } from "./dependencies.ts";
import { startTimersOf } from "./jobs/start-timers.ts";
import { jobsChannel } from "./jobs/wakeups.ts";
import type { Alongside } from "./runner.ts";

export interface Deploying {
  bytes: Uint8Array;
  fileName?: string;
  tenant?: string;
  by?: string;
  /** The id of the one process to publish. The file's others keep the versions that they have. */
  only?: string;
  /** Findings of the caller's own about each process, for the answer. */
  advise?(model: ProcessModel): Promise<Finding[]>;
  alongside?: Alongside<Deployed>;
}

/** Several files at once. Those that are not `isModel` are only kept. */
export interface Bundle extends Omit<Deploying, "bytes" | "fileName"> {
  resources: { name?: string; bytes: Uint8Array; isModel: boolean }[];
  name?: string;
  source?: string;
  /** Compares with the last deployment of this name and source, and stores nothing if no file has changed. */
  ifChanged?: "deploy-all" | "deploy-changed";
  /** Its versions are suspended until then. */
  activeFrom?: Date;
}

export interface Deployed {
  /** That of the earlier deployment, if nothing had changed. `processes` is then empty. */
  deploymentId: string;
  processes: definitions.Published[];
  findings: Finding[];
  unbound: string[];
}

/** A new version that differs from `from` in one step, or in its bindings. */
type Change = { from: definitions.Definition; step?: string; bindings?: Bindings; rebound?: string[] };

export class Deployments {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  deploy({ bytes, fileName, ...rest }: Deploying): Promise<Deployed> {
    return this.#publish({ ...rest, resources: [{ name: fileName, bytes, isModel: true }] });
  }

  deployBundle(bundle: Bundle): Promise<Deployed> {
    return this.#publish(bundle);
  }

  /** Publishes the next version with one step's policy rewritten. It is refused if that is no longer the latest. */
  changePolicy(definitionId: string, step: string, edit: PolicyEdit, by: string): Promise<Deployed> {
    return this.changeStep(definitionId, step, (bytes) => withPolicy(bytes, step, edit), by);
  }

  /** The same for any other change to one step of the file. */
  async changeStep(
    definitionId: string,
    step: string,
    rewrite: (bytes: Uint8Array) => Uint8Array,
    by: string,
  ): Promise<Deployed> {
    const { sql, repository } = this.#dependencies;
    const from = await definitions.findDefinition(sql, { definitionId });
    if (!from) throw staleVersion();
    const { fileName, bytes } = await repository.source(definitionId);
    const resources = [{ name: fileName, bytes: rewrite(bytes), isModel: true }];
    return this.#publish({ resources, tenant: from.tenant, by }, { from, step });
  }

  /** Publishes the next version with these bindings changed. Null takes one away. */
  async changeBindings(definitionId: string, changes: Map<string, Binding | null>, by: string): Promise<Deployed> {
    const { sql, repository, registry } = this.#dependencies;
    const from = await definitions.findDefinition(sql, { definitionId });
    if (!from) throw staleVersion();
    const { fileName, bytes, bindings: stored } = await repository.source(definitionId);
    const { model } = await repository.compiled(definitionId);
    const bindings: Bindings = new Map(Object.entries(stored));
    for (const [name, binding] of changes) {
      checkBinding(model, registry, name, binding);
      if (binding) bindings.set(name, binding);
      else bindings.delete(name);
    }
    const { processes } = readDefinitions(bytes, registry, new Map([[from.key, bindings]]));
    const idle = processes
      .find(({ model }) => model.id === from.key)
      ?.model.hostCode.find(({ name, isBound }) => !isBound && changes.get(name)?.kind === "policy");
    if (idle) throw bindingRefusal(idle.name, { problem: "verdict-unused" });
    return this.#publish(
      { resources: [{ name: fileName, bytes, isModel: true }], tenant: from.tenant, by },
      { from, bindings, rebound: [...changes.keys()] },
    );
  }

  async #publish(bundle: Bundle, change?: Change): Promise<Deployed> {
    const { sql, registry, clock, timeZone, wakeups } = this.#dependencies;
    const { tenant = "", name = null, source = null, by = null, activeFrom } = bundle;
    const now = clock.now();
    const unbound = readBundle(bundle, registry, new Map());
    const keys = unbound.flatMap(({ models }) => models.filter(({ hostCode }) => hostCode.length).map(({ id }) => id));
    const bindings = keys.length ? await definitions.latestBindings(sql, tenant, keys) : new Map<string, Bindings>();
    if (change?.bindings) bindings.set(change.from.key, change.bindings);
    const read = bindings.size ? readBundle(bundle, registry, bindings) : unbound;
    const advice: Finding[] = [];
    for (const model of read.flatMap(({ models }) => models)) advice.push(...((await bundle.advise?.(model)) ?? []));
    const deployment = {
      id: newId(),
      tenant,
      name,
      source,
      deployedBy: by,
      deployedAt: now,
      changedStep: change?.step ?? null,
      changedBindings: change?.rebound ?? [],
    };

    const result = await withConnection(sql, async (connection) => {
      await query(connection, "begin isolation level read committed");
      const earlier = bundle.ifChanged
        ? await newestResources(
            connection,
            deployment,
            read.map(({ name }) => name),
          )
        : [];
      const isSame = (a: Resource) => (b: Resource) => a.name === b.name && Buffer.compare(a.bytes, b.bytes) === 0;
      const changed = read.filter((resource) => !earlier.some(isSame(resource)));
      const resources = bundle.ifChanged === "deploy-changed" || !changed.length ? changed : read;
      if (resources.length) await connection.batch(insertDeployment(connection, deployment, resources));
      const from = change && (await requireLatest(connection, change.from));

      const models = resources
        .flatMap(({ id, models }) => models.map((model) => ({ resourceId: id, model })))
        .filter(({ model }) => model.id === (from?.key ?? bundle.only ?? model.id))
        // In one order, so that two files with the same processes cannot deadlock.
        .sort((a, b) => Buffer.compare(Buffer.from(a.model.id), Buffer.from(b.model.id)));
      const processes: definitions.Published[] = [];
      for (const { resourceId, model } of models) {
        const published = await definitions.insertDefinition(connection, {
          tenant,
          resourceId,
          processId: newId(),
          uid: newId(),
          model,
          suspended: from?.suspended ?? Boolean(activeFrom),
          scheduledFrom: from?.scheduledFrom ?? now,
        });
        const { definitionId, processId } = published;
        // Suspensions are copied, not moved: the old version still has its requests, and can be started by its id.
        const due: Job[] = from
          ? (await suspensionsOf(connection, from.definitionId)).map((job) => ({ ...job, id: newId(), definitionId }))
          : startTimersOf(model, definitionId, { now, timeZone });
        if (activeFrom)
          due.push(
            newJob({ kind: "suspension", data: { suspended: false, includeRequests: false } }, now, {
              definitionId,
              dueAt: activeFrom,
            }),
          );
        await connection.batch([
          // A new policy or binding is no reason for a schedule to begin again.
          from
            ? definitions.moveStartTimers(connection, published)
            : definitions.removeStartTimers(connection, processId),
          ...jobs.write(connection, { tenant, id: null }, due),
          ...subscriptions.write(connection, { tenant, id: null }, startSubscriptionsOf(model, definitionId, now)),
        ]);
        processes.push(published);
      }
      if (!from)
        await refuseRivalStarts(
          connection,
          processes.map(({ definitionId }) => definitionId),
        );
      const deployed = {
        deploymentId: resources.length ? deployment.id : (earlier[0]?.deploymentId ?? ""),
        processes,
        findings: [...resources.flatMap(({ findings }) => findings), ...advice],
        unbound: [...new Set(models.flatMap(({ model }) => model.unbound))],
      };
      await connection.batch([...(bundle.alongside?.(connection, deployed) ?? []), query(connection, "commit")]);
      return deployed;
    });
    wakeups.announce(jobsChannel);
    return result;
  }
}

const staleVersion = () =>
  new Refusal("stale-version", "A newer version was published meanwhile. Reload, and make the change again.");

/** Returns the version as it is under the lock. */
async function requireLatest(connection: Connection, { processId, version }: definitions.Definition) {
  const latest = await definitions.lockLatest(connection, processId);
  if (latest?.version !== version) throw staleVersion();
  return latest;
}

function readBundle({ resources }: Bundle, registry: Registry, bindings: Map<string, Bindings>) {
  if (!resources.length) throw new Refusal("invalid-input", "A deployment needs at least one file.");
  const read = resources.map(({ name, bytes, isModel }) => {
    const { processes, findings } = isModel
      ? readDefinitions(bytes, registry, bindings)
      : { processes: [], findings: [] };
    const models = processes.map(({ model }) => model);
    return { id: newId(), name: name ?? `${models[0]?.id}.bpmn`, bytes, models, findings };
  });
  const findings = read.flatMap((resource) => resource.findings);
  const errors = findings.filter(({ severity }) => severity === "error");
  if (errors[0]) {
    const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
    const byFile = read.length > 1 && { findingsByFile: read.map(({ name, findings }) => ({ name, findings })) };
    throw new Refusal("invalid-model", errors[0].message + more, { findings, ...byFile });
  }
  const repeated = (names: string[]) => names.find((name, index) => names.indexOf(name) < index);
  const key = repeated(read.flatMap(({ models }) => models.map(({ id }) => id)));
  if (key) throw new Refusal("invalid-input", `Two files of this deployment have a process "${key}".`);
  const name = repeated(read.map((resource) => resource.name));
  if (name) throw new Refusal("invalid-input", `Two files of this deployment are named "${name}".`);
  return read;
}
