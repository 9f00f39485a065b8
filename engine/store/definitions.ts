import { type Connection, query, type Statement } from "./table.ts";

export interface Latest {
  definitionId: string;
  version: number;
  recuseRequester: boolean;
}

export async function latestDefinition(
  connection: Connection,
  tenant: string,
  key: string,
): Promise<Latest | undefined> {
  const [latest] = await query<Latest>(
    connection,
    `select definition.id as "definitionId", version, recuse_requester as "recuseRequester" from process
     join definition on process_id = process.id and version = latest_version where tenant = $1 and key = $2`,
    tenant,
    key,
  );
  return latest;
}

export interface Source {
  key: string;
  fileName: string;
  bytes: Uint8Array;
}

export async function sourceOf(connection: Connection, definitionId: string): Promise<Source | undefined> {
  const [source] = await query<Source>(
    connection,
    `select key, resource.name as "fileName", bytes from definition
     join process on process.id = process_id join resource on resource.id = resource_id where definition.id = $1`,
    definitionId,
  );
  return source;
}

export interface NewDeployment {
  id: string;
  resourceId: string;
  tenant: string;
  deployedBy: string | null;
  deployedAt: Date;
  changedStep: string | null;
  fileName: string;
  bytes: Uint8Array;
}

export function insertDeployment(connection: Connection, deployment: NewDeployment): Statement[] {
  const { id, resourceId, tenant, deployedBy, deployedAt, changedStep, fileName, bytes } = deployment;
  return [
    query(
      connection,
      "insert into deployment (id, tenant, deployed_by, deployed_at, changed_step) values ($1, $2, $3, $4, $5)",
      ...[id, tenant, deployedBy, deployedAt, changedStep],
    ),
    query(
      connection,
      "insert into resource (id, deployment_id, name, bytes) values ($1, $2, $3, $4)",
      resourceId,
      id,
      fileName,
      bytes,
    ),
  ];
}

export interface Published {
  processId: string;
  definitionId: string;
  key: string;
  version: number;
}

/** The process's row hands out version numbers, so simultaneous deployments queue and never share one. */
export async function insertDefinition(
  connection: Connection,
  { tenant, resourceId }: NewDeployment,
  { processId, definitionId, key, name }: Omit<Published, "version"> & { name: string },
): Promise<Published> {
  const [published] = await query<Published>(
    connection,
    `with numbered as (
       insert into process (id, tenant, key, latest_version) values ($1, $2, $3, 1)
       on conflict (tenant, key) do update set latest_version = process.latest_version + 1 returning id, latest_version)
     insert into definition (id, process_id, version, name, resource_id) select $4, id, latest_version, $5, $6 from numbered
     returning process_id as "processId", id as "definitionId", $3 as key, version`,
    ...[processId, tenant, key, definitionId, name, resourceId],
  );
  if (!published) throw new Error(`No version of "${key}" was stored.`);
  return published;
}
