import { equal, match, ok } from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scriptTask } from "../server/logic-flows/models.js";
import { startApp } from "../support/app.js";
import { countersign } from "../support/command.js";
import { approvers, extensions, policy, straight, userTask } from "../support/models.js";
import { password } from "../support/passwords.js";

/** Its script runs in the sandbox's own thread, which must find its files wherever the package is. */
const model = straight(
  "budget",
  scriptTask("work", 'execution.setVariable("answer", 6 * 7)'),
  userTask("vote", undefined, {}, extensions(policy("all-pass"), approvers("admin"))),
);

/** npx does not pass a signal on, so it goes to the whole group, as a terminal's does. */
const npxIn = (cwd) => (args, env) => {
  const child = spawn("npx", ["--no", "--", "countersign", ...args], { cwd, env, detached: true });
  return Object.assign(child, { kill: (signal) => process.kill(-child.pid, signal) });
};

export async function tryCommand(folder, databaseUrl) {
  const launch = npxIn(folder);
  async function run(args, expected, settings, input) {
    const { code, stdout, stderr } = await countersign(args, settings, { launch, input });
    equal(code, 0, stderr);
    match(stdout, expected);
    console.log(`  countersign ${args[0]}`);
  }
  async function serving(command, settings, use) {
    const app = await startApp(settings, [command], launch);
    try {
      await use(app);
    } finally {
      await app.stop();
    }
    match(app.output(), /"Stopped"/);
    console.log(`  countersign ${command}`);
  }

  writeFileSync(join(folder, "budget.bpmn"), model);
  await run(["--version"], /^\d+\.\d+\.\d+/);
  await run(["check", "budget.bpmn"], /no findings/);
  // Empty, so that the default applies.
  const first = { COUNTERSIGN_DATA_DIR: "" };
  let id;
  let key;
  await serving("start", first, async (app) => {
    await page(app, "/sign-in", "Sign-in name");
    await app.ok("POST", "/processes", model);
    ({ id } = await app.ok("POST", "/requests", { process: "budget" }));
    ({ key } = await app.ok("GET", "/evidence-key"));
  });
  await run(["backup", "backup.gz"], /Backed up/, first);
  const restored = { COUNTERSIGN_DATA_DIR: "restored" };
  await run(["restore", "backup.gz"], /Restored/, restored);
  copyFileSync(join(folder, "data", "secret"), join(folder, "restored", "secret"));
  const moved = { ...restored, DATABASE_URL: databaseUrl };
  await run(["move"], /Moved/, moved);
  await run(["reset-password", "admin"], /is changed/, moved, password);
  await serving("worker", moved, async ({ url }) => equal((await fetch(`${url}/api/health`)).status, 200));
  await serving("start", moved, async (app) => {
    const { tasks, variables } = await app.ok("GET", `/requests/${id}`);
    equal(variables.answer, 42);
    equal((await app.ok("POST", `/tasks/${tasks[0].id}/approve`)).requestStatus, "approved");
    writeFileSync(join(folder, "audit.json"), JSON.stringify(await app.ok("GET", `/requests/${id}/audit-pack`)));
  });
  await run(["verify", "audit.json", `--key=${key}`], /Verified/);
  await serving("demo", first, async (app) => {
    await page(app, "/sign-in", "Priya");
    await pdfReader(app);
  });
}

/** No page names these files until a PDF is opened. */
async function pdfReader({ url }) {
  const { version } = JSON.parse(readFileSync("node_modules/pdfjs-dist/package.json", "utf8"));
  for (const part of ["pdf.min.mjs", "pdf.worker.min.mjs", "cmaps/GBK-EUC-H.bcmap", "wasm/jbig2.wasm"])
    equal((await fetch(`${url}/_next/static/pdfjs/${version}/${part}`)).status, 200, part);
}

async function page({ url }, path, words) {
  const html = await (await fetch(url + path)).text();
  ok(html.includes(words), `${path} lacks "${words}"`);
  const assets = new Set(html.match(/\/_next\/static\/[^"\\]+/g));
  ok(assets.size > 0);
  for (const asset of assets) equal((await fetch(url + asset)).status, 200, asset);
}

export function tryLibrary(folder, databaseUrl) {
  const run = (command, ...args) =>
    execFileSync(command, args, {
      cwd: folder,
      env: { PATH: process.env.PATH, DATABASE_URL: databaseUrl },
      encoding: "utf8",
    });
  copyFileSync("tests/package/consumer.mts", join(folder, "consumer.mts"));
  run("npx", ..."--no -- tsc --strict --module nodenext --target es2023 --types node consumer.mts".split(" "));
  equal(run(process.execPath, "consumer.mjs"), "approved 42 true\n");
  console.log("  import from countersign/engine, with types");
}
