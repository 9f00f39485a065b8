// Timers on a countersign step, where a fault would miscount a vote.
import { expect, test } from "vitest";
import { onDatabase, onPostgres } from "../../../support/databases.js";
import {
  adding,
  boundary,
  bpmn,
  chain,
  committee,
  end,
  exclusive,
  flow,
  parallel,
  policy,
  start,
  step,
  timeDuration,
  userTask,
} from "../../../support/models.js";
import { refusalOf } from "../../../support/office.js";
import { gate, useWorkshop } from "./workshop.js";

const users = ["ana", "ben", "cy"];
const two = policy("count", { count: 2 });
const deadline = (options) => boundary("late", "vote", timeDuration("P1D"), options);
const escalating = (listeners = two, options = {}) =>
  adding(
    committee("budget", listeners, options),
    deadline(options),
    userTask("escalate", "boss"),
    chain("late", "escalate"),
  );

/** Mia approves first. `parts` lead from the committee's step and its timer to the gateway `route`. */
const afterManager = (...parts) =>
  bpmn(
    "budget",
    start(),
    ...[step("manager", policy("all-pass"), { collection: "managers" }), step("vote", two), parts],
    ...[exclusive("route", "route-escalate"), userTask("pay", "clerk"), userTask("escalate", "boss")],
    ...[chain("start", "manager", "vote"), flow("route", "pay", "${nextSeqId == 'accept'}"), flow("route", "escalate")],
  );

onDatabase((database) => {
  const shop = useWorkshop(database);

  test("a deadline in mid-vote keeps Ana's vote on record, and gives no verdict", async () => {
    const budget = await shop.start(escalating(), { users });
    await budget.approve("ana");
    await shop.after("P1D");
    expect(await refusalOf(budget.approve("ben"))).toMatchObject({ code: "task-closed" });
    expect(await budget.states()).toEqual(["ana approved", "ben cancelled", "cy cancelled"]);
    expect(await budget.events("task-decided")).toMatchObject([{ actor: "ana", decision: "approved" }]);
    expect(await budget.verdicts()).toEqual([]);
    await budget.complete("boss");
    expect(await budget.status()).toBe("completed");
  });

  test("a deadline ends a vote in order, and the later seats are never asked", async () => {
    const budget = await shop.start(escalating(two, { sequential: true }), { users });
    await budget.approve("ana");
    await shop.after("P1D");
    expect(await budget.states()).toEqual(["ana approved", "ben cancelled"]);
    expect(await budget.open()).toEqual(["escalate: boss"]);
  });

  test("a reminder in mid-vote changes no count", async () => {
    const budget = await shop.start(escalating(two, { interrupting: false }), { users });
    await budget.approve("ana");
    await shop.after("P1D");
    await budget.complete("boss");
    await budget.approve("cy");
    await budget.complete("clerk");
    expect(await budget.states()).toEqual(["ana approved", "ben not-needed", "cy approved"]);
    expect(await budget.status()).toBe("approved");
  });

  const pause = userTask("pause", "pat", { "flowable:async": true, "flowable:asyncAfter": true });

  test.each([true, false])("the timer's path never reads Mia's acceptance (interrupting: %s)", async (interrupting) => {
    const model = afterManager(
      deadline({ interrupting }),
      pause,
      chain("vote", "route"),
      chain("late", "pause", "route"),
    );
    const budget = await shop.start(model, { users, managers: ["mia"] });
    await budget.approve("mia");
    await budget.approve("ana");
    await shop.after("P1D");
    await budget.complete("pat");
    await shop.engine.runDueJobs();
    expect(await budget.states("escalate")).toEqual(["boss open"]);
    expect(await budget.states("pay")).toEqual([]);
  });

  test("a reminder's path does not pay a second time when the committee accepts meanwhile", async () => {
    const model = afterManager(
      deadline({ interrupting: false }),
      pause,
      chain("vote", "route"),
      chain("late", "pause", "route"),
    );
    const budget = await shop.start(model, { users, managers: ["mia"] });
    await budget.approve("mia");
    await shop.after("P1D");
    await budget.approve("ana");
    await budget.approve("ben");
    await budget.complete("pat");
    await shop.engine.runDueJobs();
    expect(await budget.open()).toEqual(["pay: clerk", "escalate: boss"]);
  });

  test("a branch that timed out is not accepted by joining one that was", async () => {
    const model = bpmn(
      "budget",
      start(),
      ...[step("manager", policy("all-pass"), { collection: "managers" }), step("vote", two), deadline()],
      ...[exclusive("merge"), parallel("join"), exclusive("route", "route-escalate")],
      ...[userTask("pay", "clerk"), userTask("escalate", "boss")],
      ...[chain("start", "manager", "join", "route", "escalate"), chain("start", "vote", "merge", "join")],
      ...[chain("late", "merge"), flow("route", "pay", "${nextSeqId == 'accept'}")],
    );
    const budget = await shop.start(model, { users, managers: ["mia"] });
    await shop.after("P1D");
    await budget.approve("mia");
    expect(await budget.open()).toEqual(["escalate: boss"]);
  });

  test("Mia's acceptance does not make a request approved whose committee timed out", async () => {
    const model = afterManager(deadline(), end(), chain("vote", "route"), chain("late", "end"));
    const budget = await shop.start(model, { users, managers: ["mia"] });
    await budget.approve("mia");
    await shop.after("P1D");
    expect(await budget.status()).toBe("completed");
  });

  test("a vote that is begun again after its deadline counts nothing from before", async () => {
    const budget = await shop.start(adding(committee("budget", two), deadline(), chain("late", "vote")), { users });
    await budget.approve("ana");
    await shop.after("P1D");
    await budget.approve("ben");
    expect(await budget.open()).toEqual(["vote: ana", "vote: cy"]);
    await budget.approve("ana");
    expect(await budget.open()).toEqual(["pay: clerk"]);
  });
});

onPostgres((database) => {
  const shop = useWorkshop(database);
  const voteWon = {
    states: ["ana approved", "ben approved", "cy not-needed"],
    open: ["pay: clerk"],
    answer: "approved",
  };
  const timerWon = {
    states: ["ana approved", "ben cancelled", "cy cancelled"],
    open: ["escalate: boss"],
    answer: "task-closed",
  };
  const answerTo = (vote) => vote.then(({ state }) => state).catch(({ code }) => code);
  const outcomeOf = async (budget, answer) => ({
    answer: await answer,
    states: await budget.states(),
    open: await budget.open(),
  });

  async function overdue(model = escalating()) {
    const budget = await shop.start(model, { users });
    await budget.approve("ana");
    shop.clock.move("P1D");
    return budget;
  }

  test("a deciding vote that is ahead of the timer stands, and the timer does nothing", async () => {
    const budget = await overdue();
    const { alongside, release } = await shop.holdCommit();
    const [job] = await shop.jobs.claim(1, 15_000);
    const answer = answerTo(budget.approve("ben", { alongside }));
    await shop.blocked(1);
    const firing = (await shop.node()).jobs.attempt(job);
    await shop.blocked(2);
    await Promise.all([release(), firing]);
    expect(await outcomeOf(budget, answer)).toEqual(voteWon);
  });

  test("a vote that is behind the timer is refused, and not counted", async () => {
    const firing = gate();
    shop.work = firing.pass;
    const listener = '<extensionElements><flowable:executionListener event="start" class="work"/></extensionElements>';
    const budget = await overdue(escalating().replace("<timerEventDefinition", `${listener}$&`));
    const fired = (await shop.node()).engine.runDueJobs();
    await firing.reached();
    const answer = answerTo(budget.approve("ben"));
    await shop.blocked(1);
    firing.open();
    await fired;
    expect(await outcomeOf(budget, answer)).toEqual(timerWon);
  });

  test("a vote that races the timer on another node has one outcome or the other", async () => {
    const { engine } = await shop.node();
    for (let race = 0; race < 20; race++) {
      const budget = await overdue();
      const taskId = await budget.taskOf("ben");
      const firing = engine.runDueJobs();
      for (let delay = 0; delay < race % 4; delay++) await database.sql`select 1`;
      const answer = answerTo(shop.engine.decide({ taskId, actor: { id: "ben" }, action: "approve" }));
      await firing;
      expect([voteWon, timerWon]).toContainEqual(await outcomeOf(budget, answer));
    }
  });
});
