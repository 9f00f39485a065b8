import { newId } from "../base/ids.ts";
import { Refusal } from "../base/refusal.ts";
import { type Reading, readDefinitions } from "../compile/read/definitions.ts";
import { withinLimits } from "../model/analysis.ts";
import type { Binding, Bindings } from "../model/bindings.ts";
import type { Finding } from "../model/finding.ts";
import type { ProcessModel } from "../model/graph.ts";
import * as definitions from "../store/definitions.ts";
import { insertDeployment, type NewDeployment, newestResources, type Resource } from "../store/deployments.ts";
import { suspensionsOf } from "../store/jobs.ts";
import { refuseRivalStarts, startSubscriptionsOf } from "../store/subscriptions.ts";
import { summarized, writeSummary } from "../store/summaries.ts";
import { type Connection, query } from "../store/table.ts";
import { jobs, subscriptions } from "../store/tables.ts";
import { withConnection } from "../store/transaction.ts";
import { checkBinding, checkVerdictsAreUsed } from "./check-binding.ts";
import type { Dependencies } from "./dependencies.ts";
import { inheritanceOf } from "./inherited-bindings.ts";
import { startTimersOf } from "./jobs/start-timers.ts";
import { suspensionAfter } from "./jobs/suspensions.ts";
import { jobsChannel } from "./jobs/wakeups.ts";
import { type LostSetting, lostSettings, refuseLosses } from "./own-settings.ts";
import type { Alongside } from "./runner.ts";

export interface Deploying {
  bytes: Uint8Array;
  fileName?: string;
  tenant?: string;
  by?: string;
  /** The id of the one process to publish. The file's others keep the versions that they have. */
  only?: string;
  /** Publishes the file although it undoes policies, people or step settings that were set here. */
  discardSettings?: boolean;
  /** Findings of the caller's own about each process, for the answer. */
  advise?(model: ProcessModel): Promise<Finding[]>;
  alongside?: Alongside<Deployed>;
}

/** Several files at once. Those that are not `isModel` are only kept. */
export interface Bundle extends Omit<Deploying, "bytes" | "fileName" | "advise"> {
  resources: { name?: string; bytes: Uint8Array; isModel: boolean }[];
  name?: string;
  source?: string;
  /** Compares with the last deployment of this name and source, and stores nothing if no file has changed. */
  ifChanged?: "deploy-all" | "deploy-changed";
  /** Its versions are suspended until then. */
  activeFrom?: Date;
  /** Those of its processes that are new recuse nobody and allow overrides, which on `/engine-rest` need no reason. */
  trustsCallers?: boolean;
  /** The version of `only` whose bindings are inherited, if not the newest. */
  bindingsFrom?: number;
  /** Set by `bundleAfter`. `rebound` names the bindings that differ from those of `from`. */
  change?: { from: definitions.Definition; step?: string; bindings: Bindings; rebound: string[] };
}

/** How a version differs from the last: in one step of its file, or in its bindings, where null takes one away. */
export type Change = { step: string; bytes: Uint8Array } | { bindings: Map<string, Binding | null> };

/** A file of a bundle, compiled. */
export interface ReadResource extends Resource, Reading {
  /** Those of its processes that the bundle publishes. */
  models: ProcessModel[];
}

export interface Deployed {
  /** That of the earlier deployment, if nothing had changed. `processes` is then empty. */
  deploymentId: string;
  processes: definitions.Published[];
  findings: Finding[];
  unbound: string[];
}

interface NewVersion {
  resourceId: string;
  model: ProcessModel;
  /** The newest version so far, as it is under the lock. */
  previous?: definitions.Definition;
  /** Whether it is only a change to `previous`. */
  isChange: boolean;
  activeFrom?: Date;
  trustsCallers: boolean;
}

/** Publishing is `read`, then `store`. Between the two, a host adds the findings of its own checks. */
export class Deployments {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  async deploy({ bytes, fileName, advise, ...rest }: Deploying): Promise<Deployed> {
    const bundle = { ...rest, resources: [{ name: fileName, bytes, isModel: true }] };
    const resources = await this.read(bundle);
    refuseFaults(resources);
    for (const { processes, findings } of resources)
      for (const { model } of processes) findings.push(...((await advise?.(model)) ?? []));
    return this.store(bundle, resources);
  }

  /** What publishes the next version with this change. Storing it is refused if `definitionId` is no longer the latest. */
  async bundleAfter(definitionId: string, change: Change): Promise<Bundle> {
    const { sql, repository, registry } = this.#dependencies;
    const from = await definitions.findDefinition(sql, { definitionId });
    if (!from) throw staleVersion();
    const source = await repository.source(definitionId);
    const bindings: Bindings = new Map(Object.entries(source.bindings));
    const withFile = (bytes: Uint8Array) => ({
      tenant: from.tenant,
      only: from.key,
      resources: [{ name: source.fileName, bytes, isModel: true }],
    });
    if ("step" in change)
      return { ...withFile(change.bytes), change: { from, step: change.step, bindings, rebound: [] } };

    const { model } = await repository.compiled(definitionId);
    for (const [name, binding] of change.bindings) {
      checkBinding(model, registry, name, binding);
      if (binding) bindings.set(name, binding);
      else bindings.delete(name);
    }
    const bundle = { ...withFile(source.bytes), change: { from, bindings, rebound: [...change.bindings.keys()] } };
    for (const { models } of await this.read(bundle))
      for (const rebound of models) checkVerdictsAreUsed(rebound, change.bindings);
    return bundle;
  }

  /** Compiles each file with the bindings that its processes inherit. A fault in a file is a finding, and no refusal yet. */
  async read(bundle: Bundle): Promise<ReadResource[]> {
    const { registry } = this.#dependencies;
    const { resources, tenant = "", only, change, bindingsFrom } = bundle;
    const readWith = (bindings: Map<string, Bindings>) =>
      withinLimits(() =>
        resources.map(({ name, bytes, isModel }) => {
          const reading = isModel ? readDefinitions(bytes, registry, bindings) : { processes: [], findings: [] };
          const all = reading.processes.map(({ model }) => model);
          const models = all.filter(({ id }) => id === (only ?? id));
          return { ...reading, name: name ?? `${all[0]?.id}.bpmn`, bytes, models };
        }),
      );
    if (change) return readWith(new Map([[change.from.key, change.bindings]]));
    // Only the files say which processes they hold, so the first reading is without bindings.
    const bare = readWith(new Map());
    const models = bare.flatMap((each) => each.models);
    const others = bare.filter((_, index) => !resources[index]?.isModel);
    const { bindings, ended } = await inheritanceOf(this.#dependencies, { tenant, models, others, bindingsFrom });
    const read = bindings.size ? readWith(bindings) : bare;
    for (const { models, findings } of read) findings.push(...models.flatMap(({ id }) => ended.get(id) ?? []));
    return read;
  }

  /** What was set here, and would be undone by publishing these processes. */
  async lostBy(tenant: string, models: ProcessModel[]): Promise<LostSetting[]> {
    const { sql, repository } = this.#dependencies;
    const lost: LostSetting[] = [];
    for (const model of models) {
      const latest = await definitions.findDefinition(sql, { tenant, key: model.id });
      if (latest) lost.push(...(await lostSettings({ repository, connection: sql }, latest, model)));
    }
    return lost;
  }

  /** Makes a version of each process, in one transaction. Any finding that is an error refuses them all. */
  async store(bundle: Bundle, resources: ReadResource[]): Promise<Deployed> {
    const { sql, wakeups } = this.#dependencies;
    refuseFaults(resources);
    const deployed = await withConnection(sql, async (connection) => {
      await query(connection, "begin isolation level read committed");
      const written = await this.#write(connection, bundle, resources);
      await connection.batch([...(bundle.alongside?.(connection, written) ?? []), query(connection, "commit")]);
      return written;
    });
    wakeups.announce(jobsChannel);
    return deployed;
  }

  async #write(connection: Connection, bundle: Bundle, read: ReadResource[]): Promise<Deployed> {
    const { change, activeFrom, ifChanged, trustsCallers = false } = bundle;
    const deployment = deploymentOf(bundle, this.#dependencies.clock.now());
    const names = read.map(({ name }) => name);
    const earlier = ifChanged ? await newestResources(connection, deployment, names) : [];
    // A model that is the same needs a new version too, if a file beside it has ended one of its bindings.
    const changed = read.filter(
      (resource) =>
        !earlier.some((each) => isSameFile(each, resource)) ||
        resource.findings.some(({ rule }) => rule === "binding-ended"),
    );
    if (!changed.length)
      return { deploymentId: earlier[0]?.deploymentId ?? "", processes: [], findings: [], unbound: [] };

    const resources = (ifChanged === "deploy-changed" ? changed : read).map((each) => ({ ...each, id: newId() }));
    await connection.batch(insertDeployment(connection, deployment, resources));
    const common = { isChange: change !== undefined, activeFrom, trustsCallers };
    const versions: NewVersion[] = resources
      .flatMap(({ id, models }) => models.map((model) => ({ resourceId: id, model, ...common })))
      // In one order, so that two files with the same processes cannot deadlock.
      .sort((a, b) => Buffer.compare(Buffer.from(a.model.id), Buffer.from(b.model.id)));
    const processes: definitions.Published[] = [];
    const lost: LostSetting[] = [];
    for (const version of versions) {
      const previous = await definitions.lockLatest(connection, deployment.tenant, version.model.id);
      if (change && previous?.version !== change.from.version) throw staleVersion();
      if (previous && !change && !bundle.discardSettings)
        lost.push(...(await lostSettings({ ...this.#dependencies, connection }, previous, version.model)));
      processes.push(await this.#writeVersion(connection, deployment, { ...version, previous }));
    }
    refuseLosses(lost);
    const definitionIds = processes.map(({ definitionId }) => definitionId);
    if (!change) await refuseRivalStarts(connection, definitionIds);
    return {
      deploymentId: deployment.id,
      processes,
      findings: resources.flatMap(({ findings }) => findings),
      unbound: unboundIn(versions.map(({ model }) => model)),
    };
  }

  async #writeVersion(connection: Connection, { tenant, deployedAt: now }: NewDeployment, version: NewVersion) {
    const { resourceId, model, previous, isChange, activeFrom, trustsCallers } = version;
    const planned = previous ? await suspensionsOf(connection, previous.definitionId) : [];
    const suspension = suspensionAfter({ suspended: previous?.suspended ?? false, jobs: planned }, activeFrom, now);
    const published = await definitions.insertDefinition(connection, {
      tenant,
      resourceId,
      processId: newId(),
      uid: newId(),
      model,
      suspended: suspension.suspended,
      scheduledFrom: previous && isChange ? previous.scheduledFrom : now,
      trustsCallers,
    });
    const { definitionId, processId } = published;
    const timers = isChange ? [] : startTimersOf(model, definitionId, { now, timeZone: this.#dependencies.timeZone });
    const due = [...timers, ...suspension.jobs.map((job) => ({ ...job, definitionId }))];
    await connection.batch([
      // A new policy or binding is no reason for a schedule to begin again.
      isChange
        ? definitions.moveStartTimers(connection, published)
        : definitions.removeStartTimers(connection, processId),
      writeSummary(connection, this.#dependencies.registry, definitionId, summarized(model)),
      ...jobs.write(connection, { tenant, id: null }, due),
      ...subscriptions.write(connection, { tenant, id: null }, startSubscriptionsOf(model, definitionId, now)),
    ]);
    return published;
  }
}

/** The names that need a binding or a plugin before these processes can start. */
export const unboundIn = (models: ProcessModel[]) => [...new Set(models.flatMap(({ unbound }) => unbound))];

export const staleVersion = () =>
  new Refusal("stale-version", "A newer version was published meanwhile. Reload, and make the change again.");

function deploymentOf({ tenant = "", name, source, by, change }: Bundle, now: Date): NewDeployment {
  return {
    id: newId(),
    tenant,
    name: name ?? null,
    source: source ?? null,
    deployedBy: by ?? null,
    deployedAt: now,
    changedStep: change?.step ?? null,
    changedBindings: change?.rebound ?? [],
  };
}

const isSameFile = (a: Resource, b: Resource) => a.name === b.name && Buffer.compare(a.bytes, b.bytes) === 0;

/** Refuses files that cannot be stored together, or of which one has an error. */
export function refuseFaults(resources: ReadResource[]): void {
  if (!resources.length) throw new Refusal("invalid-input", "A deployment needs at least one file.");
  const findings = resources.flatMap((resource) => resource.findings);
  const errors = findings.filter(({ severity }) => severity === "error");
  if (errors[0]) {
    const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
    const findingsByFile = resources.map(({ name, findings }) => ({ name, findings }));
    const details = resources.length > 1 ? { findings, findingsByFile } : { findings };
    throw new Refusal("invalid-model", errors[0].message + more, details);
  }
  const repeated = (names: string[]) => names.find((name, index) => names.indexOf(name) < index);
  const key = repeated(resources.flatMap(({ processes }) => processes.map(({ model }) => model.id)));
  if (key) throw new Refusal("invalid-input", `Two files of this deployment have a process "${key}".`);
  const name = repeated(resources.map((resource) => resource.name));
  if (name) throw new Refusal("invalid-input", `Two files of this deployment are named "${name}".`);
}
