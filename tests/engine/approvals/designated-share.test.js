import { expect, test } from "vitest";
import { recountRounds } from "../../../engine/evidence/recount.ts";
import { onDatabase } from "../../support/databases.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { admin, voting } from "./support.js";

const five = ["ana", "ben", "cy", "dee", "eve"];
const twoThirdsAndCfo = (step) => voting("percentage-and-designated", { share: "2/3", people: ["cfo"] }, step);

onDatabase((database) => {
  const office = useOffice(database);
  async function voted(request, yes, no = []) {
    for (const person of yes) await request.approve(person);
    for (const person of no) await request.reject(person);
    const recounts = recountRounds(await office.engine.history(request.id), office.registry.policies);
    return { verdicts: await request.verdicts(), problems: recounts.flatMap(({ problems }) => problems) };
  }

  test.for([
    ["3 of 5 and the CFO are too few", five, {}, ["ana", "ben", "cy", "cfo"], ["dee", "eve"], ["rejected"]],
    ["4 of 5 wait for the CFO", five, {}, ["ana", "ben", "cy", "dee"], [], []],
    ["4 of 5 and the CFO are enough", five, {}, ["cfo", "ana", "ben", "cy", "dee"], [], ["accepted"]],
    ["a CFO on the list counts in it", [...five, "cfo"], {}, ["ana", "ben", "cy", "cfo"], [], ["accepted"]],
    ["a weight gives no share", five, { weights: [{ person: "cfo", weight: 9 }] }, ["cfo", "ana"], [], []],
    [
      "the others' weights count",
      five,
      { weights: [{ person: "ana", weight: 5 }] },
      ["cfo", "ana", "ben"],
      [],
      ["accepted"],
    ],
    ["an empty list is no share", [], {}, ["cfo"], [], []],
    ["unless the step skips vacancies", [], { whenNobody: { kind: "skip" } }, ["cfo"], [], ["accepted"]],
  ])("two thirds and the CFO: %s", async ([, users, step, yes, no, verdicts]) => {
    const request = await office.start(twoThirdsAndCfo(step), { users });
    expect(await voted(request, yes, no)).toEqual({ verdicts, problems: [] });
  });

  test("the last seat of the list cannot be removed", async () => {
    const request = await office.start(twoThirdsAndCfo(), { users: ["ana"] });
    const removal = request.act(admin, "remove", { of: "ana", comment: "Away" });
    expect(await refusalOf(removal)).toMatchObject({ reason: "too-few" });
  });

  test("a round that opened with the CFO in its total is counted so to its end", async () => {
    const request = await office.start(twoThirdsAndCfo(), { users: five });
    await database.sql`update seat set weight = 1 where root_id = ${request.id}`;
    await database.sql`update round set tally = tally::jsonb - 'listed' where root_id = ${request.id}`;
    office.remembered.forget(request.id);
    for (const person of ["ana", "ben", "cy", "cfo"]) await request.approve(person);
    expect(await request.verdicts()).toEqual(["accepted"]);
  });
});
