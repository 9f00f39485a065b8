import fc from "fast-check";
import { expect, test } from "vitest";
import { Registry } from "../../../engine/model/plugins.ts";
import { Rule } from "../../../engine/policies/rule.ts";
import { trial } from "../../../engine/policies/trial.ts";
import { onDatabase } from "../../support/databases.js";
import { committee, policy } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const seed = 60_228;
const person = fc.constantFrom("ana", "ben", "cy", "dee", "eli", "fay", "gus", "hal");

/** Each share is made as a fraction first, so the oracle never reads the text that the engine reads. */
const share = fc.oneof(
  fc
    .tuple(fc.integer({ min: 1, max: 12 }), fc.nat())
    .map(([over, pick]) => ({ top: (pick % over) + 1, over, text: `${(pick % over) + 1}/${over}` })),
  fc
    .tuple(fc.oneof(fc.integer({ min: 1, max: 100 }), fc.constantFrom(20, 25, 40, 50, 60, 75, 80)), fc.nat())
    .map(([top, pick]) => {
      const spellings = [`${top}%`, ` ${top} %`, (top / 100).toFixed(2), String(top / 100), top > 1 ? `${top}` : "1%"];
      return { top, over: 100, text: spellings[pick % spellings.length] };
    }),
  fc.integer({ min: 1, max: 999 }).map((top) => ({ top, over: 1000, text: `${(top / 10).toFixed(1)}%` })),
);

const cases = fc
  .record({
    name: fc.constantFrom("all-pass", "percentage", "designated", "percentage-and-designated", "count"),
    share,
    comparison: fc.constantFrom("at-least", "more-than", undefined),
    people: fc.array(person, { minLength: 1, maxLength: 3 }),
    count: fc.integer({ min: 1, max: 5 }),
    list: fc.array(person, { minLength: 1, maxLength: 9 }),
    sequential: fc.boolean(),
    ballots: fc.array(fc.record({ pick: fc.nat(), yes: fc.constantFrom(true, true, false) }), {
      minLength: 8,
      maxLength: 8,
    }),
  })
  .filter(({ share, comparison }) => comparison !== "more-than" || share.top < share.over);

function settingsOf({ name, share, comparison, people, count }) {
  return {
    ...(name.includes("percentage") && { share: share.text, comparison }),
    ...(name.includes("designated") && { people }),
    ...(name === "count" && { count }),
  };
}

/** Holders in order. A seat that nobody fills is null. */
function seatsOf({ name, list, people, count }) {
  const seats = [...new Set([...list, ...(name.includes("designated") ? people : [])])];
  while (name === "count" && seats.length < count) seats.push(null);
  return seats;
}

/** Whether the rule holds once every seat has voted. */
function passes({ name, share, comparison, people, count, list }, seats, votes) {
  const ayes = votes.filter(Boolean).length;
  const listed = votes.filter((_, position) => list.includes(seats[position]));
  const surplus = listed.filter(Boolean).length * share.over - share.top * listed.length;
  const shareHolds = comparison === "more-than" ? surplus > 0 : surplus >= 0;
  const designatedHold = people.every((each) => votes[seats.indexOf(each)]);
  return {
    "all-pass": votes.every(Boolean),
    percentage: shareHolds,
    designated: designatedHold,
    "percentage-and-designated": shareHolds && designatedHold,
    count: ayes >= count,
  }[name];
}

/** Tries every way in which the remaining seats could vote. */
function bruteForce(rule, seats, votes) {
  const next = votes.indexOf(undefined);
  if (next < 0) return passes(rule, seats, votes) ? "accept" : "reject";
  const [ifYes, ifNo] = [true, false].map((vote) => bruteForce(rule, seats, votes.with(next, vote)));
  return ifYes === ifNo ? ifYes : "wait";
}

/** The votes up to the verdict, each with what must be true after it. */
function* script(rule) {
  const seats = seatsOf(rule);
  const votes = seats.map(() => undefined);
  for (const { pick, yes } of rule.ballots) {
    const waiting = [...seats.keys()].filter((position) => votes[position] === undefined);
    const position = waiting[rule.sequential ? 0 : pick % waiting.length];
    votes[position] = yes;
    const verdict = bruteForce(rule, seats, votes);
    yield { position, holder: seats[position], yes, verdict, left: waiting.filter((each) => each !== position) };
    if (verdict !== "wait") return;
  }
  throw new Error("Every seat has voted, and there is no verdict.");
}

test("for any rule and order of votes, the verdict after each vote is the brute-force one", () => {
  const { policies } = new Registry([]);
  const endings = new Set();
  const holds = fc.property(cases, (each) => {
    const rule = new Rule(policies.get(each.name), settingsOf(each));
    const before = trial(rule, each.list, []);
    expect(before.seats.map(({ holder }) => holder)).toEqual(seatsOf(each));
    expect(before.standing.verdict).toBe("wait");
    const cast = [];
    for (const { position, yes, verdict } of script(each)) {
      cast.push({ position, vote: yes ? "approved" : "rejected" });
      expect(trial(rule, each.list, cast).standing.verdict).toBe(verdict);
      endings.add(`${each.name} ${verdict}`);
    }
  });
  fc.assert(holds, { seed, numRuns: 10_000 });
  expect(endings.size).toBe(5 * 3);
});

onDatabase((database) => {
  const office = useOffice(database);

  test("the same holds through the engine, with the right people asked and the right route taken", async () => {
    const holds = fc.asyncProperty(cases, async (each) => {
      const model = committee("random", policy(each.name, settingsOf(each)), { sequential: each.sequential });
      const request = await office.start(model, { users: each.list });
      const seats = seatsOf(each);
      const voted = [];
      for (const { position, holder, yes, verdict, left } of script(each)) {
        const voter = holder ?? `spare${position}`;
        if (!holder) await request.transfer(null, voter);
        await (yes ? request.approve(voter) : request.reject(voter));
        voted.push([voter, yes ? "approved" : "rejected"]);
        expect(await refusalOf(request.approve(voter))).toMatchObject({ code: "task-closed" });

        const asked = left.slice(0, each.sequential ? 1 : undefined).map((at) => `vote: ${seats[at] ?? "nobody"}`);
        const expected = { wait: asked, accept: ["pay: clerk"], reject: [] }[verdict];
        expect((await request.open()).sort()).toEqual(expected.sort());
        expect(await request.status()).toBe(verdict === "reject" ? "rejected" : "running");
      }
      expect((await request.events("task-decided")).map(({ actor, decision }) => [actor, decision])).toEqual(voted);
    });
    await fc.assert(holds, { seed, numRuns: 100 });
  });
});
