import { expect, test } from "vitest";
import { everyRow, onDatabase, onPostgres } from "../../../support/databases.js";
import {
  adding,
  catchEvent,
  chain,
  committee,
  externalTask,
  policy,
  serviceTask,
  straight,
  timeDuration,
  userTask,
} from "../../../support/models.js";
import { refusalOf } from "../../../support/office.js";
import { changePolicy, deployBundle } from "../publishing.js";
import { anyOne, scheduled } from "./models.js";
import { gate, until, useWorkshop } from "./workshop.js";

/** A vote, with a job, a timer and an outside worker's task beside it. */
const busy = adding(
  committee("budget", policy("all-pass")),
  [serviceTask("book", "note", { "flowable:async": true }), chain("start", "book")],
  [catchEvent("wait", timeDuration("PT1H")), serviceTask("remind", "note"), chain("start", "wait", "remind")],
  [externalTask("check", "ledger"), chain("start", "check")],
);
const users = ["ana", "ben"];
const codeOf = async (call) => (await refusalOf(call)).code;

function helpersFor(shop) {
  return {
    publish: async (key) => (await shop.deploy(scheduled(key))).processes[0],
    set: ({ definitionId }, suspended, more) =>
      shop.definitions.setSuspended({ definitionId, suspended, includeRequests: false, ...more }),
    /** "running", or the code of the refusal. */
    tryStart: (process) =>
      shop.engine.start({ process }).then(
        ({ status }) => status,
        ({ code }) => code,
      ),
  };
}

onDatabase((database) => {
  const shop = useWorkshop(database);
  const { publish, set, tryStart } = helpersFor(shop);
  const fetch = () =>
    shop.externalTasks.fetchAndLock({ workerId: "w", most: 1, topics: [{ topic: "ledger", lockMs: 1000 }] });

  test("everything in a suspended request waits, and goes on from there when it is resumed", async () => {
    const budget = await shop.start(busy, { users });
    await budget.approve("ana");
    const [{ id }] = await fetch();
    const [{ id: jobId }] = await shop.jobsOf(budget);
    await shop.engine.suspend({ requestId: budget.id, actor: { id: "olga" }, comment: "Audit" });

    const before = await everyRow(database);
    const outside = { id, workerId: "w", retries: 1, retryAfterMs: 0, lockMs: 1, code: "NO" };
    const calls = [
      ...["approve", "reject", "claim", "release"].map((action) => () => budget[action]("ben", { of: "ben" })),
      ...["complete", "fail", "throwBpmnError", "extendLock", "lock"].map(
        (name) => () => shop.externalTasks[name](outside),
      ),
      () => budget.transfer("ben", "cy"),
      () => shop.jobs.execute({ jobId }),
    ];
    for (const call of calls) expect(await codeOf(call())).toBe("suspended");
    expect(await shop.after("P1D")).toBe(0);
    expect(await fetch()).toEqual([]);
    expect(await everyRow(database)).toEqual(before);

    await shop.engine.resume({ requestId: budget.id });
    expect(await shop.engine.runDueJobs()).toBe(2);
    expect(await fetch()).toMatchObject([{ id }]);
    await budget.approve("ben");
    expect(await budget.open()).toEqual(["pay: clerk"]);
    expect(await budget.events("request-suspended")).toMatchObject([{ actor: "olga", comment: "Audit" }]);
  });

  test("suspending twice needs one resume, and a suspended request can be cancelled", async () => {
    const budget = await shop.start(busy, { users });
    const call = { requestId: budget.id };
    for (const action of ["resume", "suspend", "suspend", "resume"]) await shop.engine[action](call);
    await budget.approve("ana");
    await shop.engine.suspend(call);
    await shop.engine.cancel(call);
    expect(await budget.read()).toMatchObject({ status: "cancelled", suspended: false });
    expect(await budget.states()).toEqual(["ana approved", "ben cancelled"]);
    expect([await shop.jobsOf(budget), await fetch()]).toEqual([[], []]);
    expect(await codeOf(shop.engine.suspend(call))).toBe("request-ended");
  });

  test("a job that was claimed just before the suspension loses no attempt, and a resume wakes the worker", async () => {
    const budget = await shop.start(busy, { users });
    const [job] = await shop.jobs.claim(1, 15_000);
    await shop.engine.suspend({ requestId: budget.id });
    await shop.jobs.attempt(job);
    expect([shop.notes, (await shop.jobsOf(budget))[0].retries]).toEqual([[], 3]);

    shop.startWorker();
    await shop.asleep({ workers: 1 });
    await shop.engine.resume({ requestId: budget.id });
    await until(() => expect(shop.notes).toEqual(["book execute"]));
  });

  test("a request that its own plugin has suspended is suspended whole, with the task that came next", async () => {
    const model = straight(
      "claim",
      serviceTask("screen", "work", { "flowable:async": true }),
      userTask("pay", "clerk"),
    );
    const claim = await shop.start(model);
    let suspending;
    // It queues behind the command that the plugin runs in.
    shop.work = ({ requestId }) => {
      suspending = shop.engine.suspend({ requestId });
    };
    await shop.engine.runDueJobs();
    await suspending;
    expect(await codeOf(claim.complete("clerk"))).toBe("suspended");
    await shop.engine.resume({ requestId: claim.id });
    await claim.complete("clerk");
    expect(await claim.status()).toBe("completed");
  });

  test("a suspended version starts nothing, and holds its requests only if asked to", async () => {
    const old = await shop.start(scheduled("leave"));
    const version = await publish("leave");
    await tryStart("leave");
    const [, leave] = await shop.requestsOf("leave");
    expect(await codeOf(set(version, true, { actor: { id: "gus", tenant: "globex" } }))).toBe("not-found");
    await set(version, true);
    expect(await tryStart("leave")).toBe("suspended");
    await leave.approve("ana");

    await set(version, true, { includeRequests: true });
    expect(await codeOf(leave.approve("ben"))).toBe("suspended");
    await old.approve("ben");
    await set(version, false, { includeRequests: true });
    await leave.approve("ben");
    expect([await leave.status(), await tryStart("leave")]).toEqual(["approved", "running"]);
  });

  test("a suspension can be set for later", async () => {
    await set(await publish("travel"), true, { at: new Date("2030-01-08T09:00Z") });
    await shop.after("PT23H");
    expect(await tryStart("travel")).toBe("running");
    await shop.after("PT1H");
    expect(await tryStart("travel")).toBe("suspended");
  });

  test("a version that is not active yet becomes so on its day, and its start timer waits for that", async () => {
    const resources = [{ bytes: Buffer.from(scheduled("gift", timeDuration("PT1H"))), isModel: true }];
    await deployBundle(shop, { resources, activeFrom: new Date("2030-01-08T09:00Z") });
    await shop.after("PT23H");
    expect(await tryStart("gift")).toBe("suspended");
    await shop.after("PT1H");
    expect(await shop.requestsOf("gift")).toMatchObject([{ startedAt: "2030-01-08T09:00:00.000Z" }]);
  });

  test("a new policy does not escape a suspension that is set for later", async () => {
    const version = await publish("mileage");
    await set(version, true, { at: new Date("2030-01-08T09:00Z") });
    await changePolicy(shop, version.definitionId, "vote", anyOne);
    await shop.after("PT23H");
    expect(await tryStart("mileage")).toBe("running");
    await shop.after("PT1H");
    expect(await tryStart("mileage")).toBe("suspended");
    expect(await codeOf(shop.integration.start({ definitionId: version.definitionId }, {}))).toBe("suspended");
  });

  test("a version that is not active yet becomes so on its day, even with a new policy", async () => {
    const resources = [{ bytes: Buffer.from(scheduled("voucher")), isModel: true }];
    const { processes } = await deployBundle(shop, { resources, activeFrom: new Date("2030-01-08T09:00Z") });
    await changePolicy(shop, processes[0].definitionId, "vote", anyOne);
    await shop.after("PT23H");
    expect(await tryStart("voucher")).toBe("suspended");
    await shop.after("PT1H");
    expect(await tryStart("voucher")).toBe("running");
  });

  test("a start timer that was due after a suspension starts nothing, though both are overdue", async () => {
    const { processes } = await shop.deploy(scheduled("lease", timeDuration("P2D")));
    await set(processes[0], true, { at: new Date("2030-01-08T09:00Z") });
    shop.clock.move("P3D");
    const claimed = await shop.jobs.claim(4, 15_000);
    for (const job of claimed.sort((a, b) => b.dueAt - a.dueAt)) await shop.jobs.attempt(job);
    await shop.engine.runDueJobs();
    expect([await shop.requestsOf("lease"), await tryStart("lease")]).toEqual([[], "suspended"]);
  });

  test("a suspension and its end, both overdue, happen in their order", async () => {
    const version = await publish("loan");
    for (let count = 0; count < 4; count++) await tryStart("loan");
    await set(version, true, { at: new Date("2030-01-08T09:00Z"), includeRequests: true });
    await set(version, false, { at: new Date("2030-01-09T09:00Z"), includeRequests: true });
    shop.clock.move("P3D");
    const [suspension, ...others] = await shop.jobs.claim(4, 15_000);
    // As two workers might, of which the second is quicker.
    for (const job of [...others, suspension]) await shop.jobs.attempt(job);
    await shop.engine.runDueJobs();
    for (const loan of await shop.requestsOf("loan")) expect(await loan.read()).toMatchObject({ suspended: false });
    expect(await tryStart("loan")).toBe("running");
  });

  test.each([
    ["suspension", ({ processes }) => set(processes[0], true), "suspended"],
    ["deletion", (deployed) => shop.definitions.deleteDeployment({ ...deployed, cascade: false }), "not-found"],
  ])("a start that a %s overtakes is refused", async (key, overtake, code) => {
    const deployed = await shop.deploy(scheduled(key));
    const starting = gate();
    shop.work = starting.pass;
    const answer = tryStart(key);
    await starting.reached();
    await overtake(deployed);
    starting.open();
    expect([code, "suspended"]).toContain(await answer);
    expect(await shop.requestsOf(key)).toEqual([]);
  });
});

onPostgres((database) => {
  const shop = useWorkshop(database);
  const { publish, set, tryStart } = helpersFor(shop);
  const remove = (deployed, cascade) => shop.definitions.deleteDeployment({ ...deployed, cascade });

  test.each([
    [
      "suspension",
      ({ processes }) => set(processes[0], true, { includeRequests: true }),
      undefined,
      { suspended: true },
    ],
    ["cascade", (deployed) => remove(deployed, true), undefined, { status: "cancelled" }],
    ["deletion", (deployed) => codeOf(remove(deployed, false)), "in-use", { status: "running" }],
  ])("a %s does not miss a start that is just committing", async (process, follow, answer, request) => {
    const deployed = await shop.deploy(scheduled(process));
    const { alongside, release } = await shop.holdCommit();
    const starting = shop.engine.start({ process, alongside });
    await shop.blocked(1);
    const following = follow(deployed);
    await shop.blocked(2);
    await release();
    expect(await following).toBe(answer);
    expect(await shop.engine.request((await starting).id)).toMatchObject(request);
  });

  test("a new policy does not undo a suspension that came while it was being published", async () => {
    const version = await publish("travel");
    const holder = await database.sql.reserve();
    await holder`begin`;
    await holder`lock table deployment`;
    const changing = changePolicy(shop, version.definitionId, "vote", anyOne);
    await shop.blocked(1);
    await set(version, true);
    await holder`commit`;
    holder.release();
    await changing;
    expect(await tryStart("travel")).toBe("suspended");
  });
});
