import assert from "node:assert/strict";
import { type Bench, type Row, ratio } from "../row.ts";
import { onEachSide } from "../sides/each.ts";
import { resendingVotes, type Side } from "../sides/side.ts";
import { ms, progress, table, whole } from "../support/output.ts";
import { median, percentile, underLoad } from "../support/timing.ts";
import { cpuMs, familyCpuMs, residentMegabytes } from "../support/usage.ts";
import { clients, fiveSeats, oneRequest } from "../workload.ts";

const warmUpPartMs = 20_000;
const mostWarmUpParts = 18;
const measuredMs = 30_000;

/** On few cores a JVM compiles for minutes, so a side warms up for three, and until three parts have set no clear record. */
const hasLevelled = (rates: number[]) =>
  rates.length >= 9 && Math.max(...rates.slice(-3)) <= 1.05 * Math.max(...rates.slice(0, -3));

async function measure({ postgres, scaled }: Bench, side: Side) {
  await assert.rejects(side.approve({ id: "none", assignee: "stranger" }), { status: 401 });
  let requests = 0;
  let resent = 0;
  const driver = { ...side, approve: resendingVotes(side, () => resent++) };
  const load = async (forMs: number) => {
    const began = performance.now();
    const times = await underLoad(clients, scaled(forMs), () => oneRequest(driver));
    await side.catchUp();
    requests += times.length;
    return { times, rate: (1000 * times.length) / (performance.now() - began) };
  };

  const warmUp: number[] = [];
  for (let part = 0; part < mostWarmUpParts && !hasLevelled(warmUp); part++) {
    const { rate } = await load(warmUpPartMs);
    warmUp.push(rate);
    progress(`    warming up: ${whole(rate)} a second`);
  }

  const cpu = () => [cpuMs(side.pid), familyCpuMs(postgres.pid)] as const;
  const before = cpu();
  const { times, rate } = await load(measuredMs);
  const after = cpu();
  const megabytes = residentMegabytes(side.pid);
  const withPages = await side.showPage?.().then(async () => {
    await load(measuredMs / 4);
    return `${whole((await load(measuredMs / 2)).rate)} requests a second, in ${whole(residentMegabytes(side.pid))} MB`;
  });
  assert.equal(await side.countApproved(), requests, `Not every request ended approved in ${side.name}.`);
  const [serverCpu, databaseCpu] = [(after[0] - before[0]) / times.length, (after[1] - before[1]) / times.length];
  return {
    rate,
    warmUp,
    resent: `${whole(resent)} in ${whole(requests)} requests`,
    megabytes,
    withPages,
    serverCpu,
    databaseCpu,
    p50: median(times),
    p99: percentile(times, 0.99),
  };
}

export const throughput: Row = async (bench) => {
  const { ours, peers, absent } = await onEachSide(bench, fiveSeats, (side) => measure(bench, side));
  const sides = table(
    [
      "Over HTTP",
      "Requests a second",
      "p50",
      "p99",
      "Memory",
      "Server's CPU",
      "Database's CPU",
      "Votes sent twice",
      "While warming up",
    ],
    [ours, ...peers].map((side) => [
      ...[side.name, whole(side.rate), ms(side.p50), ms(side.p99), `${whole(side.megabytes)} MB`],
      ...[ms(side.serverCpu), ms(side.databaseCpu), side.resent, side.warmUp.map(whole).join(", ")],
    ]),
  );
  const pages = `Once it has also served a page, Countersign does ${ours.withPages}.`;
  const details = [sides, pages, ...absent].join("\n\n");
  const speed = "Requests a second, against the faster Java engine";
  const [faster] = peers.toSorted((a, b) => b.rate - a.rate);
  if (!faster) return { figures: [{ measure: speed, result: "no peer was run", target: "at least 5x" }], details };

  const rates = `${whole(ours.rate)} and ${whole(faster.rate)}`;
  const sizes = `${whole(ours.megabytes)} and ${whole(faster.megabytes)} MB`;
  const figures = [
    ratio(speed, ours.rate / faster.rate, rates, { atLeast: 5 }),
    ratio("Memory, against that engine's", ours.megabytes / faster.megabytes, sizes, { atMost: 0.5 }),
  ];
  return { figures, details };
};
