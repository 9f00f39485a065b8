import { migrate } from "../../engine/store/migrate.ts";
import { createDatabase, findPostgres, startPostgres, templateName, withConnection } from "./postgres.js";
import { canRun } from "./requirements.js";

export default async function setup({ provide }) {
  if (!canRun("a PostgreSQL server's binaries", findPostgres())) return;
  const server = await startPostgres();
  await withConnection(await createDatabase(server.url, { name: templateName }), migrate);
  provide("postgresUrl", server.url);
  return server.stop;
}
