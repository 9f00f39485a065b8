import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { committee, element, extensions, policy, straight, taskListener, userTask } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const three = { users: ["ana", "ben", "cy"] };
const unanimous = committee("budget", policy("all-pass"));
const auditor = (id) => ({ id, groups: ["audit"] });
const admin = { id: "admin", mayOverride: true };

const twoAuditors = straight(
  "audit",
  userTask(
    "vote",
    undefined,
    { "flowable:candidateGroups": "audit" },
    extensions(policy("all-pass")),
    element("multiInstanceLoopCharacteristics", {}, element("loopCardinality", {}, "2")),
  ),
);

const reassigning = (event, from, to, options) =>
  committee(
    "budget",
    [taskListener(event, `\${task.assignee == '${from}' ? task.setAssignee('${to}') : null}`), policy("all-pass")],
    options,
  );

onDatabase((database) => {
  const office = useOffice(database);

  test("nobody votes on someone else's seat, or twice on their own", async () => {
    const request = await office.start(unanimous, three);
    expect(await refusalOf(request.approve("ana", { of: "ben" }))).toMatchObject({ code: "not-your-task" });
    await request.approve("ana");
    expect(await refusalOf(request.reject("ana"))).toMatchObject({ code: "task-closed" });
    expect(await request.states()).toEqual(["ana approved", "ben open", "cy open"]);
  });

  test("someone who has a seat cannot claim a second, before or after voting", async () => {
    const request = await office.start(twoAuditors);
    await request.claim(auditor("ana"));
    expect(await refusalOf(request.claim(auditor("ana")))).toMatchObject({ code: "already-seated" });
    await request.approve(auditor("ana"));
    expect(await refusalOf(request.approve(auditor("ana"), { of: null }))).toMatchObject({ code: "already-seated" });
    await request.approve(auditor("ben"), { of: null });
    expect(await request.states()).toEqual(["ana approved", "ben approved"]);
    expect(await request.status()).toBe("approved");
  });

  test("a claimed task is the claimer's alone until it is released", async () => {
    const request = await office.start(twoAuditors);
    expect(await refusalOf(request.claim("eve"))).toMatchObject({ code: "not-your-task" });
    await request.claim(auditor("ana"));
    expect(await refusalOf(request.approve(auditor("ben"), { of: "ana" }))).toMatchObject({ code: "task-claimed" });
    expect(await refusalOf(request.release(auditor("ben"), { of: "ana" }))).toMatchObject({ code: "not-your-task" });
    await request.release(auditor("ana"));
    await request.claim(auditor("ben"));
    await request.claim(auditor("ana"));
    expect(await request.open()).toEqual(["vote: ben", "vote: ana"]);
  });

  test("a seat that was never offered cannot be released", async () => {
    const request = await office.start(unanimous, three);
    expect(await refusalOf(request.release("ana"))).toMatchObject({ code: "cannot-release" });
  });

  test("a seat is not transferred to a voter, to someone waiting their turn, or to the requester", async () => {
    const request = await office.start(committee("budget", policy("all-pass"), { sequential: true }), three);
    await request.approve("ana");
    expect(await refusalOf(request.transfer("ben", "ana"))).toMatchObject({ code: "already-seated" });
    expect(await refusalOf(request.transfer("ben", "cy"))).toMatchObject({ code: "already-seated" });
    expect(await refusalOf(request.transfer("ben", "rita"))).toMatchObject({ code: "transfer-to-requester" });
    expect(await refusalOf(request.transfer("ana", "dee"))).toMatchObject({ code: "task-closed" });
    expect(await request.open()).toEqual(["vote: ben"]);
  });

  test("designation moves with the seat, and stays there if the CFO gets another", async () => {
    const request = await office.start(committee("budget", policy("designated", { people: ["cfo"] })), three);
    await request.transfer("cfo", "deputy");
    await request.transfer("ana", "cfo");
    await request.reject("cfo");
    await request.approve("deputy");
    expect(await request.verdicts()).toEqual(["accepted"]);
    expect((await request.events("task-decided")).at(-1)).toMatchObject({ actor: "deputy", for: "cfo" });
  });

  test.each(["create", "assignment"])("a listener on %s can move a seat, but not to someone seated", async (event) => {
    const moved = await office.start(reassigning(event, "ben", "dee"), three);
    expect(await moved.open()).toEqual(["vote: ana", "vote: dee", "vote: cy"]);
    for (const seated of ["ana", "cy"]) {
      const doubled = await office.start(reassigning(event, "ben", seated), three);
      expect(await doubled.open()).toEqual(["vote: ana", "vote: nobody", "vote: cy"]);
    }
  });

  test("nor to someone who voted in an earlier call", async () => {
    const request = await office.start(reassigning("create", "ben", "ana", { sequential: true }), three);
    await request.approve("ana");
    expect(await request.open()).toEqual(["vote: nobody"]);
  });

  test("a listener cannot turn a transfer into a second seat", async () => {
    const request = await office.start(reassigning("assignment", "dee", "ana"), three);
    await request.approve("ana");
    await request.transfer("ben", "dee");
    expect(await request.open()).toEqual(["vote: nobody", "vote: cy"]);
  });

  test("a listener cannot free a voter by renaming their closed task", async () => {
    const request = await office.start(reassigning("complete", "ana", "dee"), three);
    await request.approve("ana");
    expect(await request.states()).toEqual(["ana approved", "ben open", "cy open"]);
    expect(await refusalOf(request.transfer("ben", "ana"))).toMatchObject({ code: "already-seated" });
  });

  test("a recused requester's seat leaves the total", async () => {
    const request = await office.start(unanimous, three, { by: "ben", recuse: true });
    await request.approve("ana");
    await request.approve("cy");
    expect(await request.events("round-decided")).toMatchObject([{ verdict: "accepted", tally: { seats: 2 } }]);
  });

  test("without recusal the requester votes like anyone else", async () => {
    const request = await office.start(unanimous, { users: ["rita"] });
    await request.approve("rita");
    expect(await request.verdicts()).toEqual(["accepted"]);
  });

  test("a recused requester's designated seat stays, and needs an owner", async () => {
    const model = committee("budget", policy("percentage-and-designated", { share: "50%", people: ["cfo"] }));
    const request = await office.start(model, three, { by: "cfo", recuse: true });
    for (const person of three.users) await request.approve(person);
    expect(await request.open()).toEqual(["vote: nobody"]);
    await request.transfer(null, "deputy");
    await request.reject("deputy");
    expect(await request.status()).toBe("rejected");
  });

  test("a recused requester who was the only approver passes nothing", async () => {
    const request = await office.start(unanimous, { users: ["rita"] }, { recuse: true });
    expect(await request.open()).toEqual(["vote: nobody"]);
  });

  test("a recused requester gets no vote by claim, listener or override", async () => {
    const offered = await office.start(twoAuditors, {}, { recuse: true });
    expect(await refusalOf(offered.approve(auditor("rita"), { of: null }))).toMatchObject({ code: "recused" });

    const moved = await office.start(reassigning("create", "ben", "rita"), three, { recuse: true });
    expect(await moved.open()).toEqual(["vote: ana", "vote: nobody", "vote: cy"]);
    const override = moved.approve({ id: "rita", mayOverride: true }, { of: "ana" });
    expect(await refusalOf(override)).toMatchObject({ code: "recused" });
  });

  test("an override counts for the seat, under the name of whoever made it", async () => {
    const request = await office.start(unanimous, three);
    await request.approve(admin, { of: "ana", comment: "Away" });
    await request.approve(admin, { of: "ben", comment: "Away" });
    expect(await refusalOf(request.reject("ana"))).toMatchObject({ code: "task-closed" });
    expect(await refusalOf(request.reject(admin, { of: "ana" }))).toMatchObject({ code: "task-closed" });
    await request.approve({ id: "cy", mayOverride: true });

    expect(await request.events("task-decided")).toMatchObject([
      { actor: "admin", for: "ana", override: true },
      { actor: "admin", for: "ben", override: true },
      { actor: "cy", for: null, override: false },
    ]);
    expect(await request.verdicts()).toEqual(["accepted"]);
  });

  test("a process can forbid overrides", async () => {
    const request = await office.start(unanimous, three, { allowOverride: false });
    expect(await refusalOf(request.approve(admin, { of: "ana" }))).toMatchObject({ code: "override-forbidden" });
  });
});
