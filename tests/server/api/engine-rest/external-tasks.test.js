import { expect, test, vi } from "vitest";
import { basic } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";
import { element, extensions, straight } from "../../../support/models.js";
import { external, payout } from "./models.js";
import { untyped, useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);
  /** Each poll has an alarm for its end, and they share one for the next look. */
  const untilAsleep = (count) => vi.waitFor(() => expect(rest.clock.alarms()).toHaveLength(count && count + 1), 60_000);
  async function locked(key) {
    const instance = await rest.run(payout(key));
    const [{ id }] = await rest.fetch(key);
    return { instance, id, path: `/external-task/${id}` };
  }

  test("a fetched task has Camunda's fields, and the list shows the same", async () => {
    const properties = element("camunda:properties", {}, element("camunda:property", { name: "bank", value: "north" }));
    const model = straight("shown", external("pay", "shown", { "camunda:taskPriority": "30" }, extensions(properties)));
    const instance = await rest.run(model, { amount: 5, secret: "x" }, { businessKey: "PO-1" });
    const [task] = await rest.fetch("shown", { topic: { variables: ["amount"], includeExtensionProperties: true } });
    const { variables, extensionProperties, errorDetails, ...listed } = task;
    expect(listed).toEqual({
      id: expect.any(String),
      topicName: "shown",
      workerId: "w1",
      lockExpirationTime: "2030-01-07T09:01:00.000+0000",
      createTime: "2030-01-07T09:00:00.000+0000",
      activityId: "pay",
      activityInstanceId: expect.any(String),
      executionId: expect.any(String),
      processInstanceId: instance.id,
      processDefinitionId: instance.definitionId,
      processDefinitionKey: "shown",
      processDefinitionVersionTag: null,
      businessKey: "PO-1",
      tenantId: null,
      retries: null,
      errorMessage: null,
      priority: 30,
      suspended: false,
    });
    expect(variables).toEqual({ amount: { type: "Integer", value: 5, valueInfo: {} } });
    expect([extensionProperties, errorDetails]).toEqual([{ bank: "north" }, null]);
    expect(await rest.get(`/external-task/${task.id}`)).toEqual(listed);
    expect(await rest.fetch("shown")).toEqual([]);
  });

  test.each([
    [{ businessKey: "PO-2" }, 1],
    [{ businessKey: "PO-3" }, 0],
    [{ processDefinitionKey: "other" }, 0],
    [{ processDefinitionKey: "picked", processDefinitionKeyIn: ["other"] }, 0],
    [{ processDefinitionKeyIn: ["other", "picked"], processDefinitionVersionTag: "spring" }, 1],
    [{ processDefinitionVersionTag: "autumn" }, 0],
    [{ processDefinitionIdIn: ["other:1:1"] }, 0],
    [{ processVariables: { amount: 5 } }, 1],
    [{ processVariables: { amount: "5" } }, 0],
    [{ tenantIdIn: ["east"] }, 0],
    [{ withoutTenantId: true }, 1],
    [{ businessKey: null, tenantIdIn: null, processDefinitionIdIn: null, processVariables: null, variables: null }, 1],
  ])("a topic with %j fetches %i", async (topic, count) => {
    const model = payout({ id: "picked", "camunda:versionTag": "spring" }, "picked");
    const { id } = await rest.run(model, { amount: 5 }, { businessKey: "PO-2" });
    const fetched = await rest.fetch("picked", { topic });
    await rest.delete(`/process-instance/${id}`);
    expect(fetched).toHaveLength(count);
  });

  test.each([
    [{ workerId: null }, /^500 .*workerId/],
    [{ maxTasks: -1 }, /^500 .*maxTasks/],
    [{ topic: { lockDuration: 0 } }, /^500 .*lockDuration/],
    [{ asyncResponseTimeout: 1_800_001 }, /^400 .*asyncResponseTimeout/],
  ])("a fetch with %j is refused", async ({ topic, ...fields }, refusal) => {
    const body = { workerId: "w1", maxTasks: 1, topics: [{ topicName: "any", lockDuration: 1, ...topic }], ...fields };
    expect(await rest.refusal("POST", "/external-task/fetchAndLock", body)).toMatch(refusal);
  });

  test("only the last locker finishes a task, even after its lock has run out", async () => {
    const { instance, path } = await locked("held");
    for (const command of ["complete", "failure", "bpmnError", "extendLock", "lock"]) {
      const body = { workerId: "w2", errorCode: "no-funds", newDuration: 1, lockDuration: 1 };
      expect(await rest.refusal("POST", `${path}/${command}`, body)).toMatch(/^400 RestException: .*"w1"/);
    }
    rest.clock.move("PT2M");
    expect(await rest.refusal("POST", `${path}/extendLock`, { workerId: "w1", newDuration: 1 })).toMatch(
      /^400 .*run out/,
    );
    const results = { variables: untyped({ receipt: "R-1" }), localVariables: untyped({ scratch: 1 }) };
    await rest.post(`${path}/complete`, { workerId: "w1", ...results });
    expect(Object.keys(await rest.get(`/process-instance/${instance.id}/variables`))).toEqual(["initiator", "receipt"]);
    expect(await rest.refusal("POST", `${path}/complete`, { workerId: "w1" })).toMatch(/^404 /);
  });

  test("anyone unlocks, with the Java client's body too", async () => {
    const { id, path } = await locked("freed");
    await rest.post(`${path}/unlock`, "null");
    expect(await rest.fetch("freed", { workerId: "w2" })).toMatchObject([{ id, workerId: "w2" }]);
  });

  test("a failure with no retries is an incident, until retries are set", async () => {
    const { instance, id, path } = await locked("failed");
    expect((await rest.call("GET", `${path}/errorDetails`)).status).toBe(204);
    await rest.post(`${path}/failure`, { workerId: "w1", errorMessage: "x".repeat(700), errorDetails: "at Bank.pay" });
    const incidents = () => rest.get("/incident", { processInstanceId: instance.id });
    expect(await incidents()).toMatchObject([
      { incidentType: "failedExternalTask", configuration: id, activityId: "pay", incidentMessage: "x".repeat(666) },
    ]);
    expect((await rest.call("GET", `${path}/errorDetails`)).text).toBe("at Bank.pay");
    expect(await rest.fetch("failed")).toEqual([]);

    expect(await rest.refusal("PUT", `${path}/retries`, { retries: null })).toMatch(/^400 .*retries/);
    await rest.put(`${path}/retries`, { retries: 2 });
    await rest.put(`${path}/priority`, { priority: 2n ** 62n + 1n });
    expect(await incidents()).toEqual([]);
    expect(await rest.fetch("failed")).toMatchObject([{ id, retries: 2, priority: 2n ** 62n + 1n }]);
  });

  test("a long poll answers when work appears, or with nothing when its time is up", async () => {
    const definition = await rest.deploy(payout("awaited"));
    const woken = rest.fetch("awaited", { asyncResponseTimeout: 10_000 });
    await untilAsleep(1);
    const { id } = await rest.start(definition);
    expect(await woken).toMatchObject([{ processInstanceId: id }]);

    const timedOut = rest.fetch("awaited", { asyncResponseTimeout: 10_000 });
    await untilAsleep(1);
    rest.clock.move("PT10S");
    expect(await timedOut).toEqual([]);
  });

  test.each([
    ["states its length", (text) => text],
    ["is sent in chunks", (text) => new Blob([text]).stream()],
  ])("a worker that hangs up on a long poll which %s locks nothing", async (_, bodyOf) => {
    const definition = await rest.deploy(payout("abandoned"));
    const hangUp = new AbortController();
    const topics = [{ topicName: "abandoned", lockDuration: 60_000 }];
    const poll = fetch(`${rest.url()}/external-task/fetchAndLock`, {
      method: "POST",
      headers: { authorization: basic("admin") },
      body: bodyOf(JSON.stringify({ workerId: "gone", maxTasks: 1, asyncResponseTimeout: 10_000, topics })),
      duplex: "half",
      signal: hangUp.signal,
    });
    await untilAsleep(1);
    hangUp.abort();
    await expect(poll).rejects.toThrow();
    await untilAsleep(0);
    const { id } = await rest.start(definition);
    expect(await rest.fetch("abandoned")).toMatchObject([{ processInstanceId: id, workerId: "w1" }]);
  });
});
