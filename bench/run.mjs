// Behind `npm run bench`. Node.js 20 cannot run TypeScript, so this bundles the benchmark first.
import { join } from "node:path";
import { build } from "esbuild";

await build({
  entryPoints: [join(import.meta.dirname, "main.ts")],
  // Not under bench/, whose package.json would hide the product's from the bundle.
  outfile: join(import.meta.dirname, "..", ".bench", "main.js"),
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
});
await import("../.bench/main.js");
