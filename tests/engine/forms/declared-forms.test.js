import { expect, test } from "vitest";
import { Decimal } from "../../../engine/index.ts";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, element, extensions, field, policy, start, step, userTask } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const constraint = (name, config) => element("camunda:constraint", { name, config });
const purchase = bpmn(
  "purchase",
  start(
    field("amount", "money", { required: true, currency: "EUR" }),
    field("users", "users"),
    field("urgent", "boolean", { default: "false" }),
    field("due", "date"),
    field(
      "kind",
      "enum",
      {},
      ["goods", "services"].map((id) => element("flowable:value", { id })),
    ),
    field("initiator"),
    element(
      "camunda:formData",
      {},
      element(
        "camunda:formField",
        { id: "pieces", type: "long" },
        element("camunda:validation", {}, constraint("min", "1"), constraint("max", "9")),
      ),
    ),
  ),
  step("vote", [
    policy("all-pass"),
    ...[field("amount", "money", { writable: false }), field("account", "string", { required: true })],
    ...[field("nextSeqId"), field("nrOfInstances", "long")],
  ]),
  userTask("pay", "clerk", {}, extensions(field("receipt"))),
  chain("start", "vote", "pay"),
);
const valid = { amount: "1200.50", users: ["ana", "ben"] };

onDatabase((database) => {
  const office = useOffice(database);
  const begin = (form) => office.start(purchase, undefined, { form: { ...valid, ...form } });
  const problemsOf = async (call) =>
    (await refusalOf(call)).problems.map(({ field, problem }) => `${field} ${problem}`);

  test("entries take their fields' types, and those left out take their defaults", async () => {
    const request = await begin({ due: "2031-02-28", pieces: "３" });
    expect(await request.variables()).toEqual({
      ...{ amount: new Decimal("1200.5"), users: ["ana", "ben"], due: new Date("2031-02-28"), pieces: 3n },
      ...{ urgent: false, kind: null, initiator: "rita" },
    });
  });

  test.each([
    [{ amount: " " }, "amount required"],
    [{ amount: "1,200" }, "amount not-number"],
    [{ amount: "0.001" }, "amount too-precise"],
    [{ users: [] }, "users required"],
    [{ users: ["ana", " "] }, "users required"],
    [{ users: "ana" }, "users not-list"],
    [{ urgent: "maybe" }, "urgent not-boolean"],
    [{ due: "2031-02-30" }, "due not-date"],
    [{ kind: "gifts" }, "kind not-option"],
    [{ pieces: 1.5 }, "pieces not-integer"],
    [{ pieces: 0 }, "pieces too-small"],
    [{ pieces: 10 }, "pieces too-big"],
    [{ initiator: "ceo" }, "initiator unknown"],
    [{ nextSeqId: "accept" }, "nextSeqId unknown"],
    [{ account: "mine" }, "account unknown"],
  ])("the requester's %j is refused: %s", async (form, problem) => {
    expect(await problemsOf(begin(form))).toEqual([problem]);
  });

  test.each(["amount", "users", "receipt", "nextSeqId", "nrOfInstances", "initiator"])(
    "a voter cannot set %s",
    async (name) => {
      const request = await begin();
      expect(await problemsOf(request.approve("ana", { form: { account: "7", [name]: "1" } }))).toEqual([
        `${name} unknown`,
      ]);
    },
  );

  test("a required field is needed to approve, once, and never to reject", async () => {
    const approved = await begin();
    expect(await problemsOf(approved.approve("ana", { form: {} }))).toEqual(["account required"]);
    await approved.approve("ana", { form: { account: "4711" } });
    await approved.approve("ben", { form: {} });
    expect(await approved.variables()).toMatchObject({ account: "4711", nextSeqId: "accept" });

    const rejected = await begin();
    expect(await rejected.reject("ana", { form: {} })).toMatchObject({ state: "rejected" });
  });
});
