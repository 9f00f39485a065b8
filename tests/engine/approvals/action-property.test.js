import fc from "fast-check";
import { expect, test } from "vitest";
import { typed } from "../../../engine/base/value.ts";
import { recountRounds } from "../../../engine/evidence/recount.ts";
import { isRefusal } from "../../../engine/index.ts";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  exclusive,
  field,
  flow,
  parallel,
  policy,
  start,
  step,
  stepSettings,
  userTask,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { admin } from "./support.js";

const people = ["rita", "ana", "ben", "cy", "dee", "eve"];
const person = fc.constantFrom(...people);

const rules = fc.record({
  policy: fc.constantFrom(
    ["all-pass", {}],
    ["percentage", { share: "3/5" }],
    ["count", { count: 2 }],
    ["designated", { people: ["ben"] }],
    ["percentage-and-designated", { share: "1/2", people: ["ben"] }],
  ),
  sequential: fc.boolean(),
  settings: fc.record({
    hearEveryone: fc.boolean(),
    keepsVotes: fc.boolean(),
    veto: fc.constantFrom([], ["cy"], "anyone"),
    weights: fc.constantFrom([], [{ person: "ana", weight: 3 }]),
    whenRepeated: fc.constantFrom("ask", "approve"),
    actions: fc.constant({ "add-parallel": true }),
    deputies: fc.constant([{ person: "ben", deputy: "eve" }]),
    deadline: fc
      .constantFrom({ kind: "approve" }, { kind: "reassign", to: "dee" })
      .map((whenDue) => ({ due: { hours: 1 }, whenDue })),
  }),
});

/** A plain check, then the votes `left` and `right` side by side, then the vote `last`. */
function modelOf(steps) {
  const votes = Object.entries(steps).map(
    ([
      id,
      {
        policy: [name, settings],
        sequential,
        settings: more,
      },
    ]) => step(id, [policy(name, settings), field("amount", "long"), stepSettings(more)], { sequential }),
  );
  return bpmn(
    "random",
    ...[start(field("amount", "long"), field("users", "users")), userTask("check", "ana"), votes, end()],
    ...[exclusive("gate", "gate-end"), parallel("fork"), parallel("join"), flow("gate", "fork", "${pass}")],
    ...[
      chain("start", "check", "gate", "end"),
      chain("fork", "left", "join", "last", "end"),
      chain("fork", "right", "join"),
    ],
  );
}

const moves = fc.record({
  kind: fc.constantFrom(
    ...Array(9).fill("approve"),
    ...[
      "reject",
      "correct",
      "stand-in",
      "transfer",
      "reassign",
      "delegate",
      "resolve",
      "subtask",
      "take-back",
      "take-back",
    ],
    ...["parallel", "before", "after", "remove", "return", "change", "wait", "hand-over", "copy", "remind", "withdraw"],
  ),
  pick: fc.nat(99),
  other: person,
});

/** Written from the manual, and sharing nothing with the engine's count. */
function recount({ policy: [name], settings: { hearEveryone } }, seats) {
  const sum = (some) => some.reduce((total, { weight }) => total + weight, 0);
  const reaches = (some, needed) => {
    const [yes, possible] = [
      some.filter(({ vote }) => vote === "approved"),
      some.filter(({ vote }) => vote !== "rejected"),
    ];
    return needed(yes) ? "accepted" : needed(possible) ? "open" : "rejected";
  };
  const named = seats.filter(({ designated }) => designated);
  const parts = {
    "all-pass": [reaches(seats, (yes) => yes.length === seats.length)],
    percentage: [reaches(seats, (yes) => 5 * sum(yes) >= 3 * sum(seats))],
    count: [reaches(seats, (yes) => yes.length >= 2)],
    designated: [reaches(named, (yes) => yes.length === named.length)],
    "percentage-and-designated": [
      reaches(seats, (yes) => 2 * sum(yes) >= sum(seats)),
      reaches(named, (yes) => yes.length === named.length),
    ],
  }[name];
  if (seats.some(({ veto, vote }) => veto && vote === "rejected")) return "rejected";
  if (hearEveryone && seats.some(({ vote }) => !vote)) return "open";
  return ["rejected", "open", "accepted"].find((verdict) => parts.includes(verdict));
}

/** From the tasks of a seat's holder and signers, and not from the seat's own row. */
function voteOf(seat, tasks) {
  const own = tasks.findLast(({ seatId, state }) => seatId === seat.id && state !== "taken-back");
  const all = own
    ? [
        own,
        ...tasks.filter(
          ({ kind, parentId, roundId, state }) =>
            kind === "signer" && roundId === seat.roundId && parentId === own.id && state !== "removed",
        ),
      ]
    : [];
  if (all.some(({ state }) => state === "rejected")) return "rejected";
  return own && all.every(({ state }) => state === "approved") ? "approved" : undefined;
}

function checkInvariants(steps, { instance, tasks, rounds, seats }) {
  const votes = tasks.filter(({ isApproval, state }) => isApproval && (state === "approved" || state === "rejected"));
  expect(
    votes.filter(({ assignee, actor }) => assignee === "rita" || actor === "rita"),
    "a recused vote",
  ).toEqual([]);
  const voters = votes.map(({ roundId, tokenId, assignee }) => `${roundId ?? tokenId} ${assignee}`);
  expect(voters, "a second vote").toEqual([...new Set(voters)]);

  for (const round of rounds) {
    const counted = seats
      .filter(({ roundId, state }) => roundId === round.id && state !== "removed")
      .map((seat) => ({ ...seat, vote: voteOf(seat, tasks) }));
    const isUndecided = round.state === "cancelled" || round.state === "outdated";
    expect(isUndecided ? "open" : round.state, `the verdict of ${round.step}`).toBe(
      recount(steps[round.step], counted),
    );
  }
  const open = tasks.filter(({ state, kind }) => state === "open" && kind !== "subtask");
  if (instance.status !== "running")
    return expect(
      tasks.filter(({ closedAt }) => !closedAt),
      "a task of an ended request",
    ).toEqual([]);
  expect(open, "something to do").not.toEqual([]);
  for (const { id } of rounds.filter(({ state }) => state === "open"))
    expect(
      open.some(({ roundId }) => roundId === id),
      "something to do in each open round",
    ).toBe(true);
}

onDatabase((database) => {
  const clock = movableClock();
  const office = useOffice(database, { clock });

  function play({ kind, pick, other }, { instance, tasks }) {
    const { engine } = office;
    const requestId = instance.id;
    const wanted = { "take-back": ["approved", "rejected"], remove: ["open", "waiting"] }[kind] ?? ["open"];
    const fitting = tasks.filter(
      ({ state, delegation }) => wanted.includes(state) && (kind !== "resolve" || delegation === "pending"),
    );
    const task = fitting[pick % fitting.length] ?? tasks[pick % tasks.length];
    const call = { taskId: task.id, actor: { id: task.assignee ?? other }, comment: "Why" };
    const act = (action, more) => engine.actOnTask({ ...call, action, ...more });
    const decide = (action, more) =>
      engine.decide({ ...call, action, revision: instance.state.revision, form: {}, ...more });
    const asRita = (action, more) =>
      engine.actOnRequest({ requestId, actor: { id: "rita" }, action, comment: "Why", ...more });
    const plays = {
      approve: () => (task.delegation === "pending" ? act("resolve") : decide("approve")),
      reject: () => decide("reject"),
      correct: () => decide("approve", { form: { amount: pick } }),
      "stand-in": () => decide("approve", { actor: { id: other, standsInFor: people } }),
      reassign: () => act("transfer", { to: other, actor: admin }),
      remove: () => act("remove", { actor: admin }),
      return: () => act("return", { to: ["requester", "check", "left"][pick % 3] }),
      change: () => office.integration.setVariables({ requestId }, new Map([["amount", typed("amount", pick)]])),
      wait() {
        clock.move("PT1H");
        return engine.runDueJobs();
      },
      "hand-over": () =>
        office.leavers.handOver({
          requestId,
          actor: admin,
          from: people[pick % people.length],
          to: other,
          offered: [],
        }),
      copy: () => asRita("copy", { people: [other] }),
      remind: () => asRita("remind"),
      withdraw: () => asRita(pick < 10 ? "withdraw" : "comment"),
    };
    if (["parallel", "before", "after"].includes(kind)) return act("add-signers", { position: kind, people: [other] });
    return plays[kind]?.() ?? act(kind, { to: other, name: "Look" });
  }

  test("whatever people do: one vote each, none recused, verdicts that a recount confirms, and no dead end", async () => {
    const done = new Set();
    const stories = fc.record({
      steps: fc.record({ left: rules, right: rules, last: rules }),
      users: fc.array(person, { minLength: 1, maxLength: 5 }),
      script: fc.array(moves, { minLength: 30, maxLength: 45 }),
    });
    const holds = fc.asyncProperty(stories, async ({ steps, users, script }) => {
      await database.sql`delete from job`;
      const request = await office.start(modelOf(steps), undefined, { form: { amount: 100, users }, recuse: true });
      let snapshot = await office.reader.whole(request.id);
      for (const move of script) {
        if (snapshot.instance.status !== "running") break;
        const refusal = await play(move, snapshot).then(
          () => undefined,
          (error) => (isRefusal(error) ? error : Promise.reject(error)),
        );
        expect(refusal?.code, refusal?.message).not.toBeOneOf(["policy-failed", "limit-reached", "no-route"]);
        if (refusal) continue;
        done.add(move.kind);
        snapshot = await office.reader.whole(request.id);
        checkInvariants(steps, snapshot);
        const offline = recountRounds(snapshot.events, office.registry.policies);
        expect(offline.flatMap(({ problems }) => problems)).toEqual([]);
        expect(offline.map(({ tally }) => tally)).toEqual(
          expect.arrayContaining(snapshot.rounds.map(({ tally }) => tally)),
        );
      }
    });
    await fc.assert(holds, {
      seed: Number(process.env.SEED ?? 5),
      numRuns: Number(process.env.RUNS ?? 40),
      endOnFailure: true,
    });
    expect(done.size, "every kind of move succeeded at least once").toBe(21);
  });
});
