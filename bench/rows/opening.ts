import assert from "node:assert/strict";
import { type Row, ratio } from "../row.ts";
import { libraryDriver } from "../sides/library.ts";
import { ms } from "../support/output.ts";
import { countOf } from "../support/postgres.ts";
import { productOn } from "../support/product.ts";
import { sideBySide } from "../support/timing.ts";
import { type Motion, membersOf } from "../workload.ts";

const large: Motion = { key: "large", members: membersOf(10_000), percent: 60 };
const small: Motion = { key: "small", members: membersOf(1000), percent: 60 };

export const opening: Row = async ({ postgres, scaled }) => {
  const { url, sql } = await postgres.createDatabase();
  const driver = libraryDriver((await productOn(url, [large, small])).engine);
  const turns = scaled(10);
  const [many, few] = await sideBySide(
    turns,
    () => driver.start(large),
    () => driver.start(small),
  );
  const opened = await countOf(sql`select count(*) from task where state = 'open'`);
  assert.equal(opened, turns * (large.members.length + small.members.length));
  const measure = "Opening 10,000 seats against 1,000";
  return { figures: [ratio(measure, many / few, `${ms(many)} and ${ms(few)}`, { atMost: 12 })] };
};
