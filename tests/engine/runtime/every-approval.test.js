import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { admin } from "../approvals/support.js";

const amount = { name: "amount", type: "integer" };
const approval = (id) => m.userTask(id, id, {}, m.extensions(m.policy("all-pass", {}, { rejectionEndsRequest: true })));
const asking = (id, ...fields) => m.userTask(id, "clerk", {}, m.extensions(m.form(...fields)));
const pay = m.userTask("pay", "clerk");
const afterBoss = (key, ...parts) =>
  m.bpmn(key, m.start(m.form(amount)), approval("boss"), m.end(), m.chain("start", "boss"), parts);

onDatabase((database) => {
  const told = [];
  const outbox = (_, commits) =>
    void told.push(...commits.flatMap((each) => (each.gotEveryApproval ? each.instance.id : [])));
  const office = useOffice(database, { outbox });
  const claims = async ({ id }) => Boolean((await office.reader.whole(id)).instance.state.hasEveryApproval);
  const begin = (model) => office.start(model, undefined, { form: { amount: 1 } });

  test("a claim has every approval from the last one until it is returned, corrected or paid", async () => {
    const request = await begin(afterBoss("claim", approval("cfo"), pay, m.chain("boss", "cfo", "pay", "end")));
    const timesTold = () => told.filter((id) => id === request.id).length;
    await request.approve("boss");
    expect([await claims(request), timesTold()]).toEqual([false, 0]);
    await request.approve("cfo");
    await request.actOnRequest("rita", "comment", { comment: "When?" });
    expect([await claims(request), await request.status(), timesTold()]).toEqual([true, "running", 1]);

    await request.act("clerk", "return", { to: "cfo", comment: "Look again" });
    expect(await claims(request)).toBe(false);
    await request.approve("cfo");
    expect([await claims(request), timesTold()]).toEqual([true, 2]);

    // While it is suspended the request stays where it is, though its approvals are already outdated.
    await office.engine.suspend({ requestId: request.id });
    await office.integration.correct({ requestId: request.id, actor: admin, form: { amount: 900 }, comment: "Typo" });
    expect([await claims(request), await request.open()]).toEqual([false, ["pay: clerk"]]);
    await office.engine.resume({ requestId: request.id });
    await request.approve("boss");
    await request.approve("cfo");
    await request.complete("clerk");
    expect([await claims(request), await request.status()]).toEqual([false, "approved"]);
  });

  const straightOn = m.chain("boss", "pay", "end");
  const late = (...parts) => [pay, straightOn, m.boundary("late", "pay", m.timeDuration("P1D")), parts];
  test.each([
    ["a payment that notes its reference", true, [asking("pay", { name: "reference", type: "text" }), straightOn]],
    ["a worker", true, [m.externalTask("pay", "bank"), straightOn]],
    [
      "a payment that is chased when it is late",
      true,
      late(m.userTask("chase", "di"), m.chain("late", "chase", "end")),
    ],
    ["only a moment's job", false, [m.serviceTask("pay", "${1}", { "flowable:async": true }), straightOn]],
    ["a later approval", false, [pay, approval("audit"), m.chain("boss", "pay", "audit", "end")]],
    ["an approval behind a timer", false, late(approval("audit"), m.chain("late", "audit", "end"))],
    ["an end that is a no behind a timer", false, late(m.end("lapsed", "rejected"), m.chain("late", "lapsed"))],
    ["an approval beside it", false, [pay, approval("audit"), straightOn, m.chain("boss", "audit", "end")]],
    ["a payer who can change the amount", false, [asking("pay", amount), straightOn]],
    [
      "a payer whose answer picks the end",
      false,
      [
        ...[asking("pay", { name: "fine", type: "boolean" }), m.end("other"), m.chain("boss", "pay")],
        ...[m.flow("pay", "end", "${fine}"), m.flow("pay", "other", "${!fine}")],
      ],
    ],
    [
      "a process that is yet to be called",
      false,
      [pay, m.element("callActivity", { id: "call", calledElement: "claim" }), m.chain("boss", "pay", "call", "end")],
    ],
  ])("with %s left, that it has every approval is %s", async (name, expected, parts) => {
    const request = await begin(afterBoss(name.replaceAll(/\W/g, "-"), parts));
    await request.approve("boss");
    expect([await request.status(), await claims(request)]).toEqual(["running", expected]);
  });

  test("work that follows a rejection, or no approval at all, claims nothing", async () => {
    const advice = m.userTask(
      "boss",
      "boss",
      {},
      m.extensions(m.policy("all-pass", {}, { rejectionEndsRequest: false })),
    );
    const request = await office.start(m.straight("advice", advice, pay));
    await request.reject("boss");
    expect([await request.open(), await claims(request)]).toEqual([["pay: clerk"], false]);
    expect(await claims(await office.start(m.straight("work", pay)))).toBe(false);
  });
});
