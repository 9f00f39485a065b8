// Plays a folder of conformance cases against the built product, through its Camunda REST API. Any miss fails it.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { startApp } from "../tests/support/app.js";
import { password } from "../tests/support/passwords.js";
import { findPostgres, startPostgres } from "../tests/support/postgres.js";

const [folder, only] = process.argv.slice(2);
if (!folder) throw new Error("Usage: node scripts/conformance.mjs <folder with run.mjs> [part of a name]");
const { bundledCases, playCases } = await import(pathToFileURL(resolve(folder, "run.mjs")).href);
const { cases, readModel } = bundledCases(only);

const server = findPostgres() && (await startPostgres());
let app;
try {
  app = await startApp({ COUNTERSIGN_WORKER: "off", DATABASE_URL: server?.url });
  const failed = await playCases({ url: `${app.url}/engine-rest`, credentials: `admin:${password}`, cases, readModel });
  console.log(`${cases.length - failed.length} of ${cases.length} conformance cases passed.`);
  process.exitCode = failed.length || !cases.length ? 1 : 0;
} finally {
  await app?.stop();
  await server?.stop();
}
