import type { Binding, Bindings } from "../model/bindings.ts";
import type { ProcessModel } from "../model/graph.ts";
import type { Safeguards } from "../model/safeguards.ts";
import { defaultSafeguards, noSafeguards } from "../model/safeguards.ts";
import type { Callee } from "../runtime/run.ts";
import { type Connection, query, requireRow, type Statement } from "./table.ts";

export interface Definition {
  definitionId: string;
  processId: string;
  tenant: string;
  key: string;
  version: number;
  suspended: boolean;
  scheduledFrom: Date;
  recuseRequester: boolean;
}

/** The newest version of a process, or one version by its id. */
export type DefinitionRef = { tenant: string; key: string } | { definitionId: string };

const definitions = `select definition.id as "definitionId", process_id as "processId", tenant, key, version, suspended,
  scheduled_from as "scheduledFrom", recuse_requester as "recuseRequester" from process join definition on process_id = process.id`;

export function readDefinition(connection: Connection, ref: DefinitionRef) {
  if (!("key" in ref))
    return query<Definition>(connection, `${definitions} where definition.id = $1 and not deleted`, ref.definitionId);
  const text = `${definitions} where tenant = $1 and key = $2 and version = latest_version`;
  return query<Definition>(connection, text, ref.tenant, ref.key);
}

export const findDefinition = async (connection: Connection, ref: DefinitionRef): Promise<Definition | undefined> =>
  (await readDefinition(connection, ref))[0];

/** A call stays in its caller's tenant, unless it may fall back to a process that has none. */
export async function findCallee(connection: Connection, tenant: string, { called, by, value, mayFallBack }: Callee) {
  const deploymentOf = (resource: string) => `(select deployment_id from resource where id = ${resource})`;
  const [which, order] = {
    latest: ["key = $1", "$2::text is null"],
    id: ["definition.id = $1", "$2::text is null"],
    version: ["key = $1 and version::text = $2", "$2::text is null"],
    versionTag: ["key = $1 and version_tag = $2", "$2::text is null"],
    // Changing a policy or a binding publishes the caller alone, so the newest has to do where its deployment has none.
    deployment: [
      "key = $1",
      `${deploymentOf("resource_id")} = ${deploymentOf("(select resource_id from definition where id = $2)")}`,
    ],
  }[by];
  const [found] = await query<Definition>(
    connection,
    `${definitions} where ${which} and not deleted and tenant = any($3::text[])
     order by tenant desc, ${order} desc, version desc limit 1`,
    ...[called, value, mayFallBack ? [tenant, ""] : [tenant]],
  );
  return found;
}

/** Waits for a suspension or deletion that is under way, so that neither misses a request that starts beside it. */
export function lockStartable(connection: Connection, definitionId: string): Statement {
  const rows = "select from definition where id = $1 and not suspended and not deleted for key share";
  return requireRow(connection, "startable", rows, definitionId);
}

/** For one batch. */
export function writeSuspended(connection: Connection, definitionId: string, suspended: boolean): Statement[] {
  return [
    query(connection, "select from definition where id = $1 for update", definitionId),
    query(connection, "update definition set suspended = $2 where id = $1", definitionId, suspended),
  ];
}

/** Returns the settings as they then are, or nothing if there is no such process. */
export async function writeSafeguards(
  connection: Connection,
  { tenant, key }: { tenant: string; key: string },
  { recuseRequester, allowOverride }: Partial<Safeguards>,
): Promise<Safeguards | undefined> {
  const [written] = await query<Safeguards>(
    connection,
    `update process set recuse_requester = coalesce($3, recuse_requester), allow_override = coalesce($4, allow_override)
     where tenant = $1 and key = $2 and latest_version > 0
     returning recuse_requester as "recuseRequester", allow_override as "allowOverride"`,
    ...[tenant, key, recuseRequester ?? null, allowOverride ?? null],
  );
  return written;
}

export interface Source {
  key: string;
  fileName: string;
  bytes: Uint8Array;
  bindings: Record<string, Binding>;
}

export async function sourceOf(connection: Connection, definitionId: string): Promise<Source | undefined> {
  const [source] = await query<Source>(
    connection,
    `select key, resource.name as "fileName", bytes, bindings from definition
     join process on process.id = process_id join resource on resource.id = resource_id where definition.id = $1`,
    definitionId,
  );
  return source;
}

export interface Published {
  processId: string;
  definitionId: string;
  key: string;
  version: number;
}

export interface NewDefinition {
  tenant: string;
  resourceId: string;
  processId: string;
  uid: string;
  model: ProcessModel;
  suspended: boolean;
  scheduledFrom: Date;
  /** It counts only for a new process. */
  trustsCallers: boolean;
}

/** The process's row is locked first, so simultaneous deployments queue and never share a version number. */
export async function insertDefinition(connection: Connection, definition: NewDefinition): Promise<Published> {
  const { tenant, resourceId, processId, uid, model, suspended, scheduledFrom, trustsCallers } = definition;
  const { recuseRequester, allowOverride } = trustsCallers ? noSafeguards : defaultSafeguards;
  const { id: key, name = key, documentation = null, executable } = model;
  const { category = null, versionTag = null, historyDays = null, startableInTasklist } = model.listing;
  const [, [published]] = await connection.batch([
    // A process whose versions were all deleted is new again, but deleting them is no way to shed a safeguard.
    query(
      connection,
      `insert into process (id, tenant, key, latest_version, recuse_requester, allow_override, trusts_callers)
       values ($1, $2, $3, 0, $4, $5, $6)
       on conflict (tenant, key) do update
       set recuse_requester = process.recuse_requester or process.latest_version = 0 and $4,
         allow_override = process.allow_override and (process.latest_version > 0 or $5),
         trusts_callers = process.trusts_callers and (process.latest_version > 0 or $6)`,
      ...[processId, tenant, key, recuseRequester, allowOverride, trustsCallers],
    ),
    // The id has Camunda's form, which scripts take apart, unless that would pass its 64 characters.
    query<Published>(
      connection,
      `with numbered as (
         update process set latest_version = (select coalesce(max(version), 0) + 1 from definition where process_id = process.id)
         where tenant = $1 and key = $2 returning id, latest_version, concat(key, ':', latest_version, ':', $3::text) as long_id)
       insert into definition (id, process_id, version, name, resource_id, executable, description, category, version_tag,
         history_days, startable_in_tasklist, suspended, scheduled_from, bindings, translations)
       select case when length(long_id) <= 64 then long_id else $3 end, id, latest_version, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13,
         $14::text::jsonb, $15::text::jsonb
       from numbered returning process_id as "processId", id as "definitionId", $2 as key, version`,
      ...[
        tenant,
        key,
        uid,
        name,
        resourceId,
        executable,
        documentation,
        category,
        versionTag,
        historyDays,
        startableInTasklist,
        suspended,
        scheduledFrom,
        JSON.stringify(
          Object.fromEntries(model.hostCode.flatMap(({ name, binding }) => (binding ? [[name, binding]] : []))),
        ),
        JSON.stringify(model.translations),
      ],
    ),
  ]);
  if (!published) throw new Error(`No version of "${key}" was stored.`);
  return published;
}

/** A start timer's firing shares this lock, so that it cannot set an old version's timer again behind a deployment. */
export function shareProcessLock(connection: Connection, definitionId: string): Statement {
  return query(
    connection,
    "select from process where id = (select process_id from definition where id = $1) for share",
    definitionId,
  );
}

const startTimersOf = "kind = 'start-timer' and definition_id in (select id from definition where process_id = $1)";

export function removeStartTimers(connection: Connection, processId: string): Statement {
  return query(connection, `delete from job where ${startTimersOf}`, processId);
}

/** The lease goes too: a firing that is under way would start the old version. */
export function moveStartTimers(connection: Connection, { processId, definitionId }: Published): Statement {
  const text = `update job set definition_id = $2, lease_id = null, lease_until = null where ${startTimersOf}`;
  return query(connection, text, processId, definitionId);
}

/** The process's newest version. Until the commit, none is added or deleted, and this one is not suspended or resumed. */
export async function lockLatest(connection: Connection, tenant: string, key: string): Promise<Definition | undefined> {
  const latest = `${definitions} where tenant = $1 and key = $2 and version = latest_version for share of definition`;
  const [, [found]] = await connection.batch([
    query(connection, "select from process where tenant = $1 and key = $2 for no key update", tenant, key),
    query<Definition>(connection, latest, tenant, key),
  ]);
  return found;
}

/** The versions that were made here from the one before, newest first: by a change to one `step`, or by a draft. */
export function editsOf(connection: Connection, processId: string) {
  return query<{ definitionId: string; previousId: string; step: string | null }>(
    connection,
    `select id as "definitionId", previous as "previousId", changed_step as step from (
       select definition.id, version, changed_step, source, lag(definition.id) over (order by version) as previous
       from definition join resource on resource.id = resource_id join deployment on deployment.id = deployment_id
       where process_id = $1 and not deleted) versions
     where previous is not null and (changed_step is not null or source = 'draft') order by version desc`,
    processId,
  );
}

/** The newest versions that have bindings: of the processes with these keys, or with null of all in the tenant. */
export async function boundVersions(
  connection: Connection,
  tenant: string,
  keys: string[] | null,
  /** Read in place of the newest, unless it has been deleted. */
  version?: number,
): Promise<{ key: string; definitionId: string; bindings: Bindings }[]> {
  const rows = await query<Pick<Source, "key" | "bindings"> & { definitionId: string }>(
    connection,
    `select key, definition.id as "definitionId", bindings
     from process join definition on process_id = process.id and version = coalesce(
       (select version from definition where process_id = process.id and version = $3::int and not deleted), latest_version)
     where tenant = $1 and ($2::text[] is null or key = any($2::text[])) and bindings <> '{}'`,
    ...[tenant, keys, version ?? null],
  );
  return rows.map((row) => ({ ...row, bindings: new Map(Object.entries(row.bindings)) }));
}
