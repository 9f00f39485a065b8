import postgres from "postgres";
import { migrate } from "../../engine/store/migrate.ts";
import { createDatabase, findPostgres, startPostgres, templateName } from "./postgres.js";
import { canRun } from "./requirements.js";

export default async function setup({ provide }) {
  if (!canRun("a PostgreSQL server's binaries", findPostgres())) return;
  const server = await startPostgres();
  const template = postgres(await createDatabase(server.url, { name: templateName }), { max: 1, onnotice() {} });
  await migrate(template);
  // PostgreSQL copies a database only while nobody is connected to it.
  await template.end();
  provide("postgresUrl", server.url);
  return server.stop;
}
