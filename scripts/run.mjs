// Behind `npm start`, `npm run demo` and `npm test`. It has no dependencies, so that each works on a fresh clone.
import "../bin/node-version.mjs";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const sources = [
  "app",
  "authoring",
  "common",
  "components",
  "engine",
  "messages",
  "server",
  "prisma/schema.prisma",
  "next.config.mjs",
];
const generated = join("server", "platform", "database", "generated");

async function run(command) {
  const env = {
    ...process.env,
    NEXT_TELEMETRY_DISABLED: "1",
    CHECKPOINT_DISABLE: "1",
    PRISMA_HIDE_UPDATE_MESSAGE: "1",
  };
  const [status] = await once(spawn(command, { cwd: root, env, shell: true, stdio: "inherit" }), "exit");
  if (status !== 0) throw new Error(`This failed: ${command}`);
}

const tool = (command) => run(`npx --no-install ${command}`);

function filesIn(path) {
  if (path === generated) return [];
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** Does the work unless its inputs are as they were when it last succeeded and its outputs are still there. */
async function whenChanged({ inputs, outputs, stamp, message }, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest("hex");
  const isThere = [stamp, ...outputs].every((path) => existsSync(join(root, path)));
  if (isThere && readFileSync(join(root, stamp), "utf8") === digest) return;
  console.log(message);
  rmSync(join(root, stamp), { force: true });
  await work();
  writeFileSync(join(root, stamp), digest);
}

function install() {
  const packages = {
    inputs: ["package-lock.json"],
    outputs: [],
    stamp: "node_modules/.installed",
    message: "Installing packages…",
  };
  // No package needs its install script, and our own `prepare` would build.
  return whenChanged(packages, () => run("npm ci --include=dev --ignore-scripts --no-audit --no-fund"));
}

function generate() {
  const client = {
    inputs: ["prisma/schema.prisma", "package-lock.json"],
    outputs: [generated],
    stamp: join(generated, ".generated"),
    message: "Generating the database client…",
  };
  return whenChanged(client, () => tool("prisma generate"));
}

function build() {
  const product = {
    inputs: [...sources, "package-lock.json"],
    outputs: ["dist/main.js", ".next/BUILD_ID"],
    stamp: "dist/.built",
    message: "Building, once for each change to the source…",
  };
  return whenChanged(product, async () => {
    rmSync(join(root, "dist"), { recursive: true, force: true });
    const bundle =
      "--bundle --splitting --chunk-names=chunks/[name]-[hash] --packages=external --platform=node --format=esm --target=node20 --log-level=warning";
    await tool(`esbuild main=server/boot/main.ts engine=engine/index.ts --outdir=dist ${bundle}`);
    await tool("next build");
    copyPdfReader();
  });
}

/** PDF.js finds its parts by their names, so it is served as it is. Its "legacy" build runs on last year's phones too. */
function copyPdfReader() {
  const from = join(root, "node_modules", "pdfjs-dist");
  const { version } = JSON.parse(readFileSync(join(from, "package.json"), "utf8"));
  const scripts = ["pdf.min.mjs", "pdf.worker.min.mjs"].map((name) => join("legacy", "build", name));
  for (const part of [...scripts, "cmaps", "standard_fonts", "wasm", "LICENSE"])
    cpSync(join(from, part), join(root, ".next", "static", "pdfjs", version, basename(part)), { recursive: true });
}

// Each of its threads would work out the libraries' types again, which more than doubles the CPU.
const tsc = (project = "tsconfig.json") => tool(`tsc --singleThreaded --project ${project}`);
const declareTypes = () => tsc("tsconfig.types.json");

/** `cases` is a folder of conformance cases, if there is one. */
async function test(cases) {
  const times = [];
  const secondsSince = (began) => Math.round((performance.now() - began) / 1000);
  async function inTurn(stages) {
    for (const [name, work] of Object.entries(stages)) {
      const began = performance.now();
      await work();
      times.push(`${name} ${secondsSince(began)} s`);
      console.log(`Done: ${times.at(-1)}`);
    }
  }

  async function sideBySide(...sides) {
    const ends = await Promise.allSettled(sides.map(inTurn));
    const failures = ends.flatMap(({ reason }) => reason?.message ?? []);
    if (failures.length) throw new Error(failures.join("\n"));
  }

  await inTurn({ install, generate });
  // Vitest reads the source, so it need not wait for the build.
  await sideBySide(
    { Vitest: () => tool("vitest run") },
    {
      lint: () => tool("biome ci --error-on-warnings"),
      build,
      declarations: declareTypes,
      ...(cases && { conformance: () => run(`node scripts/conformance.mjs "${cases}"`) }),
    },
  );
  // Playwright's set-up leaves a core idle.
  await sideBySide({ Playwright: () => tool("playwright test") }, { types: tsc });
  console.log(`Stages: ${times.join(", ")}. In all: ${secondsSince(0)} s.`);
}

/** npm runs `prepare` before it packs, and after it has installed the packages itself. */
function stepsOf(command, operand) {
  if (command === "prepare") return [generate, build, declareTypes];
  if (command === "test") return [() => test(operand)];
  return [install, generate, build];
}

const [command, operand] = process.argv.slice(2);
try {
  for (const step of stepsOf(command, operand)) await step();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
// In this process, so that a signal reaches the server itself. For that the scripts also begin with `exec`: Debian's sh
// would stay between npm and the server, and pass no signal on.
if (!["prepare", "test", "build"].includes(command)) await import("../dist/main.js");
