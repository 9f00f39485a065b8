import { expect, test } from "vitest";
import { onPostgres } from "../../support/databases.js";
import { boundary, catchEvent, parallel, policy, start, step } from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import {
  call,
  file,
  message,
  model,
  path,
  process,
  signal,
  stepsOf,
  task,
  through,
  throwEvent,
  times,
} from "./drawing.js";

const rounds = 8;

// The embedded database has one connection, so only a server can show these races.
onPostgres((database) => {
  const office = useOffice(database);
  const codesOf = async (calls) =>
    (await Promise.allSettled(calls)).map(({ status, reason }) => (status === "fulfilled" ? "done" : reason.code));

  test("of one message sent several times at once, one is received", async () => {
    const xml = model("once", path(start(), catchEvent("wait", message("once")), task("next")));
    for (let round = 0; round < rounds; round++) {
      const request = await office.start(xml);
      const codes = await codesOf([1, 2, 3].map(() => office.engine.message({ name: "once" })));
      expect(codes.sort()).toEqual(["done", "no-receiver", "no-receiver"]);
      expect(await stepsOf(request)).toEqual(["next"]);
    }
  });

  test("a vote and a signal that withdraws its step never both take effect", async () => {
    const xml = model(
      "contested",
      path(start(), step("vote", policy("all-pass")), task("pay")),
      path(boundary("withdrawn", "vote", signal("withdraw")), task("file")),
    );
    for (let round = 0; round < rounds; round++) {
      const request = await office.start(xml, { users: ["ana"] });
      const vote = { taskId: await request.taskOf("ana"), actor: { id: "ana" }, action: "approve" };
      const [code] = await codesOf([office.engine.decide(vote), office.engine.signal({ name: "withdraw" })]);
      await office.engine.runDueJobs();
      const expected = code === "done" ? [["pay"], ["ana approved"]] : [["file"], ["ana cancelled"]];
      expect([await stepsOf(request), await request.states()]).toEqual(expected);
    }
    expect([...(await database.sql`select id from job`)]).toEqual([]);
  });

  test("requests that signal each other at the same moment both hear", async () => {
    const side = (own, other) =>
      model(
        own,
        path(start(), parallel("fork"), task("ana"), throwEvent("throw", signal(other))),
        path("fork", catchEvent("wait", signal(own)), task("heard")),
      );
    for (let round = 0; round < rounds; round++) {
      const requests = [await office.start(side("left", "right")), await office.start(side("right", "left"))];
      await Promise.all(requests.map((request) => request.complete("ana")));
      expect(await Promise.all(requests.map(stepsOf))).toEqual([["heard"], ["heard"]]);
    }
  });

  test("called processes that end at the same moment continue their caller once", async () => {
    const xml = file(
      process("caller", path(start(), call("call", "called", {}, times(4)), task("next"))),
      process("called", through("called", task("ana"))),
    );
    for (let round = 0; round < rounds; round++) {
      const request = await office.start(xml);
      const { tasks } = await request.read();
      await Promise.all(
        tasks.map(({ id }) => office.engine.decide({ taskId: id, actor: { id: "ana" }, action: "complete" })),
      );
      expect(await stepsOf(request)).toEqual(["next"]);
    }
  });
});
