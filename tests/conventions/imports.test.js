import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const under = (tree, names) => names.split(" ").map((name) => `${tree}/${name}`);

const pure = under("engine", "base xml expressions policies forms model compile");
const engine = [
  ...pure,
  ...under("engine", "connectors runtime elements logic approvals commands evidence store services index.ts host.ts"),
];
const server = under(
  "server",
  "platform audit-log directory sign-in processes requests absences logic-flows notifications monitoring reports secret backup api boot",
);
const everywhere = [...pure, "messages", "authoring", "common"];

/** Each of these layers imports those before it, and `also`. */
const inOrder = (layers, also = []) =>
  layers.map((from, index) => ({ from, values: [...also, ...layers.slice(0, index)] }));

/** A file follows the first rule that it is under. It may import its own folder, `values`, and only types from `types`. */
const rules = [
  ...inOrder(engine),
  { from: "messages", values: [] },
  { from: "authoring", values: [...pure, "messages"] },
  { from: "common", values: [...pure, "messages", "authoring"] },
  ...inOrder(server, [...everywhere, "engine/host.ts"]),
  {
    from: "components/common",
    values: [...everywhere, "app/_actions"],
    types: ["server", "engine/host.ts", "app/_lib"],
  },
  { from: "components", values: [...everywhere, "app/_actions"], types: ["server", "engine/host.ts", "app/_lib"] },
  { from: "app", values: [...everywhere, "components", "server"], types: ["engine/host.ts"] },
];

const barredPackages = {
  engine: /^(next|react|@mantine|@prisma|hono)/,
  authoring: /^(node:|next|react|@mantine|@prisma|hono|postgres)/,
  common: /^(node:|react|@mantine|@prisma|hono|postgres)/,
  server: /^(react|@mantine)/,
};

const isUnder = (path, folder) => path === folder || path.startsWith(`${folder}/`);

function sourcesIn(path) {
  if (path.endsWith("/generated")) return [];
  if (statSync(path).isDirectory()) return readdirSync(path).flatMap((name) => sourcesIn(`${path}/${name}`));
  return /\.tsx?$/.test(path) ? [{ file: path, text: readFileSync(path, "utf8") }] : [];
}

const sources = ["engine", "messages", "authoring", "common", "server", "components", "app"].flatMap(sourcesIn);

/** `import { type A }` still loads its file, so only `import type` counts as types. */
function importsOf({ file, text }) {
  const found = text.matchAll(/^(?:import|export)\s+(type\s)?(?:[^;"]*?\sfrom\s+)?"([^"]+)";|\bimport\(\s*"([^"]+)"/gm);
  return [...found].map(([, type, plain, dynamic]) => {
    const specifier = plain ?? dynamic;
    const path = specifier.startsWith(".")
      ? posix.join(posix.dirname(file), specifier)
      : /^@\/(.*)/.exec(specifier)?.[1];
    return { specifier, path, isType: Boolean(type) };
  });
}

function faultsIn(source) {
  const rule = rules.find(({ from }) => isUnder(source.file, from));
  if (!rule) return [`${source.file} is in no layer`];
  const { from, values, types = [] } = rule;
  const isAllowed = ({ specifier, path, isType }) =>
    path === undefined
      ? !barredPackages[source.file.split("/")[0]]?.test(specifier)
      : [from, ...values, ...(isType ? types : [])].some((folder) => isUnder(path, folder));
  return importsOf(source)
    .filter((each) => !isAllowed(each))
    .map(({ specifier }) => `${source.file} imports ${specifier}`);
}

test("imports point one way", () => {
  expect(rules.filter(({ from }) => !existsSync(from))).toEqual([]);
  expect(sources.flatMap(faultsIn)).toEqual([]);
});

/** The files that loading these would load, themselves included. */
function loadedBy(files) {
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const loaded = new Set(files);
  for (const file of loaded) {
    const imports = byFile.has(file) ? importsOf(byFile.get(file)) : [];
    for (const { path, isType } of imports) if (path && !isType) loaded.add(path);
  }
  return loaded;
}

test("Next bundles no second engine: pages reach it only through the running services", () => {
  const byPages = loadedBy(sources.map(({ file }) => file).filter((file) => isUnder(file, "app")));
  expect(loadedBy(["server/boot/main.ts"])).toContain("engine/host.ts");
  expect(byPages).toContain("server/boot/running.ts");
  expect(byPages).not.toContain("engine/host.ts");
});

test.each([
  ["engine/runtime/a.ts", 'import type { A } from "../elements/a.ts";'],
  ["engine/store/a.ts", 'export {\n  a,\n} from "../services/a.ts";'],
  ["engine/base/a.ts", 'import "next/server";'],
  ["engine/loose.ts", ""],
  ["server/requests/a.ts", 'const a = await import("../../engine/runtime/run.ts");'],
  ["server/directory/a.ts", 'import { a } from "../requests/a.ts";'],
  ["components/inbox/a.tsx", 'import { type A, a } from "@/server/requests/a.ts";'],
  ["components/common/a.tsx", 'import { A } from "../inbox/a.tsx";'],
])("a wrong import in %s is found", (file, text) => {
  expect(faultsIn({ file, text })).toHaveLength(1);
});
