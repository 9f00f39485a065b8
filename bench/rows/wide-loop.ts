import assert from "node:assert/strict";
import { plainLoopModel } from "../model.ts";
import { type Row, ratio } from "../row.ts";
import { ms, whole } from "../support/output.ts";
import { countOf } from "../support/postgres.ts";
import { addPeople, productOn } from "../support/product.ts";
import { sideBySide } from "../support/timing.ts";
import { membersOf, type OpenTask, requester } from "../workload.ts";

export const wideLoop: Row = async ({ postgres, scaled }) => {
  const { url, sql } = await postgres.createDatabase();
  const { engine } = await productOn(url, []);
  await addPeople(sql, membersOf(5000));
  await engine.deploy({ bytes: Buffer.from(plainLoopModel) });
  const turns = scaled(1000);

  /** Opens as many requests as it takes to complete `turns` tasks, and at most half of those of each. */
  async function completerAmong(count: number) {
    const tasks: OpenTask[] = [];
    while (tasks.length < turns + 100) {
      const started = await engine.start({
        process: "notice",
        actor: { id: requester },
        form: { users: membersOf(count) },
      });
      tasks.push(...(started.tasks as OpenTask[]).filter((_, index) => index % 2));
    }
    return () => {
      const { id, assignee } = tasks.pop() as OpenTask;
      return engine.decide({ taskId: id, actor: { id: assignee }, action: "complete" });
    };
  }
  async function logOf(complete: () => Promise<unknown>): Promise<number> {
    const position = () => countOf(sql`select pg_current_wal_insert_lsn() - '0/0' as count`);
    const before = await position();
    for (let turn = 0; turn < 100; turn++) await complete();
    return ((await position()) - before) / 100;
  }

  const completers = [await completerAmong(5000), await completerAmong(50)] as const;
  const [many, few] = await sideBySide(turns, ...completers);
  const [manyBytes, fewBytes] = [await logOf(completers[0]), await logOf(completers[1])];
  assert.equal(await countOf(sql`select count(*) from task where state = 'completed'`), 2 * (turns + 100));
  return {
    figures: [
      ratio(
        "Completing one of 5,000 tasks with no policy, against one of 50",
        many / few,
        `${ms(many)} and ${ms(few)}`,
        { atMost: 2 },
      ),
      ratio(
        "What that adds to the write-ahead log",
        manyBytes / fewBytes,
        `${whole(manyBytes)} and ${whole(fewBytes)} bytes`,
        { atMost: 2 },
      ),
    ],
  };
};
