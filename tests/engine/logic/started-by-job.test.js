// A schedule, an event or a listener starts a flow by a job, which nobody watches and which is tried again.
import { beforeEach, expect, test } from "vitest";
import { scriptListener } from "../../server/logic-flows/models.js";
import { onPostgres } from "../../support/databases.js";
import { element, extensions, timeDuration } from "../../support/models.js";
import { file, task } from "../elements/drawing.js";
import { gate, until } from "../services/jobs/workshop.js";
import { broken, flowOf, http, logic, script, usePlant, write } from "./plant.js";

onPostgres((database) => {
  const plant = usePlant(database);
  beforeEach(() => database.sql`delete from flow_trigger`);
  const post = () => http("notify", plant.service.url, { method: "POST" });
  const down = (_, response) => response.writeHead(503).end();
  const trigger = (key, kind, on) => plant.flowTriggers.add({ tenant: "", key, kind, on });
  const starting = (key) =>
    element(
      "userTask",
      { id: "ana", "flowable:assignee": "ana" },
      extensions(scriptListener("taskListener", "complete", `start('${key}', execution)`)),
    );
  const vote = async (key) => (await plant.start(logic([starting(key)]))).complete("ana");
  const onTimer = (xml) =>
    xml.replace(
      /<startEvent id="start"\s*(\/>|><\/startEvent>)/,
      element("startEvent", { id: "start" }, timeDuration("PT1S")),
    );

  test.each([
    ["listener", vote],
    ["schedule", (key) => trigger(key, "schedule", "PT1S")],
    ["event", (key) => trigger(key, "event", "due").then(() => plant.engine.signal({ name: "due" }))],
    ["timer", () => {}, onTimer],
  ])(
    "started by its %s, a flow writes its ledger once, however often its service fails",
    async (key, begin, draw = String) => {
      plant.service.answer = down;
      await plant.deploy(draw(file(flowOf(key, [write("row"), post()]))));
      await begin(key);
      for (const _ of "1234") await plant.after("PT10S");
      expect(await plant.books.notes()).toEqual(["row"]);
      const [run] = await plant.requestsOf(key);
      expect(await plant.runsOf(run)).toEqual(["row done", "notify failed", "notify failed", "notify failed"]);

      plant.service.answer = () => ({});
      await plant.jobs.execute({ jobId: (await plant.jobsOf(run))[0].id });
      const keys = new Set(plant.service.calls.map(({ headers }) => headers["idempotency-key"]));
      expect([await run.status(), await plant.books.notes(), keys.size]).toEqual(["completed", ["row"], 1]);
    },
  );

  test("a transactional one still commits as a whole, or not at all", async () => {
    const first = script("first", "execution.setVariable('note', 'b')");
    const writes = [first, write("a"), write("b", { note: "${note}" })];
    await plant.deploy(file(flowOf("torn", [...writes, broken("fails")], { transactional: true })));
    await plant.deploy(file(flowOf("whole", writes, { transactional: true })));
    await vote("torn");
    await vote("whole");
    const [[torn], [whole]] = [await plant.requestsOf("torn"), await plant.requestsOf("whole")];
    expect([await plant.books.notes(), await whole.status()]).toEqual([["a", "b"], "completed"]);
    expect(await plant.runsOf(torn)).toEqual(["first done", "a undone", "b undone", "fails failed"]);
    expect(await plant.jobsOf(torn)).toMatchObject([{ error: '"fails" failed: division by zero (22012).' }]);
  });

  test("the vote that starts it does not wait for a slow system", async () => {
    const held = gate();
    plant.service.answer = () => held.pass().then(() => ({}));
    await plant.deploy(file(flowOf("slow", [post(), task("ben")])));
    const voting = vote("slow");
    await held.reached();
    plant.clock.move("PT2S");
    expect(await voting).toMatchObject({ requestStatus: "completed" });
    held.open();
    await until(async () => expect(await (await plant.requestsOf("slow"))[0].open()).toEqual(["ben: ben"]));
  });

  test("a flow that starts itself after a write stops at the limit", async () => {
    await plant.start(file(flowOf("again", [write("row"), script("go", "start('again')")])));
    await plant.engine.runDueJobs();
    expect(await plant.books.notes()).toHaveLength(13);
    expect(await database.sql`select error from job`).toEqual([{ error: expect.stringContaining("They form a loop") }]);
  });
});
