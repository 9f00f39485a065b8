import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { approvers, committee, policy } from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { errorsIn, read } from "../../support/reading.js";

const directory = {
  membersOf: async (_connection, _tenant, group) => ({ finance: ["ben", "ana"] })[group] ?? [],
  managerOf: async (_connection, _tenant, person) => ({ rita: "mo" })[person] ?? null,
};
const asking = (...sources) => committee("budget", [policy("all-pass"), approvers(...sources)]);

test("a step with named approvers does not ask the requester for a list", () => {
  expect(read(asking("ana")).processes[0].model.start.form).toEqual([]);
});

test("approvers without a policy are refused", () => {
  expect(errorsIn(committee("budget", approvers("ana")))).toMatchObject([
    { rule: "invalid-policy", elementId: "vote" },
  ]);
});

onDatabase((database) => {
  const office = useOffice(database, { directory });

  test("the manager, a group and people are seated in order, once each, whatever list the requester sends", async () => {
    const request = await office.start(asking("manager", "group:finance", "ana", "cy"), { users: ["friend"] });
    expect(await request.open()).toEqual(["vote: mo", "vote: ben", "vote: ana", "vote: cy"]);
  });

  test.each(["manager", "group:empty"])("when %s is nobody, the others cannot pass the step alone", async (source) => {
    const request = await office.start(asking(source, "ana"), {}, { by: "ceo" });
    await request.approve("ana");
    expect(await request.open()).toEqual(["vote: nobody"]);
  });
});
