import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "postgres";
import { type Row, ratio } from "../row.ts";
import { countersign } from "../sides/countersign.ts";
import type { Side } from "../sides/side.ts";
import { big, fillCompany, viewers } from "../support/company/company.ts";
import { clientOf } from "../support/http.ts";
import { progress, table } from "../support/output.ts";
import { countOf } from "../support/postgres.ts";
import { median, percentile, timed } from "../support/timing.ts";
import { type Motion, membersOf, type OpenTask } from "../workload.ts";

/** Everyone must approve, so every seat gives a vote, and one in five decides. */
export const motion: Motion = { key: "motion", members: membersOf(5), percent: 100 };

const voteEveryMs = 25;
const uploads = 24;
const uploaders = [viewers.member, viewers.manager, viewers.busy];
const file = randomBytes(10 * 2 ** 20);

/** Keeps a stock of open seats, in an order in which two of one request are far apart. */
function voter(side: Side) {
  const seats: OpenTask[] = [];
  let cast = 0;
  return {
    cast: () => cast,
    async stock(count: number) {
      const started: OpenTask[][] = [];
      while (seats.length + started.length * motion.members.length < count)
        started.push((await side.start(motion)).tasks);
      seats.push(...motion.members.flatMap((_, seat) => started.flatMap((tasks) => tasks[seat] ?? [])));
      await side.catchUp();
    },
    /** Votes leave by the clock, and not when the last is answered, so a stall counts for all who would have met it. */
    async during(work: Promise<unknown>): Promise<number[]> {
      let isOver = false;
      const ended = work.finally(() => (isOver = true));
      const votes: Promise<number>[] = [];
      for (let due = performance.now(); !isOver; due += voteEveryMs) {
        await Promise.race([ended, sleep(due - performance.now())]);
        const seat = seats.shift();
        assert.ok(seat, "The load outlasted the stock of open seats.");
        const vote = timed(() => side.approve(seat));
        vote.catch(() => {});
        votes.push(vote);
      }
      cast += votes.length;
      return Promise.all(votes);
    },
  };
}

/** The first round adds these people, and each later one changes them all. */
function sheetOf(people: number, round: number): Buffer {
  const rows = Array.from({ length: people }, (_, index) => {
    const [id, team] = [`new${index}`, Math.floor(index / 10)];
    const manager = index % 10 ? `new${10 * team}` : "";
    return `${id},Sample 新人 ${index}.${round},${id}@example.com,Sample Branch/Team ${team},${manager},branch${team % 50}`;
  });
  return Buffer.from(["id,name,email,department,manager,groups", ...rows].join("\n"));
}

/** Exported for profiling on a company that is kept. */
export async function measure(side: Side & { api: string }, sql: Sql, people: number, wanted: number) {
  const api = clientOf(side.api);
  const load = (round: number) => {
    const sheet = sheetOf(people, round);
    const report = async () => {
      const { outcomes } = await api.get<{ outcomes: unknown[] }>(viewers.auditor, "/reports/summary?period=365d");
      assert.ok(outcomes.length);
    };
    const upload = async (index: number) => {
      const by = uploaders[index % uploaders.length] as string;
      const stored = await api.send<{ size: number }>(by, "POST", "/files?name=a", file, "application/octet-stream");
      assert.equal(stored.size, file.length);
    };
    const importing = async () => {
      const { changes } = await api.send<{ changes: [] }>(viewers.admin, "POST", "/users/import", sheet, "text/csv");
      assert.equal(changes.length, people);
    };
    return Promise.all([
      timed(() => Promise.all([report(), report(), report()])),
      timed(importing),
      timed(() => Promise.all(Array.from({ length: uploads }, (_, index) => upload(index)))),
    ]);
  };

  // A first call checks its password against the hash, which is slow on purpose.
  for (const person of [...uploaders, viewers.auditor, viewers.admin, ...motion.members])
    await api.get(person, "/inbox");
  const votes = voter(side);
  const before = await side.countVotes();
  await votes.stock(wanted);
  await votes.during(sleep((wanted * voteEveryMs) / 2));

  const [quiet, loaded, parts]: [number[], number[], number[][]] = [[], [], []];
  for (let round = 0; round < 3 || loaded.length < wanted; round++) {
    await votes.stock(wanted + 120_000 / voteEveryMs);
    // So that the quiet votes do not pay for writing out the last round's files.
    await sql`checkpoint`;
    quiet.push(...(await votes.during(sleep((wanted * voteEveryMs) / 3))));
    const loading = load(round);
    loaded.push(...(await votes.during(loading)));
    parts.push(await loading);
    progress(`  round ${round + 1}: ${loaded.length} votes beside the load`);
    assert.equal((await sql`delete from upload where root_id is null and name = 'a'`).count, uploads);
  }
  assert.equal((await side.countVotes()) - before, votes.cast(), "Not every vote that was answered is stored.");
  assert.equal(await countOf(sql`select count(*) from person where id like 'new%'`), people);
  return { quiet, loaded, parts };
}

export const besideLoad: Row = async ({ postgres, scaled }) => {
  const database = await postgres.createDatabase();
  const people = scaled(big.people);
  await fillCompany(database, { ...big, people, requests: 100 * scaled(big.requests / 100) });
  const side = await countersign(database, motion);
  const { quiet, loaded, parts } = await measure(side, database.sql, Math.min(people, big.people), scaled(1200));

  const ms = (time: number) => `${time.toFixed(1)} ms`;
  const [calm, busy] = [percentile(quiet, 0.99), percentile(loaded, 0.99)];
  const line = (name: string, times: number[]) => [
    name,
    String(times.length),
    ...[0.5, 0.99, 1].map((share) => ms(percentile(times, share))),
  ];
  const took = ["The reports", "the import", "the uploads"].map(
    (name, part) => `${name} ${(median(parts.map((round) => round[part] ?? 0)) / 1000).toFixed(1)} s`,
  );
  const measured = `A vote's p99 beside three yearly reports, an import and ${uploads} uploads, against quiet`;
  return {
    figures: [ratio(measured, busy / calm, `${ms(busy)} and ${ms(calm)}`, { atMost: 5 })],
    details: [
      table(["Votes", "Count", "p50", "p99", "Slowest"], [line("Quiet", quiet), line("Beside the load", loaded)]),
      `Side by side, in the median round: ${took.join(", ")}.`,
    ].join("\n\n"),
  };
};
