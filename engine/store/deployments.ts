import type { Definition } from "./definitions.ts";
import { type Connection, query, type Statement } from "./table.ts";

export interface Resource {
  name: string;
  bytes: Uint8Array;
}

export interface NewDeployment {
  id: string;
  tenant: string;
  name: string | null;
  source: string | null;
  deployedBy: string | null;
  deployedAt: Date;
  changedStep: string | null;
  changedBindings: string[];
}

export function insertDeployment(
  connection: Connection,
  deployment: NewDeployment,
  resources: (Resource & { id: string })[],
): Statement[] {
  const { id, tenant, name, source, deployedBy, deployedAt, changedStep, changedBindings } = deployment;
  const insertResource = "insert into resource (id, deployment_id, name, bytes) values ($1, $2, $3, $4)";
  return [
    query(
      connection,
      `insert into deployment (id, tenant, name, source, deployed_by, deployed_at, changed_step, changed_bindings)
       values ($1, $2, $3, $4, $5, $6, $7, $8::text[])`,
      ...[id, tenant, name, source, deployedBy, deployedAt, changedStep, changedBindings],
    ),
    ...resources.map((resource) => query(connection, insertResource, resource.id, id, resource.name, resource.bytes)),
  ];
}

/**
 * For each of these names, the newest resource among deployments of the same name, source and tenant, newest first.
 * Nodes that deploy the same files as they start queue here, so that only the first makes a version.
 */
export async function newestResources(
  connection: Connection,
  { tenant, name, source }: NewDeployment,
  names: string[],
) {
  const [, rows] = await connection.batch([
    query(connection, "select pg_advisory_xact_lock(hashtext($1))", JSON.stringify([tenant, name, source])),
    query<Resource & { deploymentId: string }>(
      connection,
      `select name, bytes, "deploymentId" from (
         select distinct on (resource.name) resource.name, bytes, deployment_id as "deploymentId", number
         from resource join deployment on deployment.id = deployment_id
         where tenant = $1 and deployment.name is not distinct from $2 and source is not distinct from $3
         and deleted_at is null and resource.name = any($4::text[]) order by resource.name, number desc) newest
       order by number desc`,
      ...[tenant, name, source, names],
    ),
  ]);
  return rows;
}

/** The tenant's newest resource of each of these names, and if asked of each DMN file's name, newest first. */
export function newestSideFiles(
  connection: Connection,
  tenant: string,
  names: string[],
  { withDmn }: { withDmn: boolean },
) {
  return query<Resource>(
    connection,
    `select name, bytes from resource join (
       select distinct on (resource.name) resource.id, number from resource join deployment on deployment.id = deployment_id
       where tenant = $1 and (resource.name = any($2::text[]) or $3 and resource.name ilike '%.dmn%')
       order by resource.name, number desc) newest using (id)
     order by number desc`,
    ...[tenant, names, withDmn],
  );
}

const ownDefinitions = "resource_id in (select id from resource where deployment_id = $1)";

/** Hides a deployment and its versions. Returns nothing if it is unknown, or not in `tenant`. */
export async function markDeleted(connection: Connection, id: string, tenant: string | undefined, now: Date) {
  const [[deployment]] = await connection.batch([
    query<{ tenant: string }>(
      connection,
      "update deployment set deleted_at = $3 where id = $1 and tenant = coalesce($2, tenant) and deleted_at is null returning tenant",
      ...[id, tenant ?? null, now],
    ),
  ]);
  if (!deployment) return undefined;
  const processes = `select process_id from definition where ${ownDefinitions}`;
  const [, , definitions] = await connection.batch([
    // In the order that deployments take them.
    query(connection, `select from process where id in (${processes}) order by key collate "C" for no key update`, id),
    query(connection, `select from definition where ${ownDefinitions} for update`, id),
    query<Pick<Definition, "definitionId" | "key" | "version"> & { wasLatest: boolean }>(
      connection,
      `update definition set deleted = true from process where process.id = process_id and ${ownDefinitions}
       returning definition.id as "definitionId", key, version, version = latest_version as "wasLatest"`,
      id,
    ),
    query(
      connection,
      `delete from job where root_id is null and kind <> 'schedule' and definition_id in (select id from definition where ${ownDefinitions})`,
      id,
    ),
    query(
      connection,
      `update process set latest_version = (select coalesce(max(version), 0) from definition where process_id = process.id and not deleted)
       where id in (${processes})`,
      id,
    ),
  ]);
  return { tenant: deployment.tenant, definitions };
}
