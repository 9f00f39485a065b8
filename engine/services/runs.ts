// Makes the runs that commands and reads work on.

import type { Actor } from "../approvals/actor.ts";
import { reachesTenant } from "../approvals/actor.ts";
import { newId } from "../base/ids.ts";
import type { Language } from "../base/language.ts";
import { Refusal } from "../base/refusal.ts";
import { behaviours } from "../commands/behaviours.ts";
import type { Registry } from "../model/plugins.ts";
import { modelIn } from "../model/translated.ts";
import type { RowSource } from "../runtime/ledger.ts";
import { newInstance } from "../runtime/records.ts";
import { Run } from "../runtime/run.ts";
import type { DefinitionRef } from "../store/definitions.ts";
import { findCallee, readDefinition } from "../store/definitions.ts";
import * as store from "../store/requests.ts";
import type { Connection } from "../store/table.ts";
import type { Dependencies } from "./dependencies.ts";
import { directoryPorts } from "./directory.ts";

export interface Caller {
  actor?: Actor;
  /** Set while a job makes the call. */
  jobId?: string;
  /** Set for a call of Camunda's API, whose clients send no reason for an override. */
  isCamundaCall?: boolean;
  /** For a run that is only read: its models are translated. */
  language?: Language;
}

export type RunCall = Caller & { connection?: Connection; rows?: RowSource; registry?: Registry; onlyToken?: string };

type Stored = Pick<store.Loaded, "instance" | "variables"> & Partial<store.Loaded>;

/** The run reads more of its rows as it needs them, from `rows` or on a `connection`. With neither, it has all that it gets. */
export async function runOver(dependencies: Dependencies, stored: Stored, call: RunCall = {}) {
  const { sql, repository, directory, clock, timeZone } = dependencies;
  const { instance, variables, allowOverride = false, trustsCallers } = stored;
  const { actor, jobId, connection = sql, registry = dependencies.registry, language = dependencies.language } = call;
  const now = clock.now();
  const held = actor?.keyholdings?.filter(({ holder }) => holder === instance.requester && holder !== actor.id);
  const run = await Run.over(instance, variables, {
    now,
    timeZone,
    newId,
    actor: actor?.id ?? null,
    requesterKeys: held?.length ? held : undefined,
    mayOverrule: actor?.operates
      ? Boolean(actor.mayOverride && allowOverride && actor.id !== instance.recused)
      : !jobId,
    allowsOverride: allowOverride,
    needsReason: !(call.isCamundaCall && (trustsCallers || actor?.isServiceAccount)),
    jobId: jobId ?? null,
    registry,
    behaviours,
    onlyToken: call.onlyToken,
    rows: call.rows ?? (call.connection ? store.rowSource(connection, instance.id) : store.noRows),
    modelOf: async (definitionId) => modelIn((await repository.compiled(definitionId, connection)).model, language),
    findCallee: (callee) => findCallee(connection, instance.tenant, callee),
    hasIncident: () => store.hasIncident(connection, instance.id),
    ...directoryPorts(directory, connection, instance, now, call.connection ? undefined : dependencies.together),
  });
  run.ledger.adopt(stored);
  return run;
}

/** The run of a request that has not started yet. */
export async function newRun(dependencies: Dependencies, ref: DefinitionRef, { actor, jobId }: Caller): Promise<Run> {
  const [definition] = await dependencies.together(() => readDefinition(dependencies.sql, ref));
  if (!definition || !reachesTenant(actor, definition.tenant))
    throw new Refusal("not-found", "key" in ref ? `There is no process "${ref.key}".` : "There is no such version.");
  if (definition.suspended) throw processSuspended(definition.key);
  const instance = newInstance({
    ...definition,
    id: newId(),
    requester: actor?.id ?? null,
    now: dependencies.clock.now(),
  });
  return runOver(dependencies, { instance, variables: [] }, { actor, jobId });
}

export const processSuspended = (key: string) => new Refusal("suspended", `The process "${key}" is suspended.`);
