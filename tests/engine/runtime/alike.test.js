import { expect, test } from "vitest";
import { wideLoop } from "../../../engine/runtime/alike.ts";
import { tokens } from "../../../engine/store/views.ts";
import { onEachDatabase } from "../../support/databases.js";
import { extensions, field, loop, straight, taskListener, userTask } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const people = (count) => Array.from({ length: count }, (_, index) => `member${index}`);
const users = people(wideLoop + 3);
const notice = ({ until, parts = [] } = {}) =>
  straight(
    "notice",
    userTask("read", "${user}", {}, extensions(...parts), loop("users", { until })),
    userTask("file", "clerk"),
  );

onEachDatabase((database) => {
  const office = useOffice(database);
  const liveLocals = async ({ id }) =>
    (await database.sql`select from variable where root_id = ${id} and name = 'user' and live`).length;
  const tokensOf = async ({ id }) =>
    (await database.sql.unsafe(`select token.id from instance, ${tokens} token where instance.id = $1`, [id])).map(
      (row) => row.id,
    );

  test("each instance of a wide loop has its own variables, in whatever order they end", async () => {
    const noting = taskListener(
      "complete",
      "${execution.setVariable('last', user.concat(':').concat(loopCounter.toString()))}",
    );
    const request = await office.start(notice({ parts: [noting] }), { users });
    for (let turn = 0; turn < users.length; turn++) {
      const index = (turn * 7) % users.length;
      await request.complete(users[index]);
      expect((await request.variables()).last).toBe(`member${index}:${index}`);
    }
    expect(await request.open()).toEqual(["file: clerk"]);
    expect(await liveLocals(request)).toBe(0);
  });

  test("the stored state does not grow with the instances, or with those that have ended", async () => {
    const sizes = [];
    for (const [count, ended] of [
      [wideLoop, 1],
      [10 * wideLoop, 20],
    ]) {
      const request = await office.start(notice(), { users: people(count) });
      for (const person of people(ended)) await request.complete(person);
      const [{ size }] =
        await database.sql`select length((state->'tokens')::text) as size from instance where id = ${request.id}`;
      sizes.push(size);
    }
    // A bit for each instance, in base 64.
    expect(sizes[1] - sizes[0]).toBeLessThan((10 * wideLoop) / 6 + 10);
  });

  test("lists find a token for each open task", async () => {
    const request = await office.start(notice(), { users });
    for (const person of ["member0", "member8", users.at(-1)]) await request.complete(person);
    const open = await database.sql`select token_id from task where root_id = ${request.id} and state = 'open'`;
    const listed = await tokensOf(request);
    expect(listed).toHaveLength(users.length - 3 + 1);
    expect(listed).toEqual(expect.arrayContaining(open.map((task) => task.token_id)));
  });

  test.each([
    ["its completion condition", (request) => request.complete("member9"), "not-needed"],
    ["cancelling the request", ({ id }) => office.engine.cancel({ requestId: id }), "cancelled"],
  ])("%s closes every instance", async (_, end, state) => {
    const request = await office.start(notice({ until: "${nrOfCompletedInstances == 2}" }), { users });
    await request.complete("member0");
    await end(request);
    const states = await request.states("read");
    const closed = states.filter((each) => each.endsWith(state));
    expect(closed.length + states.filter((each) => each.endsWith("completed")).length).toBe(users.length);
    expect(await request.events("element-cancelled")).toHaveLength(closed.length + (state === "cancelled" ? 1 : 0));
    expect(await liveLocals(request)).toBe(0);
  });

  test("a change to the list opens the step again, for the new people alone", async () => {
    const request = await office.start(notice(), undefined, { form: { users } });
    await request.complete("member0");
    const actor = { id: "admin", administers: true };
    await office.integration.correct({
      requestId: request.id,
      actor,
      form: { users: ["ana", "ben"] },
      comment: "Wrong list",
    });
    expect(await request.open()).toEqual(["read: ana", "read: ben"]);
    expect(await liveLocals(request)).toBe(2);
  });

  test("values that come with a task are kept, and the others stay open", async () => {
    const request = await office.start(notice({ parts: [field("note")] }), { users });
    for (const person of ["member3", "member0"]) await request.complete(person, { form: { note: person } });
    expect((await request.variables()).note).toBe("member0");
    expect(await request.open()).toHaveLength(users.length - 2);
  });

  test("nobody gets a second task, whether they hold their first or have done it", async () => {
    const request = await office.start(notice(), { users });
    await request.complete("member0");
    for (const to of ["member0", "member2"])
      expect(await refusalOf(request.act("member1", "transfer", { to }))).toMatchObject({ code: "already-seated" });
    await request.act("member1", "transfer", { to: "dee" });
    await request.complete("dee");
    expect(await request.open()).toHaveLength(users.length - 2);
  });
});
