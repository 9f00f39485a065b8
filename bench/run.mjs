// Behind `npm run bench`. Node.js 20 cannot run TypeScript, so this bundles the benchmark first.
import { basename, join } from "node:path";
import { build } from "esbuild";

const entry = process.argv[2] === "company" ? "support/company/keep" : "main";
// Not under bench/, whose package.json would hide the product's from the bundle.
const outfile = join(import.meta.dirname, "..", ".bench", `${basename(entry)}.js`);
await build({
  entryPoints: [join(import.meta.dirname, `${entry}.ts`)],
  outfile,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
});
await import(outfile);
