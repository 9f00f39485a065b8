import { afterAll, beforeAll, expect, test } from "vitest";
import { createEngine } from "../../../engine/index.ts";
import { serverPool } from "../../../server/platform/database/pool.ts";
import { onEachDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  committee,
  element,
  extensions,
  parallel,
  policy,
  start,
  straight,
  userTask,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";

const users = Array.from({ length: 20 }, (_, index) => `member${index}`);
const outcomeOf = (call) =>
  call.then(
    () => "done",
    (error) => error.code ?? Promise.reject(error),
  );

onEachDatabase((database) => {
  const office = useOffice(database);
  let engines;
  let secondPool;
  beforeAll(() => {
    // The embedded database has one connection, which its two engines share.
    secondPool = database.url && serverPool(database.url);
    engines = [office.engine, createEngine({ sql: secondPool ?? database.sql })];
  });
  afterAll(() => secondPool?.end());

  /** Everyone acts on their open task twice, once through each engine. */
  async function everyoneTwice(request, actionOf) {
    const { tasks } = await request.read();
    const calls = tasks.flatMap(({ id: taskId, assignee }, index) =>
      engines.map((engine, turn) => engine.decide({ taskId, actor: { id: assignee }, action: actionOf(index, turn) })),
    );
    return (await Promise.all(calls.map(outcomeOf))).sort();
  }
  const expected = (done, closed) => [...Array(done).fill("done"), ...Array(closed).fill("task-closed")];

  test.each([
    ["all-pass", {}, 20],
    ["percentage", { share: "60%" }, 12],
    ["count", { count: 1 }, 1],
  ])("%s: twenty approve at once, each twice, and no vote is lost or doubled", async (name, settings, needed) => {
    const request = await office.start(committee("budget", policy(name, settings)), { users });
    expect(await everyoneTwice(request, () => "approve")).toEqual(expected(needed, 40 - needed));
    expect(new Set((await request.events("task-decided")).map(({ actor }) => actor)).size).toBe(needed);
    expect(await request.events("round-decided")).toMatchObject([{ verdict: "accepted", tally: { approved: needed } }]);
    expect(await request.states("pay")).toEqual(["clerk open"]);
  });

  test("when yes and no race for every seat, the verdict is that of the votes recorded", async () => {
    const request = await office.start(committee("budget", policy("percentage", { share: "50%" })), { users });
    const outcomes = await everyoneTwice(request, (index, turn) => ((index + turn) % 2 ? "approve" : "reject"));
    const votes = await request.events("task-decided");
    const approved = votes.filter(({ decision }) => decision === "approved").length;
    const rejected = votes.length - approved;

    expect(outcomes).toEqual(expected(votes.length, 40 - votes.length));
    expect(approved === 10 || rejected === 11).toBe(true);
    expect(await request.events("round-decided")).toMatchObject([
      { verdict: approved === 10 ? "accepted" : "rejected", tally: { approved, rejected } },
    ]);
  });

  test("branches that finish at once pass their join once", async () => {
    const branches = users.map((id) => [userTask(id, id), chain("fork", id, "join")]);
    const model = bpmn(
      "wide",
      ...[start(), parallel("fork"), branches, parallel("join"), userTask("pay", "clerk")],
      ...[chain("start", "fork"), chain("join", "pay")],
    );
    const request = await office.start(model);
    expect(await everyoneTwice(request, () => "complete")).toEqual(expected(20, 20));
    expect(await request.open()).toEqual(["pay: clerk"]);
  });

  test("someone who takes every offered seat at once gets one vote", async () => {
    const seats = element("multiInstanceLoopCharacteristics", {}, element("loopCardinality", {}, "6"));
    const offered = userTask(
      "vote",
      undefined,
      { "flowable:candidateUsers": "ana" },
      extensions(policy("all-pass")),
      seats,
    );
    const { tasks } = await (await office.start(straight("audit", offered))).read();
    const calls = tasks.map(({ id }, index) =>
      engines[index % 2].decide({ taskId: id, actor: { id: "ana" }, action: "approve" }),
    );
    expect((await Promise.all(calls.map(outcomeOf))).sort()).toEqual([...Array(5).fill("already-seated"), "done"]);
  });

  test("simultaneous deployments each get a version of their own", async () => {
    const bytes = Buffer.from(straight("fresh"));
    const deployed = await Promise.all([...engines, ...engines].map((engine) => engine.deploy({ bytes })));
    expect(deployed.map(({ processes }) => processes[0].version).sort()).toEqual([1, 2, 3, 4]);
  });
});
