// Camunda's own client, unmodified, over HTTP with a worker's token.
import { once } from "node:events";
import { BasicAuthInterceptor, Client, File, Variables } from "camunda-external-task-client-js";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { straight } from "../../../support/models.js";
import { external, payout } from "./models.js";
import { untyped, useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);
  let secret;
  beforeAll(async () => {
    ({ secret } = await rest.api.serviceAccount("payer", { scope: "worker" }));
  });

  /** `next()` is what the client next hands to its handler. */
  function subscribe(topic, options) {
    const interceptors = new BasicAuthInterceptor({ username: "payer", password: secret });
    const client = new Client({ baseUrl: rest.url(), interceptors, interval: 10, autoPoll: false, ...options });
    client.subscribe(topic, (work) => client.emit("work", work));
    client.on("poll:error", (error) => client.emit("error", error));
    onTestFinished(() => {
      client.stop();
      client.removeAllListeners();
    });
    client.start();
    return { next: async () => (await once(client, "work"))[0] };
  }

  test("it completes a task that it long-polled for", async () => {
    const definition = await rest.deploy(payout("paid"));
    const work = subscribe("paid", { asyncResponseTimeout: 10_000 }).next();
    const instance = await rest.start(definition, {}, { businessKey: "PO-1" });
    const { task, taskService } = await work;
    expect(task.businessKey).toBe("PO-1");
    await taskService.complete(task);
    expect(await rest.stepsOf(instance)).toEqual(["file"]);
    await expect(taskService.complete(task)).rejects.toMatchObject({ name: "EngineError", httpStatusCode: 404 });
  });

  test("its failures count down to an incident, with the waits that it asks for", async () => {
    const instance = await rest.run(payout("flaky"));
    const worker = subscribe("flaky");
    const first = await worker.next();
    expect(first.task.retries).toBeNull();
    const failure = { errorMessage: "Bank is down", errorDetails: "at Bank.pay", retryTimeout: 30_000 };
    await first.taskService.handleFailure(first.task, { ...failure, retries: 1 });
    const { lockExpirationTime: hiddenUntil } = await rest.get(`/external-task/${first.task.id}`);
    expect(Date.parse(hiddenUntil) - rest.clock.now()).toBe(30_000);

    const retry = worker.next();
    rest.clock.move("PT30S");
    const { task, taskService } = await retry;
    expect(task).toMatchObject({
      id: first.task.id,
      retries: 1,
      errorMessage: "Bank is down",
      errorDetails: "at Bank.pay",
    });
    await taskService.handleFailure(task, { errorMessage: "Still down", retries: task.retries - 1 });
    expect(await rest.get("/incident", { processInstanceId: instance.id })).toMatchObject([
      { incidentType: "failedExternalTask", incidentMessage: "Still down" },
    ]);
  });

  test("its BPMN error is caught, with its code, message and variables", async () => {
    const instance = await rest.run(payout("unpaid"));
    const { task, taskService } = await subscribe("unpaid").next();
    await taskService.handleBpmnError(task, "no-funds", "余额不足", new Variables().set("short", 12));
    expect(await rest.stepsOf(instance)).toEqual(["chase"]);
    expect(await rest.get(`/process-instance/${instance.id}/variables`)).toMatchObject(
      untyped({ code: "no-funds", reason: "余额不足", short: 12 }),
    );
  });

  test("it extends its lock", async () => {
    await rest.run(payout("slow"));
    const { task, taskService } = await subscribe("slow", { lockDuration: 1000 }).next();
    await taskService.extendLock(task, 60_000);
    const { lockExpirationTime } = await rest.get(`/external-task/${task.id}`);
    expect(Date.parse(lockExpirationTime) - Date.parse(task.lockExpirationTime)).toBe(59_000);
  });

  test("a task that it unlocks is offered again", async () => {
    await rest.run(payout("returned"));
    const worker = subscribe("returned");
    const { task, taskService } = await worker.next();
    const again = worker.next();
    await taskService.unlock(task);
    expect((await again).task.id).toBe(task.id);
  });

  test("what it writes has the right types, and reaches the next task as it was", async () => {
    const values = {
      text: "审批",
      count: 7,
      big: 2 ** 40,
      share: 0.25,
      urgent: true,
      nothing: null,
      due: new Date("2030-03-01T09:30:00.250Z"),
      order: { lines: [1, "two"] },
    };
    const instance = await rest.run(straight("typed", external("write", "typed"), external("read", "typed")));
    const worker = subscribe("typed");
    const first = await worker.next();
    const scan = await new File({ localPath: import.meta.filename, mimetype: "text/javascript" }).load();
    const second = worker.next();
    await first.taskService.complete(first.task, new Variables().setAll({ ...values, scan }));

    const { scan: received, ...others } = (await second).task.variables.getAll();
    expect(others).toEqual({ ...values, initiator: "admin" });
    expect(received).toMatchObject({ filename: scan.filename, mimeType: "text/javascript" });
    expect((await received.load()).content).toEqual(scan.content);
    const stored = await rest.get(`/process-instance/${instance.id}/variables`);
    expect(
      Object.keys(values)
        .map((name) => stored[name].type)
        .join(" "),
    ).toBe("String Integer Long Double Boolean Null Date Json");
  });
});
