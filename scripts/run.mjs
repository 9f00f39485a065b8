// Behind `npm start`, `npm run demo` and `npm test`. It has no dependencies, so that each works on a fresh clone.
import "../bin/node-version.mjs";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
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

function run(command) {
  const env = {
    ...process.env,
    NEXT_TELEMETRY_DISABLED: "1",
    CHECKPOINT_DISABLE: "1",
    PRISMA_HIDE_UPDATE_MESSAGE: "1",
  };
  const { status } = spawnSync(command, { cwd: root, env, shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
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
function whenChanged({ inputs, outputs, stamp, message }, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest("hex");
  const isThere = [stamp, ...outputs].every((path) => existsSync(join(root, path)));
  if (isThere && readFileSync(join(root, stamp), "utf8") === digest) return;
  console.log(message);
  rmSync(join(root, stamp), { force: true });
  work();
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
  whenChanged(packages, () => run("npm ci --include=dev --ignore-scripts --no-audit --no-fund"));
}

function build() {
  const outputs = ["dist/main.js", ".next/BUILD_ID", generated];
  const product = {
    inputs: [...sources, "package-lock.json"],
    outputs,
    stamp: "dist/.built",
    message: "Building, once for each change to the source…",
  };
  whenChanged(product, () => {
    tool("prisma generate");
    rmSync(join(root, "dist"), { recursive: true, force: true });
    const bundle =
      "--bundle --splitting --chunk-names=chunks/[name]-[hash] --packages=external --platform=node --format=esm --target=node20 --log-level=warning";
    tool(`esbuild main=server/boot/main.ts engine=engine/index.ts --outdir=dist ${bundle}`);
    tool("next build");
  });
}

function timeStages(stages) {
  const times = [];
  for (const [name, work] of Object.entries(stages)) {
    const began = performance.now();
    work();
    times.push(`${name} ${Math.round((performance.now() - began) / 1000)} s`);
    console.log(`Done: ${times.at(-1)}`);
  }
  console.log(`Stages: ${times.join(", ")}`);
}

const [command] = process.argv.slice(2);
const declareTypes = "tsc --project tsconfig.types.json";
// npm runs `prepare` before it packs, and after it has installed the packages itself.
if (command === "prepare") {
  build();
  tool(declareTypes);
} else if (command === "test") {
  timeStages({
    install,
    build,
    lint: () => tool("biome ci --error-on-warnings"),
    types: () => tool("tsc"),
    declarations: () => tool(declareTypes),
    Vitest: () => tool("vitest run"),
    Playwright: () => tool("playwright test"),
  });
} else {
  install();
  build();
  // In this process, so that a signal reaches the server itself.
  if (command !== "build") await import("../dist/main.js");
}
