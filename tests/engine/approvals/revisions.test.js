import { expect, test } from "vitest";
import { typed } from "../../../engine/base/value.ts";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  exclusive,
  extensions,
  field,
  flow,
  policy,
  start,
  step,
  stepSettings,
  straight,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { call, file, passIn, process, through } from "../elements/drawing.js";
import { codeOf, review, voting } from "./support.js";

const users = ["ana", "ben", "cy"];

const correctable = (options) =>
  bpmn(
    "claim",
    ...[start(field("amount", "long"), field("users", "users")), end(), chain("start", "vote", "end")],
    step("vote", [policy("count", { count: 2 }), field("amount", "long"), field("remark"), stepSettings({})], options),
  );

onDatabase((database) => {
  const office = useOffice(database);
  const set = ({ id }, values) =>
    office.integration.setVariables(
      { requestId: id },
      new Map(Object.entries(values).map(([name, value]) => [name, typed(name, value)])),
    );
  const claim = (options) => office.start(correctable(options), undefined, { form: { amount: 100, users } });

  test("a change from outside starts a new round with the same seats, and an old task says what changed", async () => {
    const request = await office.start(voting("count", { count: 2 }), { users, amount: 100 });
    await request.approve("ana");
    await request.act("cy", "transfer", { to: "dee" });
    const taskId = await request.taskOf("ben");
    await set(request, { amount: 900 });
    expect(await request.open()).toEqual(["vote: ana", "vote: ben", "vote: dee"]);
    const refusal = await refusalOf(office.engine.decide({ taskId, actor: { id: "ben" }, action: "approve" }));
    expect(refusal).toMatchObject({ code: "stale-revision", changed: ["amount"] });
    await request.approve("ben");
    expect(await request.verdicts()).toEqual([]);
    await request.approve("dee");
    expect(await request.events("round-decided")).toMatchObject([{ round: 2, tally: { approved: 2 } }]);
  });

  test.each([
    ["what it does not guard", { guards: ["amount"] }, { note: "new" }],
    ["the list of people, since seats are fixed", {}, { users: ["ana"] }],
    ["nothing", {}, { amount: 100 }],
  ])("a round goes on after a change to %s", async (_, settings, change) => {
    const request = await office.start(voting("all-pass", {}, settings, { sequential: true }), {
      users,
      amount: 100,
      note: "old",
    });
    await request.approve("ana");
    await set(request, change);
    expect(await request.open()).toEqual(["vote: ben"]);
  });

  test("a voter's correction makes the others vote again, and their own vote stands", async () => {
    const request = await claim();
    await request.approve("ana", { form: { remark: "fine" } });
    await request.approve("ben", { form: { amount: 900, remark: "corrected" } });
    expect(await request.read()).toMatchObject({ status: "running", variables: { amount: 900n } });
    expect(await request.open()).toEqual(["vote: ana", "vote: cy"]);
    await request.approve("ana", { form: { remark: "also fine" } });
    expect(await request.status()).toBe("approved");
  });

  test("in order, a correction goes back to the first seat and then passes over the one who made it", async () => {
    const request = await claim({ sequential: true });
    await request.reject("ana", { form: {} });
    await request.approve("ben", { form: { amount: 900 } });
    expect(await request.open()).toEqual(["vote: ana"]);
    await request.reject("ana", { form: {} });
    expect(await request.open()).toEqual(["vote: cy"]);
  });

  test("a correction does not get rid of added signers, who sign the new data", async () => {
    const request = await claim();
    await request.act("ana", "add-signers", { position: "before", people: ["legal"] });
    await request.act("ben", "add-signers", { position: "after", people: ["tax"] });
    await request.approve("legal");
    await request.approve("ben", { form: { amount: 900 } });
    expect((await request.open()).sort()).toEqual(["vote: cy", "vote: legal", "vote: tax"]);
  });

  test("someone who rejects does not change what the others approve", async () => {
    const request = await claim();
    await request.approve("ana", { form: {} });
    await request.reject("ben", { form: { amount: null } });
    await request.approve("cy", { form: {} });
    expect(await request.read()).toMatchObject({ status: "approved", variables: { amount: 100n } });
  });

  test("a vote that names an older revision is refused", async () => {
    const request = await claim();
    await set(request, { amount: 900 });
    expect(await codeOf(request.approve("ana", { revision: 1 }))).toBe("stale-revision");
    await request.approve("ana", { revision: 2 });
  });

  test("a change after a step has accepted is on the record", async () => {
    const request = await office.start(
      straight("later", review("boss"), userTask("book", "clerk", {}, extensions(field("amount", "long")))),
      { amount: 100 },
    );
    await request.approve("boss");
    await request.complete("clerk", { form: { amount: 900 } });
    expect(await request.events("changed-after-approval")).toMatchObject([{ element: "boss", fields: ["amount"] }]);
  });

  test.each(["pending", "rejected"])("taking a correction back is no way past a signer who is %s", async (state) => {
    const request = await claim();
    await request.act("ana", "add-signers", { position: "before", people: ["legal"] });
    await request.approve("legal");
    await request.approve("ana", { form: { amount: 900 } });
    if (state === "rejected") await request.reject("legal");
    expect(await codeOf(request.act("ana", "take-back"))).toBe("cannot-take-back");
  });

  test("in order, a correction cannot pass the step before a veto has seen it", async () => {
    const settings = stepSettings({ veto: ["ben"], weights: [{ person: "ana", weight: 3 }] });
    const weighed = step("vote", [policy("percentage", { share: "1/2" }), field("amount", "long"), settings], {
      sequential: true,
    });
    const request = await office.start(straight("vetoed", weighed), { users, amount: 100n });
    await request.approve("ben");
    expect(await codeOf(request.approve("ana", { form: { amount: 900 } }))).toBe("already-approved");
    await request.approve("ana", { form: {} });
    expect(await request.read()).toMatchObject({ status: "approved", variables: { amount: 100n } });
  });

  test("a seat that a stand-in voted with is its holder's again in the next round", async () => {
    const request = await claim();
    await request.approve({ id: "sam", standsInFor: ["ana"] }, { of: "ana" });
    await set(request, { amount: 900 });
    expect(await request.open()).toEqual(["vote: ana", "vote: ben", "vote: cy"]);
  });

  test("filling in a guarded value that was absent is a change", async () => {
    const request = await office.start(voting("all-pass", {}, { guards: ["bonus"] }), { users });
    await request.approve("ana");
    await set(request, { bonus: 900 });
    expect(await request.open()).toContain("vote: ana");
  });

  test("a person whom the request names is guarded, though a later task is theirs", async () => {
    const model = straight("payout", step("vote", policy("all-pass")), userTask("collect", "${payee}"));
    const request = await office.start(model, { users, payee: "sam" });
    await request.approve("ana");
    await set(request, { payee: "rita" });
    expect(await request.open()).toContain("vote: ana");
  });

  test("a change to the request starts a called process's round again", async () => {
    const model = file(
      process(
        "caller",
        through("caller", call("ask", "called", {}, extensions(passIn({ source: "users", target: "users" })))),
      ),
      process("called", through("called", step("vote", policy("all-pass")))),
    );
    const request = await office.start(model, { users, amount: 100 });
    await request.approve("ana");
    await set(request, { amount: 900 });
    expect(await request.open()).toContain("vote: ana");
  });

  test.each([
    ["before", ["legal", "ana"]],
    ["after", ["ana", "legal"]],
    ["parallel", ["ana", "legal"]],
  ])("with no policy, a task and its signer %s both sign the new data", async (position, [first, second]) => {
    const model = bpmn(
      "plain",
      ...[start(), userTask("check", "ana"), exclusive("gate", "gate-end"), userTask("pay", "clerk"), end()],
      ...[chain("start", "check", "gate", "end"), flow("gate", "pay", "${pass == true}")],
    );
    const request = await office.start(model, { amount: 100 });
    await request.act("ana", "add-signers", { position, people: ["legal"] });
    await request.approve(first);
    await set(request, { amount: 900 });
    expect(await request.open()).toContain(`check: ${first}`);
    await request.approve(first, { revision: 2 });
    expect(await request.open()).toEqual([`check: ${second}`]);
    await request.approve(second, { revision: 2 });
    expect(await request.open()).toEqual(["pay: clerk"]);
  });
});
