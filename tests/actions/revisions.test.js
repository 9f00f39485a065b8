import { expect, test } from "vitest";
import { typed } from "../../engine/variables/value.ts";
import { onEmbedded } from "../support/databases.js";
import {
  bpmn,
  chain,
  end,
  extensions,
  field,
  policy,
  start,
  step,
  stepSettings,
  straight,
  userTask,
} from "../support/models.js";
import { refusalOf, useOffice } from "../support/office.js";
import { codeOf, review, voting } from "./support.js";

const users = ["ana", "ben", "cy"];

const correctable = (options) =>
  bpmn(
    "claim",
    ...[start(field("amount", "long"), field("users", "users")), end(), chain("start", "vote", "end")],
    step("vote", [policy("count", { count: 2 }), field("amount", "long"), field("remark"), stepSettings({})], options),
  );

onEmbedded((database) => {
  const office = useOffice(database);
  const set = ({ id }, values) =>
    office.operations.setVariables(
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
});
