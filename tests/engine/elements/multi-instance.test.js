import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { element, loop, straight, userTask } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const three = { users: ["ana", "ben", "cy"] };
const reading = (characteristics, assignee = "${user}") =>
  straight("memo", userTask("read", assignee, {}, characteristics), userTask("file", "clerk"));
const times = (count) => element("multiInstanceLoopCharacteristics", {}, element("loopCardinality", {}, count));

onDatabase((database) => {
  const office = useOffice(database);

  test("with no policy, duplicates stay, and the next task comes once after the last", async () => {
    const request = await office.start(reading(loop("users")), { users: ["ana", "ana", "ben"] });
    await request.complete("ben");
    await request.complete("ana");
    expect(await request.open()).toEqual(["read: ana"]);
    await request.complete("ana");
    expect(await request.open()).toEqual(["file: clerk"]);
    expect(Object.keys(await request.variables()).sort()).toEqual(["initiator", "users"]);
  });

  test.each([false, true])("an empty list passes through once (in order: %s)", async (sequential) => {
    const request = await office.start(reading(loop("users", { sequential })), { users: [] });
    expect(await request.open()).toEqual(["file: clerk"]);
  });

  test("in order, the list is the one that it entered with", async () => {
    const request = await office.start(reading(loop("users", { sequential: true })), three);
    await request.complete("ana", { variables: { users: ["ana"] } });
    expect(await request.open()).toEqual(["read: ben"]);
    await request.complete("ben");
    await request.complete("cy");
    expect(await request.open()).toEqual(["file: clerk"]);
  });

  test.each([
    [false, ["ana completed", "ben completed", "cy not-needed"]],
    [true, ["ana completed", "ben completed"]],
  ])("a completion condition ends it early (in order: %s)", async (sequential, states) => {
    const until = "${nrOfCompletedInstances / nrOfInstances >= 0.6}";
    const request = await office.start(reading(loop("users", { sequential, until })), three);
    await request.complete("ana");
    await request.complete("ben");
    expect(await request.states("read")).toEqual(states);
    expect(await request.open()).toEqual(["file: clerk"]);
  });

  test("a completion condition is not tested before the first instance ends", async () => {
    const request = await office.start(reading(loop("users", { until: "${true}" })), three);
    expect(await request.open()).toHaveLength(3);
  });

  test("a completion condition is no pass rule: after three noes the flow goes on, and the upload warns of it", async () => {
    const vote = (until) =>
      straight("ratio", userTask("vote", "${user}", {}, loop("users", { until })), userTask("pay", "clerk"));
    const model = vote("${yes / nrOfInstances >= 0.5}");
    expect((await office.deploy(model)).findings).toMatchObject([{ rule: "rejection-continues", elementId: "vote" }]);
    expect((await office.deploy(vote("${nrOfCompletedInstances == 2}"))).findings).toEqual([]);
    const request = await office.start(model, { users: ["ana", "ben", "cy"], yes: 0 });
    for (const person of ["ana", "ben", "cy"]) await request.complete(person);
    expect(await request.open()).toEqual(["pay: clerk"]);
  });

  test("a cardinality counts from zero", async () => {
    const request = await office.start(reading(times("${copies}"), "desk${loopCounter}"), { copies: "2" });
    expect(await request.open()).toEqual(["read: desk0", "read: desk1"]);
  });

  test("a bare collection is a variable's name", async () => {
    const request = await office.start(reading(loop("users").replace("${users}", "users")), three);
    expect(await request.open()).toEqual(["read: ana", "read: ben", "read: cy"]);
  });

  test.each([
    [loop("users"), {}, "unknown-variable"],
    [loop("users"), { users: null }, "expression-failed"],
    [loop("users"), { users: "ana,ben" }, "unknown-variable"],
    [times("-1"), {}, "expression-failed"],
    [times("10001"), {}, "limit-reached"],
  ])("%s with %j is refused", async (characteristics, variables, code) => {
    expect(await refusalOf(office.start(reading(characteristics), variables))).toMatchObject({ code });
  });
});
