// 定时执行 and 全局事件: schedules and subscriptions that come and go while the model stays as it is.
import { beforeEach, describe, expect, test } from "vitest";
import { settleFailedStart } from "../../../server/logic-flows/failed-starts.ts";
import { logicFlowOverview } from "../../../server/logic-flows/overview.ts";
import { until, useWorkshop } from "../../engine/services/jobs/workshop.js";
import { problemOf, useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onDatabase, onPostgres } from "../../support/databases.js";
import * as m from "../../support/models.js";

const flowOf = (key, ...more) => m.straight(key, m.serviceTask("act", "${amount + 1}"), ...more);

onDatabase((database) => {
  const clock = movableClock();
  const api = useApi(database, { keeper: {} }, { clock, timeZone: "Asia/Shanghai" });
  beforeEach(async () => {
    await database.sql`delete from job`;
    await database.sql`delete from flow_trigger`;
    clock.set("2030-01-07T09:00:00Z");
  });
  const later = (duration) => {
    clock.move(duration);
    return api.context.engine.runDueJobs();
  };
  /** Each as its version and its `amount`. */
  const runsOf = async (key) =>
    (
      await database.sql`select version, (select text from variable where root_id = instance.id and name = 'amount')
        from instance join definition on definition.id = definition_id join process on process.id = process_id
        where key = ${key} order by number`
    ).map(({ version, text }) => `v${version} ${text}`);
  const add = async (path, body) => {
    const answer = await api.post("admin", path, body);
    expect(answer.status, answer.body.detail).toBe(201);
    return answer.body;
  };
  const schedule = (process, when, variables = { amount: 1 }) => add("/schedules", { process, when, variables });
  const listed = async (path, by = "admin") => (await api.get(by, path)).body.items;
  const pageOf = async (key) => {
    const { id } = await api.context.prisma.process.findFirst({ where: { key } });
    return logicFlowOverview(api.context, await api.viewer("admin"), { processId: id });
  };

  describe("a schedule", () => {
    test("starts the newest version by the server's calendar, until it is removed", async () => {
      await api.publish(flowOf("daily"));
      const { id, nextAt } = await schedule("daily", "0 9 * * *");
      expect(nextAt).toBe("2030-01-08T01:00:00.000Z");
      await later("PT15H59M");
      expect(await runsOf("daily")).toEqual([]);
      await later("PT1M");
      await api.publish(flowOf("daily", m.element("task", { id: "more" })));
      // Those that were missed are one late start.
      await later("P3D");
      expect(await runsOf("daily")).toEqual(["v1 1", "v2 1"]);
      expect(await listed("/schedules?process=daily")).toMatchObject([{ id, nextAt: "2030-01-12T01:00:00.000Z" }]);
      expect((await api.call("admin", "DELETE", `/schedules/${id}`)).status).toBe(200);
      expect([await later("P1D"), await listed("/schedules")]).toEqual([0, []]);
    });

    test.each([
      ["R2/PT1H", 2],
      ["PT90M", 1],
      ["2030-01-07T18:00", 1],
      ["2030-01-07T11:00[Europe/Berlin]", 1],
    ])("%s is removed after its last time", async (when, times) => {
      const key = await api.publish(flowOf(`few${when.replace(/\W/g, "")}`));
      await schedule(key, when);
      for (let hour = 0; hour < 3; hour++) await later("PT1H");
      expect([(await runsOf(key)).length, await listed("/schedules")]).toEqual([times, []]);
    });

    test("skips its times while the process is suspended, and outlives the version that it began with", async () => {
      await api.publish(flowOf("paused"));
      await schedule("paused", "R/PT1H");
      const first = await api.context.prisma.definition.findFirst({
        where: { name: "paused" },
        include: { resource: true },
      });
      await api.context.engine.definitions.setSuspended({ definitionId: first.id, suspended: true });
      await later("PT1H");
      await api.publish(flowOf("paused", m.element("task", { id: "more" })));
      await api.context.engine.definitions.deleteDeployment({ deploymentId: first.resource.deploymentId });
      await later("PT1H");
      const second = await api.context.prisma.definition.findFirst({ where: { name: "paused", version: 2 } });
      await api.context.engine.definitions.setSuspended({ definitionId: second.id, suspended: false });
      await later("PT1H");
      expect(await runsOf("paused")).toEqual(["v2 1"]);
    });

    test("goes on after a start that fails, which its page shows until it is discarded", async () => {
      await api.publish(flowOf("broken"));
      await schedule("broken", "R/PT1H", {});
      for (const wait of ["PT1H", "PT10S", "PT10S", "PT1H"]) await later(wait);
      const { id: processId, failedStarts } = await pageOf("broken");
      const error = expect.stringContaining("amount");
      expect(failedStarts.newest).toMatchObject([
        { error, nextAttemptAt: expect.any(Date) },
        { error, nextAttemptAt: null },
      ]);
      const jobId = failedStarts.newest[1].id;
      await settleFailedStart(api.context, await api.viewer("admin"), { processId, jobId, action: "discard" });
      expect((await pageOf("broken")).failedStarts.count).toBe(1);
    });

    test.each(["every day", "0 0 30 2 *", "R/PT0S", "2020-01-01", "R0/P1D"])("%s is refused", async (when) => {
      await api.publish(flowOf("picky"));
      expect(await problemOf(api.post("admin", "/schedules", { process: "picky", when }))).toBe("400 invalid-input");
      expect(await listed("/schedules")).toEqual([]);
    });

    test("is for its own process's admins", async () => {
      await api.publish(flowOf("kept"), { admins: ["keeper"] });
      await api.publish(flowOf("other"));
      const [own, other] = [await schedule("kept", "R/P1D"), await schedule("other", "R/P1D")];
      expect(await listed("/schedules", "keeper")).toEqual([own]);
      expect(await problemOf(api.call("keeper", "DELETE", `/schedules/${other.id}`))).toBe("404 not-found");
      expect(await problemOf(api.post("keeper", "/schedules", { process: "other", when: "R/P1D" }))).toBe(
        "403 forbidden",
      );
    });
  });

  describe("a global event", () => {
    const send = (name, variables, headers) => api.post("admin", "/events", { name, variables }, headers);

    test("starts its tenant's subscribers, with the event's variables over their own, until they are removed", async () => {
      await api.publish(flowOf("restock"));
      await api.upload(flowOf("abroad"), "admin", "?tenant=west");
      const { id } = await add("/event-subscriptions", { process: "restock", event: "sold", variables: { amount: 1 } });
      await add("/event-subscriptions", { process: "abroad", tenant: "west", event: "sold", variables: { amount: 1 } });
      await send("sold");
      await send("bought", { amount: 2 });
      for (const _ of ["first", "repeat"]) await send("sold", { amount: 3 }, { "idempotency-key": "sale" });
      await api.call("admin", "DELETE", `/event-subscriptions/${id}`);
      await send("sold", { amount: 4 });
      expect([await runsOf("restock"), await runsOf("abroad")]).toEqual([["v1 1", "v1 3"], []]);
    });

    test("is a signal that any model can throw", async () => {
      await api.publish(flowOf("listening"));
      await add("/event-subscriptions", { process: "listening", event: "closed", variables: { amount: 5 } });
      const thrown = m.element(
        "intermediateThrowEvent",
        { id: "tell" },
        m.element("signalEventDefinition", { signalRef: "closed" }),
      );
      await api.publish(
        m.straight("closing", thrown).replace("<process", '<signal id="closed" name="closed" /><process'),
      );
      await api.start("closing", {});
      expect(await runsOf("listening")).toEqual(["v1 5"]);
    });

    test("cannot be subscribed to by a process that cannot start", async () => {
      await api.publish(m.straight("unready", m.serviceTask("book", "acme.Ledger")));
      expect(await problemOf(api.post("admin", "/event-subscriptions", { process: "unready", event: "sold" }))).toBe(
        "422 unbound",
      );
    });
  });
});

onPostgres((database) => {
  const shop = useWorkshop(database);
  const idle = () =>
    until(async () => expect(await database.sql`select from job where due_at <= ${shop.clock.now()}`).toHaveLength(0));

  test("each occurrence and each event starts once, however many nodes run", async () => {
    await shop.deploy(m.straight("counted", m.serviceTask("count", "note")));
    const nodes = [await shop.node(), await shop.node(), await shop.node()];
    await shop.flowTriggers.add({ tenant: "", key: "counted", kind: "schedule", on: "R/PT1M" });
    await shop.flowTriggers.add({ tenant: "", key: "counted", kind: "event", on: "tick" });
    for (let minute = 0; minute < 5; minute++) {
      shop.clock.move("PT1M");
      await Promise.all([nodes[0].engine.signal({ name: "tick" }), ...nodes.map(({ engine }) => engine.runDueJobs())]);
      await idle();
    }
    expect([(await shop.requestsOf("counted")).length, shop.notes.length]).toEqual([10, 10]);
  });

  test("a node that lost its lease orders no second start", async () => {
    await shop.deploy(m.straight("leased", m.serviceTask("count", "note")));
    await shop.flowTriggers.add({ tenant: "", key: "leased", kind: "schedule", on: "R/PT1H" });
    shop.clock.move("PT1H");
    const [stale] = await shop.jobs.claim(1, 1000);
    await shop.after("PT2S");
    await shop.jobs.attempt(stale);
    await shop.engine.runDueJobs();
    expect(await shop.requestsOf("leased")).toHaveLength(1);
  });
});
