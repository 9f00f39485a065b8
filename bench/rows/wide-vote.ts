import assert from "node:assert/strict";
import { type Row, ratio } from "../row.ts";
import { libraryDriver } from "../sides/library.ts";
import { ms } from "../support/output.ts";
import { countOf } from "../support/postgres.ts";
import { productOn } from "../support/product.ts";
import { sideBySide } from "../support/timing.ts";
import { fiveSeats, type Motion, membersOf, type OpenTask, votesNeeded } from "../workload.ts";

const wide: Motion = { key: "assembly", members: membersOf(2000), percent: 60 };

export const wideVote: Row = async ({ postgres, scaled }) => {
  const { url, sql } = await postgres.createDatabase();
  const { engine } = await productOn(url, [fiveSeats, wide]);
  const driver = libraryDriver(engine);
  const votes = scaled(1000);

  /** Opens as many requests as it takes to cast `votes` without deciding any. */
  async function voterIn(motion: Motion) {
    const tasks: OpenTask[] = [];
    while (tasks.length < votes) {
      const started = await driver.start(motion);
      // So that both are read under their lock: a node remembers no wide request.
      engine.remembered.forget(started.id);
      tasks.push(...started.tasks.slice(0, votesNeeded(motion) - 1));
    }
    return () => driver.approve(tasks.pop() as OpenTask);
  }
  const [many, few] = await sideBySide(votes, await voterIn(wide), await voterIn(fiveSeats));
  const counted = sql`select sum((tally->>'approved')::int) as count from round where state = 'open'`;
  assert.equal(await countOf(counted), 2 * votes);
  const measure = "A vote that does not decide, among 2,000 seats against 5";
  return { figures: [ratio(measure, many / few, `${ms(many)} and ${ms(few)}`, { atMost: 2 })] };
};
