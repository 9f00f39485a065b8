// Writes the migration that takes the existing ones to prisma/schema.prisma: npm run migration -- <name>
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { buildSync } from "esbuild";
import { schemaDiff } from "./schema-diff.mjs";

const [name] = process.argv.slice(2);
if (!/^\w+$/.test(name ?? "")) throw new Error("Name the migration: npm run migration -- add_jobs");

const sources = [
  "engine/store/migrate.ts",
  "server/platform/database/embedded.ts",
  "server/platform/database/prisma.ts",
];
const contents = sources.map((file) => `export * from "./${file}";`).join("\n");
const outfile = "dist/migration-tools.js";
buildSync({
  stdin: { contents, resolveDir: "." },
  outfile,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
const { migrate, poolOver, adapterOver } = await import(`../${outfile}`);

const sql = poolOver(await PGlite.create());
await migrate(sql);
const script = await schemaDiff(adapterOver(sql), readFileSync("prisma/schema.prisma", "utf8"));
if (script) {
  const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, script);
  console.log(`Wrote ${folder}/migration.sql`);
} else console.log("The migrations already match the schema.");
process.exit(0);
