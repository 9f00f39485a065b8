import { expect, test } from "vitest";
import { createEngine } from "../../../engine/index.ts";
import { everyRow, onDatabase } from "../../support/databases.js";
import { committee, extensions, policy, straight, taskListener, userTask } from "../../support/models.js";
import { refusalOf, Story, useOffice } from "../../support/office.js";

const five = { users: ["ana", "ben", "cy", "dee", "cfo"] };
const three = { users: ["ana", "ben", "cy"] };
const withCfo = committee("budget", policy("percentage-and-designated", { share: "60%", people: ["cfo"] }));
const unanimous = committee("budget", policy("all-pass"));

onDatabase((database) => {
  const office = useOffice(database);

  test("60% and the CFO: three others are not enough, and the CFO settles it", async () => {
    const request = await office.start(withCfo, five);
    for (const person of ["ana", "ben", "cy"]) await request.approve(person);
    expect(await request.open()).toEqual(["vote: dee", "vote: cfo"]);

    await request.approve("cfo");
    expect(await request.states()).toEqual([
      ...["ana approved", "ben approved", "cy approved"],
      ...["dee not-needed", "cfo approved"],
    ]);
    expect(await request.open()).toEqual(["pay: clerk"]);
    await request.complete("clerk");
    expect(await request.status()).toBe("approved");
  });

  test("the CFO's rejection ends it at once, and the others never appear as having acted", async () => {
    const request = await office.start(withCfo, five);
    expect(await request.reject("cfo", { comment: "No budget" })).toMatchObject({ requestStatus: "rejected" });

    expect(await request.events("task-decided")).toMatchObject([{ actor: "cfo", comment: "No budget", for: null }]);
    expect(await database.sql`select actor from task where root_id = ${request.id} and actor is not null`).toEqual([
      { actor: "cfo" },
    ]);
    expect(await refusalOf(request.approve("ana"))).toMatchObject({ code: "task-closed", state: "not-needed" });
  });

  test("half of four survives a first no", async () => {
    const half = committee("budget", policy("percentage", { share: "50%" }));
    const request = await office.start(half, { users: ["ana", "ben", "cy", "dee"] });
    await request.reject("ana");
    await request.approve("ben");
    expect(await request.verdicts()).toEqual([]);
    await request.approve("cy");
    expect(await request.verdicts()).toEqual(["accepted"]);
  });

  test("in order, each is asked after the last, and those never reached get no task", async () => {
    const request = await office.start(committee("budget", policy("count", { count: 2 }), { sequential: true }), five);
    expect(await request.open()).toEqual(["vote: ana"]);
    await request.approve("ana");
    await request.reject("ben");
    await request.approve("cy");
    expect(await request.states()).toEqual(["ana approved", "ben rejected", "cy approved"]);
    const seats = await database.sql`select state from seat where root_id = ${request.id} and position > 2`;
    expect(seats).toEqual([{ state: "not-needed" }, { state: "not-needed" }]);
  });

  test("seats are fixed on entry, whatever happens to the list", async () => {
    const request = await office.start(committee("budget", policy("all-pass"), { sequential: true }), three);
    await request.approve("ana", { variables: { users: ["ana"] } });
    await request.approve("ben");
    expect(await request.open()).toEqual(["vote: cy"]);
  });

  test("a name listed twice is one seat, and a designated person left off the list sits last", async () => {
    const request = await office.start(withCfo, { users: ["ana", "ana", " ana ", "ben"] });
    expect(await request.open()).toEqual(["vote: ana", "vote: ben", "vote: cfo"]);
  });

  test("a step with nobody to ask waits for an owner", async () => {
    const request = await office.start(unanimous, { users: [] });
    expect(await request.open()).toEqual(["vote: nobody"]);
    expect(await refusalOf(request.approve("ana", { of: null }))).toMatchObject({ code: "not-your-task" });
    await request.transfer(null, "ana");
    await request.approve("ana");
    expect(await request.verdicts()).toEqual(["accepted"]);
  });

  test("too few people for the rule neither pass nor fail it", async () => {
    const request = await office.start(committee("budget", policy("count", { count: 3 })), { users: ["ana", "ben"] });
    await request.approve("ana");
    await request.approve("ben");
    expect(await request.open()).toEqual(["vote: nobody"]);
  });

  test("a blank in the list is a vacant seat, which the others cannot pass over", async () => {
    const request = await office.start(unanimous, { users: ["ana", "", null] });
    await request.approve("ana");
    expect(await request.open()).toEqual(["vote: nobody", "vote: nobody"]);
  });

  test("a policy on a single task is one seat", async () => {
    const request = await office.start(straight("leave", userTask("vote", "ana", {}, extensions(policy("all-pass")))));
    expect(await request.reject("ana")).toMatchObject({ state: "rejected", requestStatus: "rejected" });
  });

  test("completing is a vote only with the boolean `approved`", async () => {
    const request = await office.start(unanimous, { ...three, approved: true });
    const before = await everyRow(database);
    for (const variables of [{}, { approved: "true" }, { approved: 1 }, { approved: null }]) {
      expect(await refusalOf(request.complete("ana", { variables }))).toMatchObject({ code: "vote-missing" });
    }
    const contradiction = request.approve("ana", { variables: { approved: false } });
    expect(await refusalOf(contradiction)).toMatchObject({ code: "invalid-input" });
    expect(await everyRow(database)).toEqual(before);

    await request.complete("ana", { variables: { approved: true } });
    await request.complete("ben", { variables: { approved: false } });
    expect(await request.states()).toEqual(["ana approved", "ben rejected", "cy not-needed"]);
  });

  test("counters sent with a vote count for nothing", async () => {
    const request = await office.start(unanimous, three);
    const variables = { nrOfInstances: 1, nrOfCompletedInstances: 3, nextSeqId: "accept", user: "ben" };
    await request.approve("ana", { variables });
    await request.reject("ben", { variables });
    expect(await request.status()).toBe("rejected");
    expect(await request.states("pay")).toEqual([]);
  });

  test("a task with no policy and no rejecting outcome cannot be rejected", async () => {
    const request = await office.start(straight("errand", userTask("post", "ana")));
    expect(await refusalOf(request.reject("ana"))).toMatchObject({ code: "cannot-reject" });
  });

  test("a new engine goes on with the count where the last one stopped", async () => {
    const request = await office.start(committee("budget", policy("count", { count: 2 })), three);
    await request.approve("ana");
    const later = new Story(createEngine({ sql: database.sql }), request.id);
    await later.approve("cy");
    expect(await later.states()).toEqual(["ana approved", "ben not-needed", "cy approved"]);
  });

  test("no verdict is given on a tally that its seats do not bear out", async () => {
    const request = await office.start(unanimous, three);
    await database.sql`update round set tally = jsonb_set(tally::jsonb, '{approved}', '2') where root_id = ${request.id}`;
    office.remembered.forget(request.id);
    await expect(request.approve("ana")).rejects.toThrow(/recount/);
    expect(await request.verdicts()).toEqual([]);
  });

  const routes = { accpetSeqId: "yes", rejectSeqId: "no" };
  const routed = (listener) =>
    committee("budget", listener).replace("== 'accept'", "== 'yes'").replace("== 'reject'", "== 'no'");

  test.each([
    ["AllPassTaskListener", routes, 5, ["ana"]],
    ["org.acme.AllPassTaskListener", { acceptSeqId: "yes", rejectSeqId: "no" }, 5, ["cfo"]],
    ["a.b.PercPassTaskListener", { ...routes, passPercent: "0.6" }, 3, ["ana", "ben", "cy"]],
    ["c.PercAndSpecPassTaskListener", { ...routes, passPercent: "0.4", acceptAssignee: "ana, dee" }, 4, ["dee"]],
  ])("the class %s is a built-in policy", async (name, fields, approvals, objectors) => {
    const model = routed(taskListener("complete", name, fields));
    const accepted = await office.start(model, five);
    for (const person of five.users.slice(0, approvals)) await accepted.approve(person);
    expect(await accepted.open()).toEqual(["pay: clerk"]);
    expect(await accepted.variables()).toMatchObject({ nextSeqId: "yes" });

    const rejected = await office.start(model, five);
    for (const person of objectors) await rejected.reject(person);
    expect(await rejected.read()).toMatchObject({ status: "rejected", variables: { nextSeqId: "no" } });
  });
});
