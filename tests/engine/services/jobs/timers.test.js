import { expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import {
  adding,
  boundary,
  catchEvent,
  chain,
  errorEvent,
  externalTask,
  inCamunda,
  loop,
  policy,
  serviceTask,
  step,
  straight,
  timeCycle,
  timeDate,
  timeDuration,
  userTask,
} from "../../../support/models.js";
import { refusalOf } from "../../../support/office.js";
import { useWorkshop } from "./workshop.js";

const hour = timeDuration("PT1H");
const waiting = (timer) => straight("claim", catchEvent("wait", timer), userTask("pay", "clerk"));

/** `activity` has the id `check`. Its timer leads to the boss. */
const watched = (activity, timer = hour, options = {}) =>
  adding(
    straight("claim", activity, userTask("pay", "clerk")),
    boundary("late", "check", timer, options),
    userTask("escalate", "boss"),
    chain("late", "escalate"),
  );
const check = userTask("check", "ana");

onDatabase((database) => {
  const shop = useWorkshop(database);

  test.each([
    ["a duration", timeDuration("${when}"), "PT1H"],
    ["a date", timeDate("${when}"), new Date("2030-01-07T10:00Z")],
    ["a cycle, of which it takes the first", timeCycle("${when}"), "R3/PT1H"],
  ])("a catch event waits for %s, and not a millisecond less", async (_, timer, when) => {
    const claim = await shop.start(waiting(timer), { when });
    expect(await shop.after("PT59M59.999S")).toBe(0);
    expect(await shop.after("PT0.001S")).toBe(1);
    expect(await shop.after("P1D")).toBe(0);
    expect(await claim.open()).toEqual(["pay: clerk"]);
  });

  test.each([timeDate("2020-01-01"), timeCycle("R2/2020-01-01/P1D")])(
    "a time that is over holds nothing up",
    async (timer) => {
      const claim = await shop.start(waiting(timer));
      await shop.engine.runDueJobs();
      expect(await claim.open()).toEqual(["pay: clerk"]);
    },
  );

  test.each([null, "soon", 5])("a timer whose variable is %s refuses the call", async (when) => {
    expect(await refusalOf(shop.start(waiting(timeDuration("${when}")), { when }))).toMatchObject({
      code: "expression-failed",
      elementId: "wait",
    });
  });

  test("an interrupting timer takes the task from Ana", async () => {
    const claim = await shop.start(watched(check, timeCycle("R/PT1H")));
    await shop.after("PT1H");
    expect(await refusalOf(claim.complete("ana"))).toMatchObject({ code: "task-closed", state: "cancelled" });
    expect(await shop.after("PT1H")).toBe(0);
    expect(await claim.open()).toEqual(["escalate: boss"]);
  });

  test("reminders leave the task with Ana, and stop when she is done", async () => {
    const claim = await shop.start(watched(check, timeCycle("R/PT1H"), { interrupting: false }));
    await shop.after("PT1H");
    await shop.after("PT1H");
    await claim.complete("ana");
    expect(await shop.after("PT1H")).toBe(0);
    expect(await claim.open()).toEqual(["escalate: boss", "escalate: boss", "pay: clerk"]);
  });

  test("one late reminder stands for all that were missed, and the next is on the hour again", async () => {
    const claim = await shop.start(watched(check, timeCycle("R3/PT1H"), { interrupting: false }));
    expect(await shop.after("PT5H30M")).toBe(1);
    expect([await shop.after("PT29M"), await shop.after("PT1M")]).toEqual([0, 1]);
    expect([await shop.after("PT1H"), await shop.after("PT1H")]).toEqual([1, 0]);
    expect(await claim.states("escalate")).toHaveLength(3);
  });

  test("a cycle whose job is a dead letter waits for the retry, and holds up no other timer", async () => {
    const model = adding(
      inCamunda(watched(check, timeDuration("PT9H"))),
      boundary("remind", "check", timeCycle("R/PT1H"), { interrupting: false }),
      [inCamunda(serviceTask("mail", "work")), chain("remind", "mail")],
    );
    const [retried, left] = [await shop.start(model), await shop.start(model)];
    shop.work = () => Promise.reject(new Error("No mail server."));
    expect(await shop.after("PT1H")).toBe(6);
    expect(await shop.after("PT3H30M")).toBe(0);

    shop.work = () => {};
    await shop.jobs.change({ jobId: (await shop.jobsOf(retried))[0].id, retries: 1 });
    expect([await shop.after("PT0S"), await shop.after("PT29M"), await shop.after("PT1M")]).toEqual([1, 0, 1]);
    await shop.after("PT4H");
    expect(await left.open()).toEqual(["escalate: boss"]);
  });

  test.each([
    [false, ["ana completed", "ben cancelled", "cy cancelled"]],
    [true, ["ana completed", "ben cancelled"]],
  ])("one timer covers a whole multi-instance task (sequential: %s)", async (sequential, states) => {
    const model = watched(userTask("check", "${user}", {}, loop("users", { sequential })));
    const claim = await shop.start(model, { users: ["ana", "ben", "cy"] });
    await shop.after("PT30M");
    await claim.complete("ana");
    expect(await shop.after("PT30M")).toBe(1);
    expect(await claim.states("check")).toEqual(states);
    expect(await claim.open()).toEqual(["escalate: boss"]);
  });

  test("a timer takes back an outside worker's task, and jobs that wait inside a loop", async () => {
    const outside = await shop.start(watched(externalTask("check", "ledger")));
    const topics = [{ topic: "ledger", lockMs: 1000 }];
    const [{ id }] = await shop.externalTasks.fetchAndLock({ workerId: "w", most: 1, topics });
    const inside = await shop.start(watched(serviceTask("check", "work", { "flowable:async": true }, loop("users"))), {
      users: [1, 2],
    });
    shop.work = () => Promise.reject(new Error("The bank is closed."));
    await shop.after("PT1H");
    expect(await refusalOf(shop.externalTasks.complete({ id, workerId: "w" }))).toMatchObject({ code: "not-found" });
    expect([await outside.open(), await inside.open()]).toEqual([["escalate: boss"], ["escalate: boss"]]);
    expect(await shop.jobsOf(inside)).toEqual([]);
  });

  test("a task that is entered again gets a whole new hour", async () => {
    const claim = await shop.start(adding(watched(check), chain("pay", "check")));
    await shop.after("PT50M");
    await claim.complete("ana");
    await claim.complete("clerk");
    expect([await shop.after("PT59M"), await shop.after("PT1M")]).toEqual([0, 1]);
  });

  const beside = (other) => adding(watched(check), other, chain("start", "other"));
  const caught = (activity) => adding(watched(activity), boundary("failed", "check", errorEvent()));
  const enough = loop("users", { until: "${nrOfCompletedInstances == 1}" });
  const throwOutside = async () => {
    const topics = [{ topic: "ledger", lockMs: 1000 }];
    const [{ id }] = await shop.externalTasks.fetchAndLock({ workerId: "w", most: 1, topics });
    await shop.externalTasks.throwBpmnError({ id, workerId: "w", code: "NO" });
  };

  test.each([
    ["completion", watched(check), (claim) => claim.complete("ana")],
    [
      "completion that waits for a job",
      watched(userTask("check", "ana", { "flowable:asyncLeave": true })),
      (claim) => claim.complete("ana"),
    ],
    ["a completion condition", watched(userTask("check", "${user}", {}, enough)), (claim) => claim.complete("ben")],
    ["a verdict", watched(step("check", policy("count", { count: 1 }))), (claim) => claim.approve("ben")],
    [
      "a rejection on another path",
      beside(step("other", policy("all-pass", {}, { rejectionEndsRequest: true }))),
      (claim) => claim.reject("ben"),
    ],
    ["cancellation", watched(check), (claim) => shop.engine.cancel({ requestId: claim.id })],
    [
      "another timer",
      adding(watched(check), boundary("soon", "check", timeDuration("PT1M"))),
      () => shop.after("PT1M"),
    ],
    ["a caught error", caught(externalTask("check", "ledger")), throwOutside],
    ["an error that ends its path", inCamunda(watched(externalTask("check", "ledger"))), throwOutside],
  ])("leaving an activity by %s removes its timer", async (_, model, leave) => {
    const claim = await shop.start(model, { users: ["ana", "ben"] });
    const timers = async () => (await shop.jobsOf(claim)).filter(({ element }) => element === "late");
    expect(await timers()).toHaveLength(1);
    await leave(claim);
    expect(await timers()).toEqual([]);
    await shop.after("PT2H");
    expect(await claim.states("escalate")).toEqual([]);
  });
});
