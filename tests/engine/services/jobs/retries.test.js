import { expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { extensions, inCamunda, retryCycle, serviceTask, straight, userTask } from "../../../support/models.js";
import { refusalOf } from "../../../support/office.js";
import { lineOf } from "../../../support/reading.js";
import { useWorkshop } from "./workshop.js";

const payment = (cycle) =>
  straight(
    "payment",
    serviceTask("wire", "work", { "flowable:async": true }, cycle && extensions(retryCycle(cycle))),
    userTask("file", "clerk"),
  );

onDatabase((database) => {
  const shop = useWorkshop(database);

  /** Lets every attempt fail, and answers with the seconds between them. */
  async function waitsOf(request) {
    const times = [];
    shop.work = ({ setVariable }) => {
      times.push(shop.clock.now());
      setVariable("sent", true);
      throw new Error("The bank is closed.");
    };
    for (let [job] = await shop.jobsOf(request); job.retries; [job] = await shop.jobsOf(request)) {
      shop.clock.set(job.dueAt.getTime() - 1);
      expect(await shop.engine.runDueJobs()).toBe(0);
      await shop.after("PT0.001S");
    }
    return times.slice(1).map((time, index) => (time - times[index]) / 1000);
  }

  test.each([
    ["Flowable's default", payment(), [10, 10]],
    ["Camunda's default", inCamunda(payment()), [0, 0]],
    ["a cycle", payment("R5/PT7M"), [420, 420, 420, 420]],
    ["a cycle of one", payment("R1/PT7M"), []],
    ["a list", inCamunda(payment("PT1M, PT2M,PT1H")), [60, 120, 3600]],
    ["an expression", payment("${cycle}"), [30]],
    ["an expression that fails", payment("${missing}"), [10, 10]],
  ])("the waits between attempts follow %s", async (_, model, waits) => {
    expect(await waitsOf(await shop.start(model, { cycle: "R2/PT30S" }))).toEqual(waits);
  });

  test("a dead letter keeps its error and none of its work, and runs again when Olga gives it retries", async () => {
    const request = await shop.start(payment());
    await waitsOf(request);
    const [job] = await shop.jobsOf(request);
    expect(job.error).toContain("The bank is closed.");
    expect(job.details).toContain("retries.test.js");
    expect(await request.variables()).not.toHaveProperty("sent");
    expect(await request.events("incident-opened")).toMatchObject([{ element: "wire", work: job.id }]);
    expect(await shop.after("P30D")).toBe(0);

    shop.work = () => {};
    await shop.jobs.change({ jobId: job.id, retries: 1, actor: { id: "olga" } });
    expect(await shop.engine.runDueJobs()).toBe(1);
    expect(await request.open()).toEqual(["file: clerk"]);
    expect(await request.events("retries-set")).toMatchObject([{ actor: "olga", retries: 1 }]);
    expect(await shop.jobsOf(request)).toEqual([]);
  });

  test("the retries that Olga gives are not topped up from the model's cycle", async () => {
    const request = await shop.start(payment("R5/PT1M"));
    await waitsOf(request);
    await shop.jobs.change({ jobId: (await shop.jobsOf(request))[0].id, retries: 2 });
    expect(await waitsOf(request)).toEqual([60]);
    expect(await request.events("incident-opened")).toHaveLength(2);
  });

  test("a job run by hand tells the caller of its failure, which counts", async () => {
    const request = await shop.start(payment(), {}, { tenant: "acme" });
    const [{ id: jobId }] = await shop.jobsOf(request);
    shop.work = () => Promise.reject(new Error("The bank is closed."));
    const stranger = { id: "gus", tenant: "globex" };
    expect(await refusalOf(shop.jobs.execute({ jobId, actor: stranger }))).toMatchObject({ code: "not-found" });
    expect(await refusalOf(shop.jobs.change({ jobId, retries: 9, actor: stranger }))).toMatchObject({
      code: "not-found",
    });
    expect(await refusalOf(shop.jobs.execute({ jobId }))).toMatchObject({ code: "listener-failed" });
    expect(await shop.jobsOf(request)).toMatchObject([{ retries: 2 }]);

    shop.work = () => {};
    await shop.jobs.execute({ jobId });
    expect(await request.open()).toEqual(["file: clerk"]);
    expect(await refusalOf(shop.jobs.execute({ jobId }))).toMatchObject({ code: "not-found" });
  });

  test("an error with characters that the database refuses is still recorded", async () => {
    const request = await shop.start(payment("R1/PT1M"));
    shop.work = () => Promise.reject(new Error(`a\0b\uD800${"c".repeat(200_000)}`));
    await shop.engine.runDueJobs();
    expect(await shop.jobsOf(request)).toMatchObject([
      { retries: 0, error: expect.stringContaining("a\uFFFDb\uFFFD") },
    ]);
  });

  test("cancelling a request takes its dead letter with it", async () => {
    const request = await shop.start(payment("R1/PT1M"));
    await waitsOf(request);
    await shop.engine.cancel({ requestId: request.id });
    expect(await shop.jobsOf(request)).toEqual([]);
  });

  test.each(["R0/PT1M", "R/PT1M", "R3/soon", "PT1M,,PT2M", "5"])("the retry cycle %s is refused", async (cycle) => {
    const model = payment(cycle);
    expect(await refusalOf(shop.deploy(model))).toMatchObject({
      code: "invalid-model",
      findings: [{ line: lineOf(model, "<flowable:failedJobRetryTimeCycle") }],
    });
  });
});
