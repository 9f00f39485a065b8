import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { element, straight, userTask } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

onDatabase((database) => {
  const office = useOffice(database, { now: () => new Date("2031-01-31T09:00:00Z") });
  async function rowOf(attributes, variables, ...children) {
    const { id } = await office.start(straight("desk", userTask("check", undefined, attributes, children)), variables);
    return (await database.sql`select * from task where root_id = ${id}`)[0];
  }

  test("candidates are split at commas, and an assignee never is", async () => {
    const attributes = { "flowable:assignee": "${text}", "flowable:candidateUsers": "ana, ${list},${text}, ${none}" };
    expect(await rowOf(attributes, { list: ["ben", "ana"], text: "cy,dee", none: null })).toMatchObject({
      assignee: "cy,dee",
      candidate_users: ["ana", "ben", "cy", "dee"],
    });
  });

  test("a potential owner is a group unless it says user", async () => {
    const expression = element("formalExpression", {}, "user(ana), group(legal), audit");
    const owner = element("potentialOwner", {}, element("resourceAssignmentExpression", {}, expression));
    expect(await rowOf({}, {}, owner)).toMatchObject({
      candidate_users: ["ana"],
      candidate_groups: ["legal", "audit"],
    });
  });

  test("the initiator is whoever started it", async () => {
    expect(await rowOf({ "flowable:assignee": "${initiator}" })).toMatchObject({ assignee: "rita" });
  });

  test("a name that cannot be evaluated stays as written, but such an assignee fails the call", async () => {
    expect(await rowOf({ name: "Check ${item}" }, { item: "desk" })).toMatchObject({ name: "Check desk" });
    expect(await rowOf({ name: "Check ${item}" })).toMatchObject({ name: "Check ${item}" });
    expect(await refusalOf(rowOf({ "flowable:assignee": "${boss}" }))).toMatchObject({ variable: "boss" });
  });

  test.each([
    ["P1M", "2031-02-28T09:00:00Z"],
    ["PT36H", "2031-02-01T21:00:00Z"],
    ["2031-03-01", "2031-03-01T00:00:00Z"],
    ["2031-03-01T08:00:00+08:00", "2031-03-01T00:00:00Z"],
  ])("due %s is %s", async (written, due) => {
    expect((await rowOf({ "flowable:dueDate": written })).due_at).toEqual(new Date(due));
  });

  test.each(["soon", "P99999Y", "0000-01-01"])("due %s is refused", async (written) => {
    expect(await refusalOf(rowOf({ "flowable:dueDate": written }))).toMatchObject({ code: "expression-failed" });
  });
});
