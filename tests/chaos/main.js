// npm run chaos [-- --faults 100 --seed 1]
import { parseArgs } from "node:util";
import { runChaos } from "./run.js";

const { values } = parseArgs({
  options: { faults: { type: "string", default: "100" }, seed: { type: "string", default: "1" } },
});
const [faults, seed] = [Number(values.faults), Number(values.seed)];
if (!Number.isInteger(faults) || faults < 1 || !Number.isInteger(seed))
  throw new Error("--faults and --seed take whole numbers.");

let hasFailed = false;
for (const [title, options] of [
  ["Four nodes on PostgreSQL", { faults }],
  ["The embedded database", { faults: Math.ceil(faults / 10), embedded: true }],
]) {
  console.log(title);
  const { problems, struck, longestWaits, counts } = await runChaos({
    ...options,
    seed,
    report: (line) => console.log(`  ${line}`),
  });
  console.table(struck);
  if (!options.embedded) {
    console.log("The longest wait of other requests, in ms:");
    console.table(longestWaits);
  }
  console.table(counts);
  console.log(
    problems.length
      ? [`${problems.length} problems:`, ...[...new Set(problems)].slice(0, 50)].join("\n")
      : "Nothing was lost, doubled, miscounted, stranded or early.",
  );
  hasFailed ||= problems.length > 0;
}
process.exit(hasFailed ? 1 : 0);
