import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { useOffice } from "../../support/office.js";
import { hasCauseAgainst, objectionsToApproval, repeatedWrites } from "./stories/checker.js";
import { moveKinds, play, plugins } from "./stories/player.js";
import { diceOf, randomModel } from "./stories/random-models.js";

const usualRuns = 100;
const [seed, runs] = [Number(process.env.SEED ?? 1), Number(process.env.RUNS ?? usualRuns)];

function objectionsTo(model, record) {
  const { status } = record;
  const unexplained = () => (hasCauseAgainst(model, record) ? [] : [`it is ${status} for no reason`]);
  return [
    ...repeatedWrites(model, record),
    ...(status === "approved" ? objectionsToApproval(model, record) : unexplained()),
  ];
}

onDatabase((database) => {
  // A third of the stories are read from the database for each command, as on a node that did not start them.
  let isForgetful = false;
  const office = useOffice(database, { plugins, onCommit: (id) => isForgetful && office.remembered.forget(id) });

  test("a request is approved when, and only when, the route of its final data has approved that data", {
    timeout: runs * 3000 + 30_000,
  }, async () => {
    const failures = [];
    const ended = [];
    for (let story = seed; story < seed + runs; story++) {
      isForgetful = story % 3 === 0;
      const dice = diceOf(story);
      const model = randomModel(dice, { isCards: story % 4 === 0 });
      const log = [];
      try {
        const record = await play(office, { key: `story${story}`, model, dice, log });
        expect(objectionsTo(model, record).join("; "), `objections to ${record.status}`).toBe("");
        ended.push({ ...record, isCards: model.isCards });
      } catch (error) {
        await database.sql`delete from job`;
        const told = runs === 1 ? [JSON.stringify(model), ...log, error.stack] : [];
        failures.push([`SEED=${story} RUNS=1 ${error.message}`, ...told].join("\n"));
      }
    }
    if (failures.length) expect.fail(failures.join("\n"));
    if (runs < usualRuns) return;

    const approved = ended.filter(({ status }) => status === "approved");
    const after = (type) => approved.filter(({ events }) => events.some((event) => event.type === type));
    const floors = [
      ["approved after going back", after("request-rerouted"), 0.2],
      ["approved after going back, in cards", after("request-rerouted").filter(({ isCards }) => isCards), 0.03],
      ["approved after a round started again", after("round-outdated"), 0.1],
      ["approved after a correction", after("data-corrected"), 0.1],
      ["approved after a return", after("request-returned"), 0.05],
      ["approved after a no", approved.filter(({ votes }) => votes.some(({ action }) => action === "reject")), 0.02],
      ["approved with an outside write", approved.filter(({ writes }) => writes.length), 0.03],
      ["rejected", ended.filter(({ status }) => status === "rejected"), 0.05],
      ["kept from writing again", ended.filter(({ refusals }) => refusals.includes("would-write-again")), 0.01],
    ];
    for (const [what, stories, share] of floors) expect(stories.length, what).toBeGreaterThanOrEqual(share * runs);
    expect([...new Set(ended.flatMap(({ done }) => done))]).toEqual(expect.arrayContaining(moveKinds));
  });
});
