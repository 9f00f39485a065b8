// Stores this version's sample requests in flight, for every later version to finish. Run it, built, for a release.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { dataFolder, startApp } from "../tests/support/app.js";
import { countersign } from "../tests/support/command.js";
import { secret, stage } from "../tests/upgrade/in-flight.js";

// With no worker, notifications are left waiting too.
const settings = { COUNTERSIGN_DATA_DIR: dataFolder(), COUNTERSIGN_SECRET: secret, COUNTERSIGN_WORKER: "off" };
const app = await startApp(settings);
try {
  await stage((path, init) => fetch(app.url + path, init));
} finally {
  await app.stop();
}

const backup = join(dataFolder(), "backup.gz");
const { code, stderr } = await countersign(["backup", backup], settings);
if (code) throw new Error(stderr);
const text = gunzipSync(readFileSync(backup)).toString();
const { migrations } = JSON.parse(text.slice(0, text.indexOf("\n")));
const fixture = `tests/upgrade/fixtures/${migrations.at(-1)}.jsonl`;
writeFileSync(fixture, text, { flag: "wx" });
console.log(`Wrote ${fixture}`);
