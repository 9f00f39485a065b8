import { findPostgres, startPostgres } from "./postgres.js";
import { canRun } from "./requirements.js";

export default async function setup({ provide }) {
  if (!canRun("a PostgreSQL server's binaries", findPostgres())) return;
  const server = await startPostgres();
  provide("postgresUrl", server.url);
  return server.stop;
}
