import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { z } from "zod";
import { allPeers, type Report, type Row } from "./row.ts";
import { besideLoad } from "./rows/beside-load.ts";
import { floor } from "./rows/floor.ts";
import { inMemory } from "./rows/in-memory.ts";
import { limits } from "./rows/limits.ts";
import { newRequest } from "./rows/new-request.ts";
import { opening } from "./rows/opening.ts";
import { roundTrips } from "./rows/round-trips.ts";
import { simultaneous } from "./rows/simultaneous.ts";
import { sizes } from "./rows/sizes.ts";
import { stored } from "./rows/stored.ts";
import { throughput } from "./rows/throughput.ts";
import { wideLoop } from "./rows/wide-loop.ts";
import { widePage } from "./rows/wide-page.ts";
import { wideVote } from "./rows/wide-vote.ts";
import { cleaningUp, stopEverything } from "./support/clean-up.ts";
import { progress, table } from "./support/output.ts";
import { durablePostgres } from "./support/postgres.ts";

const rows: Record<string, Row> = {
  throughput,
  floor,
  stored,
  "round-trips": roundTrips,
  "in-memory": inMemory,
  "wide-vote": wideVote,
  "wide-loop": wideLoop,
  opening,
  sizes,
  "new-request": newRequest,
  "wide-page": widePage,
  simultaneous,
  "beside-load": besideLoad,
  limits,
};

/** For a server that hangs. It is far more than any row takes. */
const rowDeadlineMs = 45 * 60_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string" }, peers: { type: "string", default: allPeers.join() } },
});
const parsed = z
  .object({
    rows: z.array(z.enum(Object.keys(rows))),
    scale: z.coerce.number().min(0.01).max(3).default(1),
    peers: z.array(z.enum(allPeers)),
  })
  .safeParse({ ...values, rows: positionals, peers: values.peers.split(",").filter(Boolean) });
if (!parsed.success) {
  console.error(z.prettifyError(parsed.error));
  process.exit(2);
}
const { rows: chosen, scale, peers } = parsed.data;

async function abandon(reason: string): Promise<never> {
  progress(reason);
  await stopEverything();
  process.exit(1);
}
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => abandon("Stopping."));

await cleaningUp(async () => {
  const [load = 0] = loadavg();
  const postgres = await durablePostgres();
  const bench = { postgres, peers, scaled: (amount: number) => Math.ceil(amount * scale) };
  const reports: Report[] = [];
  for (const [name, row] of Object.entries(rows)) {
    if (chosen.length && !chosen.includes(name)) continue;
    progress(name);
    const deadline = setTimeout(() => abandon(`The row "${name}" did not end.`), rowDeadlineMs);
    try {
      reports.push(await cleaningUp(() => row(bench)));
    } catch (error) {
      console.error(error);
      process.exitCode = 1;
      reports.push({ figures: [{ measure: name, result: "**failed**: see the error above", target: "" }] });
    } finally {
      clearTimeout(deadline);
    }
  }

  const lines = reports
    .flatMap(({ figures }) => figures)
    .map(({ measure, result, target, isMet }) => [
      measure,
      result,
      target,
      isMet ? "yes" : isMet === false ? "**no**" : "",
    ]);
  const machine = [
    `${availableParallelism()} cores (${cpus()[0]?.model}) and ${Math.round(totalmem() / 2 ** 30)} GiB`,
    `Node.js ${process.versions.node}`,
    `PostgreSQL ${postgres.version}`,
    `load average ${load.toFixed(1)} at the start`,
    `${Math.round(process.uptime())} s in all${scale === 1 ? "" : `, with \`--scale ${scale}\``}`,
  ];
  const details = reports.flatMap((report) => report.details ?? []);
  console.log(
    [table(["Measure", "Result", "Target", "Met"], lines), ...details, `${machine.join("; ")}.`].join("\n\n"),
  );
});
