import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { isRefusal } from "../../../engine/index.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { actorOf } from "../../../server/platform/access.ts";
import { needsOwner } from "../../../server/requests/lists/needs-owner.ts";
import { reviewLists, sweepLists } from "../../../server/requests/lists/sweep.ts";
import { basic, useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  field,
  flow,
  loop,
  parallel,
  policy,
  start,
  step,
  stepSettings,
  userTask,
} from "../../support/models.js";

// Sam stands in for Ana and Ben. Nobody ever gives Zoe anything, so she is someone whom any action may name.
const people = {
  rita: { groups: ["board"] },
  ana: {},
  ben: {},
  cy: { groups: ["board"] },
  dee: { groups: ["board"] },
  sam: {},
  zoe: {},
};
const everyone = ["admin", ...Object.keys(people)];
const comment = "Why";

const stepActions = [
  "take-back",
  "transfer",
  "delegate",
  "add-parallel",
  "add-before",
  "add-after",
  "remove",
  "return",
  "withdraw",
  "copy",
  "remind",
  "subtask",
];

const settings = fc.record({
  actions: fc
    .subarray(stepActions, { maxLength: 2 })
    .map((off) => ({ "add-parallel": true, ...Object.fromEntries(off.map((action) => [action, false])) })),
  whenRequester: fc.constantFrom("process", "recuse"),
  deputies: fc
    .constantFrom(["zoe"], ["zoe", "sam"])
    .map((deputies) => deputies.map((deputy) => ({ person: "ben", deputy }))),
});

const offered = { "flowable:candidateGroups": "board" };
const twice = element("multiInstanceLoopCharacteristics", {}, element("loopCardinality", {}, "2"));

/** Each way in which a step finds its people. */
const shapes = {
  designated: (id, own) => step(id, [policy("percentage-and-designated", { share: "1/2", people: ["ben"] }), own]),
  inOrder: (id, own) => step(id, [policy("all-pass"), own], { sequential: true }),
  offeredSeats: (id, own) => userTask(id, undefined, offered, extensions(policy("all-pass"), own), twice),
  twoCandidates: (id, own) =>
    userTask(id, undefined, { "flowable:candidateUsers": "cy,rita" }, extensions(policy("all-pass"), own), twice),
  offeredTask: (id, own) => userTask(id, undefined, offered, extensions(own)),
  plainLoop: (id, own) => userTask(id, "${user}", {}, extensions(own), loop("users")),
  plainWorkInOrder: (id, own) => userTask(id, "${user}", {}, extensions(own), loop("users", { sequential: true })),
};
const anyStep = fc.record({ shape: fc.constantFrom(...Object.keys(shapes)), settings });

const stories = fc.record({
  steps: fc.record({ left: anyStep, right: anyStep, last: anyStep }),
  users: fc.shuffledSubarray(["ana", "ben", "cy", "sam", "rita", "admin", "nobody"], { minLength: 2, maxLength: 4 }),
  requester: fc.constantFrom("rita", "rita", "admin", "sam"),
  access: fc.record({ recuseRequester: fc.boolean(), allowOverride: fc.boolean() }),
  script: fc.array(
    fc.record({
      pick: fc.noBias(fc.nat(9999)),
      other: fc.noBias(fc.constantFrom(...everyone.filter((id) => id !== "zoe"))),
    }),
    { minLength: 14, maxLength: 14 },
  ),
});

/** With no policy, a step is an approval only if a condition reads its answer. */
function onward(id, shape, next) {
  if (shape !== "offeredTask" && shape !== "plainLoop") return flow(id, next);
  const gate = `${id}Gate`;
  return [exclusive(gate), flow(id, gate), flow(gate, next, "${approved}"), flow(gate, "end", "${!approved}")];
}

const modelOf = (steps) =>
  bpmn(
    "random",
    [start(field("users", "users")), parallel("fork"), parallel("join"), end()],
    Object.entries(steps).map(([id, { shape, settings }]) => [
      shapes[shape](id, stepSettings(settings)),
      onward(id, shape, id === "last" ? "done" : "join"),
    ]),
    [end("done"), chain("start", "fork", "left"), flow("fork", "right"), flow("join", "last")],
  );

/** Every action there is on a request, with whether this page offers it. `to` is whom it names. */
function actionsOn({ id: requestId, tasks, seats }, page, person, to) {
  const actions = [];
  for (const { id: taskId, state, seatId, isApproval, assignee } of tasks) {
    const may = page?.openTasks.find(({ id }) => id === taskId)?.may ?? { add: [], returnTo: [] };
    const add = (action, isOffered, body = {}) =>
      actions.push({ action, taskId, isApproval, isOffered: Boolean(isOffered), body });
    if (state === "approved")
      add(
        "take-back",
        page?.may.takeBack.some(({ id }) => id === taskId),
      );
    if (state !== "open" && state !== "waiting") continue;
    add(isApproval ? "approve" : "complete", may.decide || may.override, { comment });
    // To claim one's own task changes nothing.
    if (assignee !== person) add("claim", may.claim);
    add("release", may.release);
    add("transfer", may.transfer || may.reassign, { to });
    add("delegate", may.delegate, { to });
    add("subtask", may.subtask, { to, name: "Look" });
    add("resolve", may.resolve || may.giveBack);
    add("return", may.returnTo.length, { to: may.returnTo.at(-1)?.id ?? "requester", comment });
    add("remove", may.remove || seatOn(page, seatId)?.mayRemove, { comment });
    for (const position of ["parallel", "before", "after"])
      add("add-signers", may.add.includes(position), { position, users: [to] });
  }
  const add = (action, isOffered, body = {}) =>
    actions.push({ action, requestId, isOffered: Boolean(isOffered), body });
  for (const { id: seatId, roundId } of seats.filter(({ state }) => state === "waiting" || state === "open"))
    add("remove-seat", seatOn(page, seatId)?.mayRemove, { roundId, seatId, comment });
  add("withdraw", page?.may.withdraw);
  add("remind", page?.may.remind);
  // The library leaves it to its caller who may see a request.
  if (page) add("copy", page.may.copy, { users: [to] });
  return actions;
}

const seatOn = (page, seatId) => page?.rounds.flatMap(({ seats }) => seats).find(({ id }) => id === seatId);
const isVote = (action) => action === "approve" || action === "complete";
const isHolding = (action) => action === "claim" || action === "release";

/** The refusal's code, or "done". */
const outcomeOf = (call) =>
  call.then(
    () => "done",
    (error) => (isRefusal(error) ? error.code : Promise.reject(error)),
  );

class Undone extends Error {}

onDatabase((database) => {
  const clock = movableClock();
  const api = useApi(database, people, { clock });
  const viewers = {};
  let pages;

  beforeAll(async () => {
    const days = { startsAt: new Date(0), endsAt: new Date("2999-01-01"), standInId: "sam", createdBy: "admin" };
    await api.context.prisma.standIn.createMany({ data: ["ana", "ben"].map((id) => ({ id, personId: id, ...days })) });
    for (const person of everyone) viewers[person] = await api.viewer(person);
    pages = servicesOver(api.context);
  });

  function library(person, { action, taskId, requestId, body }, alongside) {
    const { engine } = api.context;
    const call = {
      ...body,
      people: body.users,
      action,
      taskId,
      requestId,
      alongside,
      actor: actorOf(viewers[person], { override: true }),
    };
    if (isVote(action)) return engine.decide(call);
    if (isHolding(action)) return engine[action](call);
    return taskId ? engine.actOnTask(call) : engine.actOnRequest(call);
  }

  const inputOf = ({ action, taskId, requestId, body }) => ({
    action,
    ...(taskId ? { taskId } : { requestId }),
    ...body,
  });

  /** Each gives an outcome, or nothing where it has no such call. */
  const doors = {
    library: (person, call) => outcomeOf(library(person, call)),
    page(person, call) {
      const { action, taskId } = call;
      if (isVote(action))
        return outcomeOf(pages.decideTask(viewers[person], { action, taskId, override: true, comment }));
      if (isHolding(action)) return outcomeOf(pages.holdTask(viewers[person], { action, taskId }));
      return outcomeOf(pages[taskId ? "performTaskAction" : "performRequestAction"](viewers[person], inputOf(call)));
    },
    async v1(person, { action, taskId, requestId, body }) {
      if (action === "remove-seat") return undefined;
      const answer = await api.post(
        person,
        `${taskId ? `/tasks/${taskId}` : `/requests/${requestId}`}/${action}`,
        body,
      );
      expect(answer.status).toBeLessThan(500);
      return answer.status === 200 ? "done" : answer.body.code;
    },
  };

  const preview = (person, call) =>
    isVote(call.action) || isHolding(call.action)
      ? undefined
      : outcomeOf(pages.previewAction(viewers[person], inputOf(call)));

  /** There an admin is an integration, which may do anyone's work. Only approvals have a page's rules. */
  async function engineRest(person, { action, taskId, isApproval, body }) {
    const calls = {
      approve: ["complete", { variables: { approved: { value: true } }, comment }],
      transfer: ["assignee", { userId: body.to }],
    };
    if (!isApproval || !calls[action]) return undefined;
    const [path, sent] = calls[action];
    const headers = { authorization: basic(person), "content-type": "application/json" };
    const answer = await api.app.request(`/engine-rest/task/${taskId}/${path}`, {
      method: "POST",
      headers,
      body: JSON.stringify(sent),
    });
    return answer.ok ? "done" : "refused";
  }

  const pageOf = (person, id) =>
    pages
      .requestDetail(viewers[person], id)
      .catch((error) => (error.code === "not-found" ? undefined : Promise.reject(error)));

  /** The lists' SQL against what the engine would let each person do. */
  async function checkLists(view, seen) {
    const open = view.tasks.filter(({ state }) => state === "open");
    const owned = new Set();
    for (const person of everyone) {
      const expected = [];
      for (const task of open) {
        const may = await view.offersOn(task, actorOf(viewers[person]));
        const canAct = may.decide || (may.resolve && !may.callBack);
        if (canAct) expected.push(task.id);
        if (canAct && !may.standIn) owned.add(task.id);
        if (person === "sam" && ["ana", "ben"].includes(task.assignee)) seen.add(`stand-in ${may.standIn}`);
      }
      const { items } = await pages.openTasks(viewers[person], {});
      const listed = items.filter(({ requestId }) => requestId === view.instance.id).map(({ id }) => id);
      expect(listed.sort(), `${person}'s inbox`).toEqual(expected.sort());
    }
    const { sql } = database;
    const unowned = await sql`select id from task where root_id = ${view.instance.id} and ${needsOwner(sql)}`;
    const expected = open.map(({ id }) => id).filter((id) => !owned.has(id));
    expect(unowned.map(({ id }) => id).sort(), "needs an owner").toEqual(expected.sort());
    if (expected.length) seen.add("needs an owner");
    // The sweep takes out every doubt, so the next move has to raise its own.
    for (const sweep of [() => {}, () => sweepLists(api.context).then(() => reviewLists(api.context))]) {
      await sweep();
      const { items } = await pages.listRequests(viewers.admin, { status: "needs-owner" });
      expect(
        items.some(({ id }) => id === view.instance.id),
        "listed as needing an owner",
      ).toBe(expected.length > 0);
    }
  }

  /** A page that reads as little as it can says nothing else than all of the request does. */
  async function checkExcerpt(view, page, person) {
    const least = await pages.requestDetail(viewers[person], { id: page.id, extent: { lines: 2, places: 1 } });
    const { timeline } = await pages.requestRecord(viewers[person], page.id);
    for (const each of [page, least]) {
      expect(each.timeline).toEqual(timeline.slice(-each.timeline.length));
      expect(each.hasEarlier).toBe(each.timeline.length < timeline.length);
      expect(each.path).toEqual(view.path());
    }
    expect(page.openTasks).toEqual(expect.arrayContaining(least.openTasks));
    expect(least.openTasks.length + least.unlistedTasks).toBe(page.openTasks.length);
    expect([least.may, least.lastReturn, least.changes]).toEqual([page.may, page.lastReturn, page.changes]);
    for (const [index, { seats }] of least.rounds.entries())
      expect(page.rounds[index].seats).toEqual(expect.arrayContaining(seats));
  }

  /** `refusable` picks the actions that are sent through every door, since each refusal is a transaction. */
  async function checkOffers(person, actions, refusable, seen) {
    for (const [index, call] of actions.entries()) {
      const what = `${person}: ${JSON.stringify(call)}`;
      const undo = () => {
        throw new Undone();
      };
      const outcome = await outcomeOf(library(person, call, undo)).catch((error) =>
        error instanceof Undone ? "done" : Promise.reject(error),
      );
      expect(outcome === "done", `${what} gave ${outcome}`).toBe(call.isOffered);
      seen.add(`${call.action} ${call.isOffered}`);
      if (call.isOffered) expect((await preview(person, call)) ?? "done", what).toBe("done");
      else if (refusable(index, call)) {
        for (const door of [doors.page, doors.v1, preview, engineRest])
          expect(await door(person, call), `${what} at ${door.name}`).not.toBe("done");
      }
    }
  }

  async function play({ steps, users, requester, access, script }, seen) {
    const key = await api.publish(modelOf(steps), { ...access, everyoneMayStart: true });
    const { id } = await api.start(key, { users }, requester);
    for (const { pick, other } of script) {
      // Less than the hour between two reminders.
      clock.move("PT20M");
      const view = await api.context.engine.view(id);
      if (view.instance.endedAt) break;
      await checkLists(view, seen);

      const involved = view.tasks.flatMap(({ assignee, owner, addedBy, closedAt }) =>
        closedAt && pick % 2 ? [] : [assignee, owner, addedBy],
      );
      const likely = [...involved.filter((id) => id in viewers), "admin", "cy", "dee", "sam", requester, other];
      const person = likely[pick % likely.length];
      const page = await pageOf(person, id);
      if (page && pick % 3 === 0) await checkExcerpt(view, page, person);
      const request = { id, tasks: view.tasks, seats: view.seats };
      await checkOffers(
        person,
        actionsOn(request, page, person, "zoe"),
        (index, { action }) => isVote(action) || index % 6 === pick % 6,
        seen,
      );

      // Ending the story early would leave the rest untried, and voting moves it on.
      const choices = actionsOn(request, page, person, other)
        .filter(({ action, isOffered }) => isOffered && action !== "withdraw")
        .flatMap((call) =>
          Array(isVote(call.action) || ["claim", "delegate"].includes(call.action) ? 3 : 1).fill(call),
        );
      const call = choices[Math.floor(pick / 7) % choices.length];
      if (!call) continue;
      const door = Object.values(doors)[pick % 3];
      const aboutOther = [
        "already-seated",
        "transfer-to-requester",
        "not-a-deputy",
        "removed-from-step",
        "invalid-input",
      ];
      const namesOther = call.body.users || call.body.to === other;
      expect((await door(person, call)) ?? "done", `${person}: ${JSON.stringify(call)}`).toBeOneOf([
        "done",
        ...(namesOther ? aboutOther : []),
      ]);
    }
    // So that the next story's inboxes are short.
    await outcomeOf(api.context.engine.cancel({ requestId: id }));
  }

  test("what a page offers succeeds, what it does not is refused at every door, and the lists agree", async () => {
    const seen = new Set();
    await fc.assert(
      fc.asyncProperty(stories, (story) => play(story, seen)),
      { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 10), endOnFailure: true },
    );
    const actions = [...new Set([...seen].map((each) => each.split(" ")[0]))].filter((action) => action !== "needs");
    const bothWays = actions.filter((action) => seen.has(`${action} true`) && seen.has(`${action} false`));
    expect(bothWays.sort(), "each was seen offered and not offered").toEqual([
      "add-signers",
      "approve",
      "claim",
      "complete",
      "copy",
      "delegate",
      "release",
      "remind",
      "remove",
      "remove-seat",
      "resolve",
      "return",
      "stand-in",
      "subtask",
      "take-back",
      "transfer",
      "withdraw",
    ]);
    expect(seen).toContain("needs an owner");
  });
});
