import assert from "node:assert/strict";
import { createEngine, migrate } from "../../engine/index.ts";
import { analyzeGrown } from "../../server/platform/database/statistics.ts";
import { type Row, ratio } from "../row.ts";
import { libraryDriver } from "../sides/library.ts";
import { whole } from "../support/output.ts";
import { pgbenchOf, recordTrips } from "../support/pgbench.ts";
import { countApproved, poolOn, publish } from "../support/product.ts";
import { median, underLoad } from "../support/timing.ts";
import { clients, fiveSeats, oneRequest } from "../workload.ts";

// One turn's ratio can be a quarter off either way.
const turns = 10;
const warmUpTurns = 4;
const turnSeconds = 5;

export const floor: Row = async ({ postgres, scaled }) => {
  const { url, sql } = await postgres.createDatabase();
  await migrate(sql);
  const engine = createEngine({ sql: poolOn(url) });
  await publish(engine, fiveSeats);
  const seconds = scaled(turnSeconds);
  let requests = 0;

  async function library(): Promise<number> {
    const driver = libraryDriver(engine);
    const began = performance.now();
    const { length } = await underLoad(clients, 1000 * seconds, () => oneRequest(driver));
    requests += length;
    return (1000 * length) / (performance.now() - began);
  }
  for (let turn = 0; turn < warmUpTurns; turn++) {
    await library();
    // What a node does by itself. Without it the library would keep its plans for empty tables, and pgbench get new ones.
    await analyzeGrown(sql);
  }

  const trips = await recordTrips(url, async (pool, record) => {
    const driver = libraryDriver(createEngine({ sql: pool }));
    // The first one also reads the model.
    await oneRequest(driver);
    await record(() => oneRequest(driver));
    requests += 2;
  });
  const [definition] = await sql<{ id: string }[]>`select id from definition`;
  const pgbench = await pgbenchOf(url, trips, String(definition?.id));

  const rates: [number[], number[]] = [[], []];
  for (let turn = 0; turn < turns; turn++) {
    rates[0].push(await library());
    const { count, rate } = await pgbench(seconds);
    requests += count;
    rates[1].push(rate);
  }
  assert.equal(await countApproved(sql, fiveSeats), requests, "Not every request ended approved.");
  const [ours, theirs] = [median(rates[0]), median(rates[1])];
  const measure = `The library against pgbench on the same ${trips.flat().length} statements in ${trips.length} round trips`;
  return { figures: [ratio(measure, ours / theirs, `${whole(ours)} and ${whole(theirs)} a second`, { atLeast: 0.6 })] };
};
