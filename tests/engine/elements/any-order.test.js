import fc from "fast-check";
import { expect, test } from "vitest";
import { assemble } from "../../../engine/services/engine.ts";
import { onDatabase } from "../../support/databases.js";
import { dialects } from "./drawing.js";
import { drawTree, isLeftAlone, isToBeRejected, trees } from "./random-models.js";

const seed = 40_417;
const numRuns = 60;

onDatabase((database) => {
  /** Everything that the request waits for, by element. Each `act` takes an engine that has seen nothing of it. */
  async function waitsOf(requestId) {
    const { sql } = database;
    const rows = await sql`
      select 'task' as kind, id, step as element, token_id as token, assignee as name from task
        where root_id = ${requestId} and state = 'open'
      union all select 'job', id, element_id, token_id, null from job where root_id = ${requestId}
      union all select 'external', id, element_id, token_id, null from external_task where root_id = ${requestId}
      union all select kind, id, element_id, token_id, name from subscription where root_id = ${requestId}
      order by element, name, token`;
    return rows.map(({ kind, id, element, token, name }) => ({
      element,
      async act({ engine, jobs, externalTasks, messaging }) {
        if (kind === "job") return jobs.execute({ jobId: id });
        if (kind === "task") {
          const action = element.startsWith("yes") ? "approve" : isToBeRejected(element) ? "reject" : "complete";
          return engine.decide({ taskId: id, actor: { id: name }, action });
        }
        if (kind !== "external") return messaging.send({ requestId, tokenId: token, kind, name });
        await externalTasks.lock({ id, workerId: "worker", lockMs: 60_000 });
        return externalTasks.complete({ id, workerId: "worker" });
      },
    }));
  }

  async function play(process, choices) {
    const restarted = () => assemble({ sql: database.sql });
    const { id } = await restarted().engine.start({ process });
    for (let turn = 0; ; turn++) {
      const waits = await waitsOf(id);
      const open = waits.filter(({ element }) => !isLeftAlone(element));
      if (!open.length) {
        const { engine } = restarted();
        return { id, left: waits, request: await engine.request(id), history: await engine.history(id) };
      }
      await open[choices[turn % choices.length] % open.length].act(restarted());
    }
  }

  test("whatever the order, and across restarts, a request ends once, as drawn, and leaves nothing behind", async () => {
    let drawn = 0;
    const orders = fc.array(fc.nat(1000), { minLength: 12, maxLength: 12 });
    const property = fc.asyncProperty(
      trees,
      fc.constantFrom(...Object.keys(dialects)),
      fc.tuple(orders, orders),
      async (tree, dialect, twoOrders) => {
        const key = `random${drawn++}`;
        const { xml, expected } = drawTree(key, tree);
        await assemble({ sql: database.sql }).engine.deploy({ bytes: Buffer.from(dialects[dialect](xml)) });
        const votes = Object.keys(expected).filter((id) => expected[id] && /^(yes|no)\d/.test(id));
        const status = votes.some(isToBeRejected) ? "rejected" : votes.length ? "approved" : "completed";

        for (const choices of twoOrders) {
          const { id, left, request, history } = await play(key, choices);
          const ofType = (...types) => history.filter(({ type }) => types.includes(type));
          const entered = ofType("element-entered");
          const visits = Object.keys(expected).map((id) => [
            id,
            entered.filter(({ element }) => element === id).length,
          ]);
          const tokensOf = (events) => events.map(({ token }) => token).sort();

          expect(Object.fromEntries(visits)).toEqual(expected);
          expect(request.status).toBe(status);
          expect(ofType("request-ended")).toEqual([history.at(-1)]);
          expect(tokensOf(ofType("element-left", "element-cancelled"))).toEqual(tokensOf(entered));
          expect(left).toEqual([]);
          const running =
            await database.sql`select id from process_instance where root_id = ${id} and ended_at is null`;
          expect([...running]).toEqual([]);
        }
      },
    );
    await fc.assert(property, { seed, numRuns, endOnFailure: true });
  });
});
