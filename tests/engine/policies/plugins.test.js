import { expect, test } from "vitest";
import { createEngine } from "../../../engine/index.ts";
import enoughSupport from "../../../examples/plugins/enough-support.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { committee, executionListener, extensions, policy, straight, userTask } from "../../support/models.js";
import { refusalOf, Story, useOffice } from "../../support/office.js";

const four = { users: ["ana", "ben", "cy", "dee"] };

function oddPolicies({ z, registerPolicy }) {
  const register = (name, decide, more) =>
    registerPolicy({ name, title: name, settings: z.object({}), decide, ...more });
  const afterAVote =
    (answer) =>
    (_, { approved }) =>
      approved ? answer() : { verdict: "wait" };
  register("eager", () => ({ verdict: "accept" }));
  register("undecided", () => ({ verdict: "wait" }));
  register(
    "garbled",
    afterAVote(() => ({ verdict: true })),
  );
  register(
    "broken",
    afterAVote(() => {
      throw new Error("out of order");
    }),
  );
  const lastSeat = (_settings, _tally, seats) => ({
    verdict: { approved: "accept", rejected: "reject" }[seats.at(-1).vote] ?? "wait",
  });
  register("last-seat", lastSeat, { needsSeats: true });
}

onDatabase((database) => {
  const office = useOffice(database, { plugins: [enoughSupport, oddPolicies] });

  test("the example policy passes on enough support, and fails on too many objections", async () => {
    const model = committee("budget", policy("enough-support"));
    const supported = await office.start(model, four);
    await supported.reject("ana");
    await supported.approve("ben");
    await supported.approve("cy");
    expect(await supported.open()).toEqual(["pay: clerk"]);

    const opposed = await office.start(model, four);
    await opposed.reject("ana");
    await opposed.reject("ben");
    expect(await opposed.status()).toBe("rejected");
  });

  test("a plugin's schema checks its settings", async () => {
    const refusal = await refusalOf(office.deploy(committee("budget", policy("enough-support", { approvals: 0 }))));
    expect(refusal).toMatchObject({ code: "invalid-model", message: expect.stringContaining("approvals") });
  });

  test("the example listener refuses an amount above its limit", async () => {
    const limit = executionListener("start", "com.example.AmountLimit", { limit: "500" });
    const model = straight("expense", userTask("check", "ana", {}, extensions(limit)));
    expect(await (await office.start(model, { amount: 500 })).open()).toEqual(["check: ana"]);
    expect(await refusalOf(office.start(model, { amount: 501 }))).toMatchObject({
      code: "listener-failed",
      elementId: "check",
      reason: "the amount is above 500",
    });
  });

  test("a policy that asks for the seats sees every vote", async () => {
    const request = await office.start(committee("budget", policy("last-seat")), four);
    await request.reject("ana");
    await request.approve("dee");
    expect(await request.verdicts()).toEqual(["accepted"]);
  });

  test("no policy passes a step before anyone has voted", async () => {
    const refusal = await refusalOf(office.start(committee("budget", policy("eager")), four));
    expect(refusal).toMatchObject({ code: "policy-failed", policy: "eager" });
  });

  test("a policy that is still undecided after the last vote rejects", async () => {
    const request = await office.start(committee("budget", policy("undecided")), { users: ["ana"] });
    await request.approve("ana");
    expect(await request.status()).toBe("rejected");
  });

  test.each(["garbled", "broken"])("a %s policy refuses the vote and changes nothing", async (name) => {
    const request = await office.start(committee("budget", policy(name)), four);
    const before = await everyRow(database);
    expect(await refusalOf(request.approve("ana"))).toMatchObject({ code: "policy-failed", policy: name });
    expect(await everyRow(database)).toEqual(before);
  });

  test("what nothing implements is listed, and stops a start", async () => {
    const model = committee("budget", [policy("by-lot"), executionListener("end", "org.acme.Ledger")]);
    expect((await office.deploy(model)).unbound.sort()).toEqual(["by-lot", "org.acme.Ledger"]);
    expect(await refusalOf(office.start(model, four))).toMatchObject({ code: "unbound" });
  });

  test("when its plugin is gone, an open request takes no vote but can be cancelled", async () => {
    const { id } = await office.start(committee("budget", policy("enough-support")), four);
    const engine = createEngine({ sql: database.sql });
    const request = new Story(engine, id);
    expect(await refusalOf(request.approve("ana"))).toMatchObject({ code: "unbound", unbound: ["enough-support"] });
    await engine.cancel({ requestId: id });
    expect(await request.status()).toBe("cancelled");
  });

  test("a plugin can neither replace a built-in policy nor register half of one", () => {
    const registering = (more) => () =>
      createEngine({
        sql: database.sql,
        plugins: [({ z, registerPolicy }) => registerPolicy({ title: "Mine", settings: z.object({}), ...more })],
      });
    expect(registering({ name: "all-pass", decide() {} })).toThrow(/already registered/);
    expect(registering({ name: "mine" })).toThrow(/decide/);
  });
});
