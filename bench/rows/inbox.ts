import assert from "node:assert/strict";
import { pageSize } from "../../server/platform/paging.ts";
import { inboxCounts, listInbox } from "../../server/requests/lists/inbox.ts";
import { viewerByPassword } from "../../server/sign-in/accounts.ts";
import { type Bench, type Row, ratio } from "../row.ts";
import { libraryDriver } from "../sides/library.ts";
import { multiplyRequests } from "../support/copies.ts";
import { ms, progress, whole } from "../support/output.ts";
import { countOf } from "../support/postgres.ts";
import { productOn } from "../support/product.ts";
import { sideBySide } from "../support/timing.ts";
import { fiveSeats, membersOf, password } from "../workload.ts";

const committees = 5;
const people = membersOf(5 * committees);
/** With six tasks and five, these make 500. */
const [ended, open] = [75, 10];
const sampleTasks = 6 * ended + 5 * open;

/** The reader sits on a fifth of all requests, so their own lists grow a hundredfold too. */
async function inboxAmong({ postgres }: Bench, tasks: number) {
  const { url, sql } = await postgres.createDatabase();
  const context = await productOn(url, [{ ...fiveSeats, members: people }]);
  const driver = libraryDriver(context.engine);
  for (let number = 0; number < ended + open; number++) {
    const first = 5 * (number % committees);
    const request = await driver.start({ ...fiveSeats, members: people.slice(first, first + 5) });
    if (number >= ended) continue;
    for (const task of request.tasks.slice(0, 3)) await driver.approve(task);
    await driver.followUp(request.id);
  }
  progress(`  storing ${whole(tasks)} tasks`);
  await multiplyRequests(sql, tasks / sampleTasks);
  assert.equal(await countOf(sql`select count(*) from task`), tasks);

  const viewer = await viewerByPassword(context, "member0", password);
  assert.ok(viewer);
  return async () => {
    const [page, counts] = await Promise.all([
      listInbox(context, viewer, { tab: "todo" }),
      inboxCounts(context, viewer),
    ]);
    assert.ok(page.items.length === pageSize && counts.todo > pageSize && counts.done > pageSize);
  };
}

export const inbox: Row = async (bench) => {
  const few = 10_000;
  const many = few * bench.scaled(100);
  const [large, small] = await sideBySide(300, await inboxAmong(bench, many), await inboxAmong(bench, few));
  const measure = `An inbox page and its counts, with ${whole(many)} tasks stored against ${whole(few)}`;
  return { figures: [ratio(measure, large / small, `${ms(large)} and ${ms(small)}`, { atMost: 1.5 })] };
};
