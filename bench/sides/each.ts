import type { Bench } from "../row.ts";
import { cleaningUp } from "../support/clean-up.ts";
import { progress } from "../support/output.ts";
import { Unavailable } from "../support/programs.ts";
import type { Motion } from "../workload.ts";
import { camunda } from "./camunda.ts";
import { countersign } from "./countersign.ts";
import { flowable } from "./flowable.ts";
import type { Side, StartSide } from "./side.ts";

const starters = { camunda, flowable };

type Database = Parameters<StartSide>[0];

/** One at a time, each on a new database. `absent` says which peers could not be had, and why. */
export async function onEachSide<T>(
  bench: Bench,
  motion: Motion,
  measure: (side: Side, database: Database) => Promise<T>,
) {
  const on = (start: StartSide) =>
    cleaningUp(async () => {
      const database = await bench.postgres.createDatabase();
      const side = await start(database, motion);
      progress(`  ${side.name}`);
      return { name: side.name, ...(await measure(side, database)) };
    });
  const ours = await on(countersign);
  const peers = [];
  const absent: string[] = [];
  for (const peer of bench.peers) {
    try {
      peers.push(await on(starters[peer]));
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      console.error(error.cause);
      absent.push(`The peer \`${peer}\` was not run: ${error.message}`);
    }
  }
  return { ours, peers, absent };
}
