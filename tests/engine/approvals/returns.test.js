import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  adding,
  boundary,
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
  serviceTask,
  start,
  step,
  stepSettings,
  straight,
  timeDuration,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { call, file, passIn, process, through } from "../elements/drawing.js";
import { codeOf, review } from "./support.js";

const guarding = { keepsVotes: true, guards: ["amount"] };

/** The manager, then Legal (two steps) beside Finance, then the CFO from 100,000. */
const contract = (settings = {}) =>
  bpmn(
    "contract",
    start(field("amount", "long"), field("costCentre")),
    ...["manager", "legal", "counsel", "finance", "cfo"].map((id) => review(id, settings)),
    ...[parallel("fork"), parallel("join"), exclusive("size", "size-end"), end()],
    ...[chain("start", "manager", "fork", "legal", "counsel", "join", "size", "end"), chain("fork", "finance", "join")],
    ...[flow("size", "cfo", "${amount >= 100000}"), flow("cfo", "end")],
  );

onDatabase((database) => {
  const office = useOffice(database, {
    plugins: [({ registerListener }) => registerListener({ name: "bank", notify() {} })],
  });
  const begin = (model, amount = 90_000) => office.start(model, undefined, { form: { amount, costCentre: "A" } });
  const back = (request, person, to) => request.act(person, "return", { to, comment: "Please look again" });
  const targetsOf = async (request, person) => (await refusalOf(back(request, person, "nowhere"))).targets;
  const approveAll = async (request, ...people) => {
    for (const person of people) await request.approve(person);
  };

  test("a return inside my branch leaves the other branch alone", async () => {
    const request = await begin(contract());
    await approveAll(request, "manager", "legal", "finance");
    await back(request, "counsel", "legal");
    expect(await request.read()).toMatchObject({ status: "running" });
    expect(await request.open()).toEqual(["legal: legal"]);
    await approveAll(request, "legal", "counsel");
    expect(await request.status()).toBe("approved");
  });

  test("a return to before the fork cancels every branch, with its timers and its arrival at the join", async () => {
    const request = await begin(
      adding(contract(), boundary("late", "legal", timeDuration("P1D")), flow("late", "end")),
    );
    await approveAll(request, "manager", "finance");
    await back(request, "legal", "manager");
    expect(await database.sql`select from job where root_id = ${request.id}`).toHaveLength(0);
    await approveAll(request, "manager", "legal", "counsel");
    expect(await request.open()).toEqual(["finance: finance"]);
    await request.approve("finance");
    expect(await request.status()).toBe("approved");
  });

  test("the targets are the steps that my path came through, but none inside a fork that has joined", async () => {
    const request = await begin(contract(), 100_000);
    await approveAll(request, "manager", "legal");
    expect(await targetsOf(request, "finance")).toEqual(["requester", "manager"]);
    expect(await targetsOf(request, "counsel")).toEqual(["requester", "legal", "manager"]);
    await approveAll(request, "counsel", "finance");
    expect(await targetsOf(request, "cfo")).toEqual(["requester", "manager"]);
  });

  test("approvals carry over a resubmission that leaves what they guard alone", async () => {
    const request = await begin(contract(guarding));
    await approveAll(request, "manager", "legal");
    await back(request, "finance", "requester");
    expect(await request.status()).toBe("returned");
    await request.complete("rita", { form: { costCentre: "B" } });
    expect((await request.open()).sort()).toEqual(["counsel: counsel", "finance: finance"]);
    const carried = (await request.events("task-decided")).filter(({ automatic }) => automatic === "carried-over");
    expect(carried.map(({ element }) => element)).toEqual(["manager", "legal"]);
    await approveAll(request, "counsel", "finance");
    expect(await request.read()).toMatchObject({ status: "approved", variables: { amount: 90_000n, costCentre: "B" } });
  });

  test("with a new amount everyone votes again, and the route is worked out anew", async () => {
    const request = await begin(contract(guarding));
    await approveAll(request, "manager", "legal");
    await back(request, "finance", "requester");
    await request.complete("rita", { form: { amount: 120_000 } });
    await approveAll(request, "manager", "legal", "counsel", "finance");
    expect(await request.open()).toEqual(["cfo: cfo"]);
  });

  test("the step that is returned to is asked again, even if it keeps votes", async () => {
    const request = await begin(contract(guarding));
    await approveAll(request, "manager", "legal");
    await back(request, "finance", "manager");
    expect(await request.open()).toEqual(["manager: manager"]);
  });

  test("a step that the new route leaves out does not keep the request from being approved", async () => {
    const request = await begin(contract(), 100_000);
    await approveAll(request, "manager", "legal", "counsel", "finance");
    await back(request, "cfo", "requester");
    await request.complete("rita", { form: { amount: 5 } });
    await approveAll(request, "manager", "legal", "counsel", "finance");
    expect(await request.status()).toBe("approved");
  });

  test("a rejection on another branch outlives a return inside mine", async () => {
    const model = bpmn(
      "split",
      ...[
        start(),
        parallel("fork"),
        userTask("tax", "tax", {}, extensions(policy("all-pass"))),
        review("legal"),
        review("counsel"),
      ],
      ...[
        end("no", "rejected"),
        end("yes", "approved"),
        chain("start", "fork", "legal", "counsel", "yes"),
        chain("fork", "tax", "no"),
      ],
    );
    const request = await office.start(model);
    await request.reject("tax");
    await request.approve("legal");
    await back(request, "counsel", "legal");
    await approveAll(request, "legal", "counsel");
    expect(await request.status()).toBe("rejected");
  });

  test.each([
    ["with a policy", step("vote", policy("all-pass"))],
    ["in plain BPMN", userTask("vote", "${user}", {}, loop("users"))],
  ])("a return to a countersign %s makes a new round with fresh tasks", async (_, vote) => {
    const request = await office.start(straight("again", vote, review("boss")), { users: ["ana", "ben"] });
    await approveAll(request, "ana", "ben");
    await back(request, "boss", "vote");
    expect(await request.open()).toEqual(["vote: ana", "vote: ben"]);
  });

  test("after a return and a new choice, only the new approver is asked", async () => {
    const pick = userTask("pick", "ana", {}, extensions(field("next", "user")));
    const request = await office.start(straight("choice", pick, review("check", {}, "${next}")));
    await request.complete("ana", { form: { next: "xu" } });
    await back(request, "xu", "pick");
    await request.complete("ana", { form: { next: "yan" } });
    expect(await request.open()).toEqual(["check: yan"]);
  });

  test("a return reaches an enclosing scope, but not into a subprocess that has ended", async () => {
    const inner = (id, task) =>
      element(
        "subProcess",
        { id },
        element("startEvent", { id: `${id}Start` }),
        review(task),
        flow(`${id}Start`, task),
      );
    const request = await office.start(
      straight("nested", review("manager"), inner("first", "legal"), inner("second", "tax")),
    );
    await approveAll(request, "manager", "legal");
    expect(await targetsOf(request, "tax")).toEqual(["requester", "manager"]);
    await back(request, "tax", "manager");
    await approveAll(request, "manager", "legal", "tax");
    expect(await request.status()).toBe("approved");
  });

  test.each([
    [false, ["check"]],
    [true, ["requester", "check", "manager"]],
  ])("work that was done outside is not repeated unless it is marked so: %s", async (repeatable, targets) => {
    const pay = serviceTask("pay", "bank", { "countersign:repeatable": repeatable });
    const request = await office.start(straight("paid", review("manager"), pay, review("check"), review("audit")));
    await approveAll(request, "manager", "check");
    expect(await targetsOf(request, "audit")).toEqual(targets);
  });

  test("only the requester resubmits, or withdraws instead", async () => {
    const request = await begin(contract());
    await back(request, "manager", "requester");
    expect(await codeOf(request.complete("manager", { of: "rita" }))).toBe("not-your-task");
    expect(await codeOf(request.act("rita", "transfer", { to: "eve" }))).toBe("forbidden");
    expect(await codeOf(request.complete("rita", { form: { nextSeqId: "accept" } }))).toBe("invalid-form");
    await request.actOnRequest("rita", "withdraw");
    expect(await request.status()).toBe("withdrawn");
  });

  test("old approvals do not carry a step past a seat that was added to it", async () => {
    const vote = step("vote", [policy("all-pass"), stepSettings({ keepsVotes: true })]);
    const request = await office.start(straight("added", vote), { users: ["ana"] });
    await request.act("ana", "add-signers", { position: "parallel", people: ["legal"] });
    await request.approve("ana");
    await back(request, "legal", "requester");
    await request.complete("rita");
    expect(await request.open()).toEqual(["vote: legal"]);
  });

  test.each([
    [100, ["boss: boss"]],
    [900, ["legal: legal"]],
  ])("an approval in a called process carries over only if the data is the same: %s", async (amount, open) => {
    const ask = call("ask", "called", {}, extensions(passIn({ source: "amount", target: "sum" })));
    const model = file(
      process(
        "caller",
        start(field("amount", "long")),
        ask,
        review("boss"),
        end(),
        chain("start", "ask", "boss", "end"),
      ),
      process("called", through("called", review("legal", { keepsVotes: true, guards: ["sum"] }))),
    );
    const request = await office.start(model, undefined, { form: { amount: 100 } });
    await request.approve("legal");
    await back(request, "boss", "requester");
    await request.complete("rita", { form: { amount } });
    expect(await request.open()).toEqual(open);
  });

  test("after a loop, a return reaches the task that reworks the request, and no step that lies ahead", async () => {
    const model = bpmn(
      "rework",
      ...[start(), review("manager"), review("legal"), userTask("cfo", "cfo", {}, extensions(policy("all-pass")))],
      ...[userTask("revise", "rita"), end(), chain("start", "manager", "legal", "cfo"), flow("revise", "manager")],
      ...[flow("cfo", "end", "${nextSeqId == 'accept'}"), flow("cfo", "revise", "${nextSeqId == 'reject'}")],
    );
    const request = await office.start(model);
    await approveAll(request, "manager", "legal");
    await request.reject("cfo");
    await request.complete("rita");
    expect(await targetsOf(request, "manager")).toEqual(["requester", "revise"]);
    await request.approve("manager");
    expect(await targetsOf(request, "legal")).toEqual(["requester", "manager", "revise"]);
  });

  test("outside work counts as done while its token still waits to leave", async () => {
    const pay = serviceTask("pay", "bank", { "flowable:asyncLeave": true });
    const model = bpmn(
      "paying",
      ...[start(), review("manager"), parallel("fork"), pay, review("audit"), end()],
      ...[chain("start", "manager", "fork", "pay", "end"), chain("fork", "audit", "end")],
    );
    const request = await office.start(model);
    await request.approve("manager");
    expect(await targetsOf(request, "audit")).toEqual([]);
  });
});
