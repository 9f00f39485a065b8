// 逻辑编排的使用: calling a flow from a program, a listener or a script.
import { describe, expect, test } from "vitest";
import { Decimal } from "../../../engine/index.ts";
import { useWorkshop } from "../../engine/services/jobs/workshop.js";
import { problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { scriptListener, scriptTask } from "./models.js";

const doubling = scriptTask("double", "execution.setVariable('twice', new Decimal(amount).multiply(2))");
const pause = (duration) => m.catchEvent("pause", m.timeDuration(duration));

onDatabase((database) => {
  const shop = useWorkshop(database);

  describe("a synchronous call", () => {
    test("waits through a delay with no worker, and gives the outputs", async () => {
      await shop.deploy(m.straight("slowly", pause("PT5S"), doubling));
      const call = shop.engine.runFlow({ process: "slowly", variables: { amount: new Decimal("0.35") } });
      await shop.asleep({ flows: 1 });
      shop.clock.move("PT5S");
      expect(await call).toMatchObject({ status: "completed", outputs: { twice: new Decimal("0.7") } });
    });

    test.each([
      ["a person", m.userTask("check", "ana")],
      ["a delay past its deadline", pause("PT31S")],
    ])("does not wait for %s", async (_, wait) => {
      await shop.deploy(m.straight("waiting", wait));
      expect(await shop.engine.runFlow({ process: "waiting" })).toMatchObject({ status: "running", outputs: null });
    });

    test("gives up at its deadline, and the flow goes on", async () => {
      await shop.deploy(m.straight("served", m.externalTask("fetch", "rates")));
      const call = shop.engine.runFlow({ process: "served", waitMs: 1000 });
      await shop.asleep({ flows: 1 });
      shop.clock.move("PT1S");
      expect((await shop.engine.request((await call).id)).status).toBe("running");
    });
  });

  describe("start(code, execution)", () => {
    const approval = (key, ...listeners) => m.committee(key, [m.policy("all-pass"), ...listeners]);
    const variables = { users: ["ana"], amount: new Decimal("12345678901234567890.05") };

    test.each([
      ["script", scriptListener("taskListener", "complete", "start('book-script', execution)")],
      ["plugin", m.taskListener("complete", "work")],
    ])("from a %s starts the flow with the caller's variables, before the vote answers", async (kind, listener) => {
      shop.work = ({ start }) => start("book-plugin");
      await shop.deploy(m.straight(`book-${kind}`, doubling));
      await (await shop.start(approval("spend", listener), variables)).approve("ana");
      const [run, another] = await shop.requestsOf(`book-${kind}`);
      expect(another).toBeUndefined();
      expect(await run.variables()).toMatchObject({ user: "ana", twice: new Decimal("24691357802469135780.1") });
    });

    test("a flow that fails leaves the vote standing, and is tried again", async () => {
      shop.work = () => Promise.reject(new Error("The ledger is closed"));
      await shop.deploy(m.straight("flaky", m.serviceTask("post", "work")));
      const story = await shop.start(
        approval("spend", scriptListener("taskListener", "complete", "start('flaky')")),
        variables,
      );
      await story.approve("ana");
      expect([await story.verdicts(), await shop.requestsOf("flaky")]).toEqual([["accepted"], []]);
      shop.work = () => {};
      await shop.after("PT10S");
      expect(await shop.requestsOf("flaky")).toHaveLength(1);
    });

    test.each([
      ["start('never'); throw new Error('No')", "listener-failed"],
      ["start('never'); start('unknown')", "call-failed"],
    ])("a refused vote starts nothing: %s", async (source, code) => {
      await shop.deploy(m.straight("never", doubling));
      const story = await shop.start(approval("spend", scriptListener("taskListener", "complete", source)), variables);
      expect((await refusalOf(story.approve("ana"))).code).toBe(code);
      expect([await shop.after("PT1M"), await shop.requestsOf("never")]).toEqual([0, []]);
    });

    test("reaches no other tenant's flow", async () => {
      await shop.deploy(m.straight("theirs", doubling), { tenant: "west" });
      const start = shop.start(m.straight("ours", scriptTask("go", "start('theirs')")), {}, { tenant: "east" });
      expect((await refusalOf(start)).code).toBe("call-failed");
    });

    test("a flow that starts itself stops at the limit", async () => {
      await shop.start(m.straight("again", scriptTask("go", "start('again')")));
      expect(await shop.requestsOf("again")).toHaveLength(12);
      const [{ error }] = await database.sql`select error from job`;
      expect(error).toContain("They form a loop");
    });
  });

  describe("POST /runs", () => {
    const api = useApi(database, { ana: {}, keeper: {} });

    test("gives exact outputs, and is in nobody's lists or notifications", async () => {
      await api.publish(m.straight("twice", doubling), { everyoneMayStart: true, admins: ["keeper"] });
      const body = '{"process": "twice", "variables": {"amount": 9007199254740993.25}}';
      const { status, body: run } = await api.post("keeper", "/runs", body);
      expect([status, run.status, run.outputs.twice]).toEqual([201, "completed", "18014398509481986.5"]);
      const [started] = await api.context.engine.history(run.id);
      expect(started.actor).toBe("keeper");
      expect(await database.sql`select from participant where root_id = ${run.id}`).toHaveLength(0);
      expect((await api.get("keeper", "/notifications")).body.items).toEqual([]);
      // Its variables pass no form, so being allowed to start a request is not enough.
      expect(await problemOf(api.post("ana", "/runs", body))).toBe("403 forbidden");
    });

    test("a repeat gets the answer that the first call ended with", async () => {
      await api.publish(m.straight("once", pause("PT0.01S"), doubling));
      const call = () =>
        api.post("admin", "/runs", { process: "once", variables: { amount: 2 } }, { "idempotency-key": "k" });
      const { body } = await call();
      expect(body.outputs.twice).toBe("4");
      expect((await call()).body).toEqual(body);
      expect(await shop.requestsOf("once")).toHaveLength(1);
    });
  });
});
