import assert from "node:assert/strict";
import { type Bench, type Figure, type Row, ratio } from "../row.ts";
import { startProduct } from "../sides/countersign.ts";
import { big, fillCompany, type Size } from "../support/company/company.ts";
import { ms, progress, table, whole } from "../support/output.ts";
import { browserAt } from "../support/sizes/browser.ts";
import { bufferCounter } from "../support/sizes/buffers.ts";
import { engineLooks, isReport, type Look, pageLooks, placesIn, v1Looks } from "../support/sizes/looks.ts";
import { median, timed } from "../support/timing.ts";

const target = { atMost: 1.5 };

type Cost = Record<"time" | "buffers", number>;
type Measured = Look & Record<"small" | "large", Cost>;

/** The built product on a company of this size. It does no jobs, so that the company stays as it is. */
async function companyOf({ postgres }: Bench, size: Size) {
  const database = await postgres.createDatabase();
  progress(`  storing ${whole(size.requests)} requests`);
  await fillCompany(database, size);
  // Or autovacuum would do it while a look is measured.
  await database.sql`vacuum`;
  const place = await placesIn(database.sql);
  const buffersOf = await bufferCounter(database.sql);
  const open = browserAt((await startProduct(database.url, { COUNTERSIGN_WORKER: "off" })).url);
  return async (look: Look) => {
    let [status, time] = [0, 0];
    const buffers = await buffersOf(async () => {
      time = await timed(async () => {
        status = await open(look.who, place(look));
      });
    });
    return { status, time, buffers };
  };
}

type Company = Awaited<ReturnType<typeof companyOf>>;

/** Undefined if this person may not look there. The two take turns, after one each to warm up. */
async function measure(companies: [Company, Company], look: Look, turns: number): Promise<Measured | undefined> {
  const costs: [Cost[], Cost[]] = [[], []];
  for (let turn = 0; turn <= turns; turn++) {
    const [small, large] = [await companies[0](look), await companies[1](look)];
    assert.ok(small.status === large.status && large.status < 500, `${look.path}: ${small.status}, ${large.status}`);
    if (large.status !== 200) return undefined;
    if (!turn) continue;
    costs[0].push(small);
    costs[1].push(large);
  }
  const usual = (all: Cost[]) => ({
    time: median(all.map(({ time }) => time)),
    buffers: median(all.map(({ buffers }) => buffers)),
  });
  return { ...look, small: usual(costs[0]), large: usual(costs[1]) };
}

const growth = ({ small, large }: Measured, cost: keyof Cost) => large[cost] / small[cost];
const written = { time: ms, buffers: whole };
const bothSizes = ({ small, large }: Measured, cost: keyof Cost) =>
  `${written[cost](large[cost])} and ${written[cost](small[cost])}`;
const misses = (each: Measured, cost: keyof Cost) => growth(each, cost) > target.atMost;

function worstOf(measured: Measured[], what: string, cost: keyof Cost): Figure {
  const worst = measured.reduce((a, b) => (growth(b, cost) > growth(a, cost) ? b : a));
  const usual = median(measured.map((each) => growth(each, cost))).toFixed(2);
  const over = measured.filter((each) => misses(each, cost)).length;
  const from = `${bothSizes(worst, cost)}; ${over} of ${measured.length} are over, and the median is ${usual}x`;
  return ratio(
    `The most that ${cost === "time" ? "time grows" : "buffers grow"} for ${what}`,
    growth(worst, cost),
    from,
    target,
  );
}

export const sizes: Row = async (bench) => {
  const sizeAt = (share: number): Size => ({
    people: bench.scaled(big.people * share),
    // As many in both, so that each process has ten times the requests.
    processes: Math.max(10, bench.scaled(big.processes)),
    requests: 100 * bench.scaled((big.requests * share) / 100),
  });
  const [small, large] = [sizeAt(0.1), sizeAt(1)];
  const companies: [Company, Company] = [await companyOf(bench, small), await companyOf(bench, large)];
  const turns = Math.max(3, bench.scaled(7));

  const figures = [];
  const over = [];
  const groups = { "a page": pageLooks(), "a list of `/api/v1`": v1Looks(), "a list of `/engine-rest`": engineLooks() };
  for (const [name, looks] of Object.entries(groups)) {
    progress(`  ${name}`);
    const measured = [];
    for (const look of looks.filter((each) => !isReport(each))) {
      const first = await measure(companies, look, turns);
      // Among hundreds of short times, a few are high by chance.
      const isUnsure = first && growth(first, "time") > 1.25 && first.large.time < 500;
      const settled = isUnsure ? await measure(companies, look, 5 * turns) : first;
      if (settled) measured.push(settled);
    }
    const what = `${name}, with ${whole(large.requests)} requests against ${whole(small.requests)}`;
    figures.push(worstOf(measured, what, "time"), worstOf(measured, what, "buffers"));
    over.push(...measured.filter((each) => misses(each, "time") || misses(each, "buffers")));
  }
  const cell = (each: Measured, cost: keyof Cost) => `${growth(each, cost).toFixed(1)}x (${bothSizes(each, cost)})`;
  const lines = over.map((each) => [`\`${each.path}\``, each.who, cell(each, "time"), cell(each, "buffers")]);
  return { figures, details: lines.length ? table(["Grows with size", "As", "Time", "Buffers"], lines) : undefined };
};
