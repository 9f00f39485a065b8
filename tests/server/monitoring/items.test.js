import { expect, test } from "vitest";
import { reviewStranded } from "../../../server/monitoring/stranded.ts";
import { everyRow, onEachDatabase } from "../../support/databases.js";
import * as models from "../../support/models.js";
import { coolingOff, paidOutside, scheduled } from "../api/v1/waiting-models.js";
import { note, panel, posting, process } from "./models.js";
import { outcomes, useCompany } from "./support.js";

const { bpmn, chain, element, end, exclusive, flow, parallel, serviceTask, userTask } = models;
const inAnHour = { deadline: { due: { hours: 1 } } };

onEachDatabase((database) => {
  const { api, as, clock, adminOf, publish, start } = useCompany(database, { timeZone: "Asia/Shanghai" });
  const listed = async (view, process, who = as.admin) => (await who.listItems({ view, process })).items;
  const fix = async (action, ids, more, who = as.admin) =>
    outcomes(await who.intervene({ action, ids, reason: `To ${action}`, ...more }));
  const timelineOf = async ({ id }) => (await as.rita.requestDetail(id)).timeline;

  test("a task with no owner and an overdue one are reassigned together, each with its own result", async () => {
    const id = await publish(process("seats", note, panel("vote", ["ana", "gone"], inAnHour)));
    const request = await start("seats");
    expect(await listed("stuck", id)).toMatchObject([
      { kind: "needs-owner", step: "The vote", holder: { id: "gone" } },
    ]);
    expect(await listed("overdue", id)).toEqual([]);
    expect(await listed("work", id)).toMatchObject([{ kind: "deadline", step: "The vote" }]);
    clock.move("PT1H");
    expect(await as.audrey.countProblems({ process: id })).toEqual({ stuck: 1, overdue: 2, failed: 0, suspended: 0 });

    const tasks = [await request.taskOf("gone"), await request.taskOf("ana")];
    expect(await fix("reassign", [...tasks, "none"], { to: "ben" })).toEqual(["done", "already-seated", "not-found"]);
    expect(await fix("reassign", tasks, { to: "rita" })).toEqual(["transfer-to-requester", "transfer-to-requester"]);
    expect(await fix("reassign", tasks.slice(1), { to: "ana" })).toEqual(["unchanged"]);
    expect(await listed("stuck", id)).toEqual([]);
    expect((await timelineOf(request)).at(-1)).toMatchObject({ actor: { id: "admin" }, comment: "To reassign" });

    expect(await fix("suspend", [request.id, request.id])).toEqual(["done"]);
    expect(await fix("suspend", [request.id])).toEqual(["unchanged"]);
    expect(await listed("suspended", id)).toMatchObject([
      { request: { id: request.id }, since: clock.now(), detail: "To suspend" },
    ]);
    expect(await fix("cancel", [request.id])).toEqual(["done"]);
    expect((await timelineOf(request)).slice(-2).map(({ comment }) => comment)).toEqual(["To suspend", "To cancel"]);
    expect(await as.audrey.countProblems({ process: id })).toEqual({ stuck: 0, overdue: 0, failed: 0, suspended: 0 });
  });

  test("a join is stuck once no path can come, and not while one still can", async () => {
    const id = await publish(
      bpmn(
        "joins",
        ...[
          models.start(),
          parallel("fork"),
          userTask("left", "ana"),
          userTask("right", "ben"),
          exclusive("way", "way-join"),
        ],
        ...[element("parallelGateway", { id: "join", name: "Both" }), end(), end("out")],
        ...[
          chain("start", "fork", "left", "join", "end"),
          chain("fork", "right", "way", "join"),
          flow("way", "out", "${true}"),
        ],
      ),
    );
    const request = await start("joins");
    await request.vote("ana", "complete");
    expect(await listed("stuck", id)).toEqual([]);
    await request.vote("ben", "complete");
    expect(await listed("stuck", id)).toMatchObject([{ kind: "stranded", step: "Both", request: { id: request.id } }]);
  });

  test("a path that waits for nothing is stuck once housekeeping has seen it", async () => {
    const id = await publish(process("lost", note, userTask("left", "ana")));
    const [sound, lost] = [await start("lost"), await start("lost")];
    await database.sql`update task set state = 'cancelled', closed_at = now() where root_id = ${lost.id}`;
    for (const _ of [1, 2]) await reviewStranded(api.context);
    expect(await listed("stuck", id)).toMatchObject([{ kind: "stranded", request: { id: lost.id } }]);
    await sound.vote("ana", "complete");
  });

  test("overdue tasks are paged in order, also from before 1970", async () => {
    const due = { "flowable:dueDate": "${note}-01-01T00:00:00Z" };
    const id = await publish(process("ancient", note, userTask("left", "ana", due)));
    const years = Array.from({ length: 32 }, (_, index) => 1930 + index);
    for (const year of years.toReversed()) await start("ancient", { note: String(year) });
    const page = await as.admin.listItems({ view: "overdue", process: id });
    const rest = await as.admin.listItems({ view: "overdue", after: page.next });
    expect([...page.items, ...rest.items.slice(0, 2)].map(({ since }) => since.getUTCFullYear())).toEqual(years);
    await expect(as.admin.listItems({ view: "overdue", after: "-99999999999999_a" })).rejects.toThrow(/next/);
  });

  test("a failed job is corrected and retried, and only an admin reads its error", async () => {
    const id = await publish(posting("posting"));
    const request = await start("posting", { note: "ten" });
    await api.context.engine.runDueJobs();
    const [job] = await listed("failed", id);
    expect(job).toMatchObject({ kind: "job", step: "Post", error: expect.stringContaining("ten"), isManaged: true });
    expect(await listed("failed", id, as.audrey)).toMatchObject([{ error: null, isManaged: false }]);
    expect((await as.audrey.processActivity(id)).elements).toMatchObject([{ name: "Post", waiting: 1, failed: 1 }]);

    await fix("correct", [request.id], { variables: { note: "10" } });
    expect([await fix("retry", [job.id]), await fix("retry", [job.id])]).toEqual([["done"], ["unchanged"]]);
    await api.context.engine.runDueJobs();
    expect((await timelineOf(request)).slice(-2)).toMatchObject([
      { kind: "retried", actor: { id: "admin" }, comment: "To retry" },
      { kind: "ended", status: "completed" },
    ]);
  });

  test("an external task is stuck while no worker takes it, and a timer never is before it is due", async () => {
    const [paying, cooling] = [await publish(paidOutside("paying", "pay")), await publish(coolingOff("cooling"))];
    const [request] = [await start("paying"), await start("cooling")];
    expect(await listed("stuck", paying)).toEqual([]);
    clock.move("PT2H");
    expect(await listed("stuck", paying)).toMatchObject([{ kind: "no-worker", detail: "pay" }]);
    expect(await listed("stuck", cooling)).toEqual([]);
    expect(await listed("work", cooling)).toMatchObject([{ kind: "timer", state: "waiting" }]);

    const {
      engine: { externalTasks },
    } = api.context;
    const [{ id }] = await externalTasks.fetchAndLock({
      workerId: "w",
      most: 1,
      topics: [{ topic: "pay", lockMs: 1000 }],
    });
    expect(await listed("work", paying)).toMatchObject([{ kind: "external-task", state: "running" }]);
    await externalTasks.fail({ id, workerId: "w", retries: 0, retryAfterMs: 0, error: "The bank said no" });
    expect(await listed("failed", paying)).toMatchObject([{ id, error: "The bank said no" }]);
    expect(await fix("retry", [id])).toEqual(["done"]);
    expect((await timelineOf(request)).at(-1)).toMatchObject({ kind: "retried", comment: "To retry" });
  });

  test("retries of a start timer and of a delivery are in the log", async () => {
    const id = await publish(scheduled("nightly", "R1/PT1M", serviceTask("close", "${missing}")));
    for (let attempt = 0; attempt < 3; attempt++) {
      clock.move("PT1M");
      await api.context.engine.runDueJobs();
    }
    const { prisma } = api.context;
    const hook = { id: "hook", tenant: "", url: "https://erp.example.com/key", secret: "s", createdBy: "admin" };
    await prisma.webhook.create({ data: { ...hook, createdAt: clock.now() } });
    const failure = { createdAt: clock.now(), failedAt: clock.now(), error: "Answered 500", payload: "{}" };
    await prisma.delivery.create({ data: { id: "call", tenant: "", lane: "hook", webhookId: "hook", ...failure } });
    const deadLetters = await listed("failed");
    expect(deadLetters).toMatchObject([
      { kind: "start-timer", process: "nightly", request: null },
      { kind: "webhook", detail: hook.url },
    ]);
    expect((await listed("failed", undefined, as.audrey))[1]).toMatchObject({ detail: null, error: null });

    const ids = deadLetters.map((item) => item.id);
    expect(await fix("retry", ids, {}, adminOf(id))).toEqual(["done", "forbidden"]);
    expect(await fix("retry", ids.slice(1))).toEqual(["done"]);
    // The endpoint counts as failing until the call gets through.
    expect(await listed("failed")).toMatchObject([{ kind: "webhook", state: "retrying", failing: 1 }]);
    expect((await api.get("audrey", "/operations/log")).body.items).toMatchObject([
      { actor: "admin", kind: "webhook", process: null, reason: "To retry" },
      { actor: "di", kind: "start-timer", process: "nightly", reason: "To retry" },
    ]);
    expect([(await adminOf(id).listLog({})).items.length, (await as.western.listLog({})).items.length]).toEqual([1, 0]);
  });

  test("another process's admin, and another tenant's, see none of it and fix none of it", async () => {
    const id = await publish(posting("private"));
    const request = await start("private", { note: "ten" });
    await api.context.engine.runDueJobs();
    const [job] = await listed("failed", id, adminOf(id));
    const stranger = adminOf(await publish(posting("other")));
    const before = await everyRow(database);
    for (const who of [stranger, as.western]) {
      expect(await listed("work", undefined, who)).toEqual([]);
      expect((await who.listRequests({})).items).toEqual([]);
      await expect(who.processActivity(id)).rejects.toMatchObject({ code: "not-found" });
      expect(await fix("retry", [job.id], {}, who)).toEqual(["not-found"]);
      for (const action of ["suspend", "resume", "cancel"])
        expect(await fix(action, [request.id], {}, who)).toEqual(["not-found"]);
      expect(await fix("correct", [request.id], { variables: { note: "1" } }, who)).toEqual(["not-found"]);
    }
    expect(await everyRow(database)).toEqual(before);
  });

  test("each count on the diagram leads to its requests, of any version, and from a caller too", async () => {
    await publish(process("path", note, panel("old", ["ana"])));
    const early = await start("path");
    const id = await publish(process("path", note, panel("vote", ["ana", "ben"], inAnHour)));
    await publish(process("caller", note, element("callActivity", { id: "call", calledElement: "path" })));
    const late = await start("path");
    clock.move("PT1H");
    const calling = await start("caller");
    expect((await as.audrey.processActivity(id)).elements).toEqual([
      { elementId: "vote", name: "The vote", isCurrent: true, waiting: 2, overdue: 1, failed: 0 },
      { elementId: "old", name: "The old", isCurrent: false, waiting: 1, overdue: 0, failed: 0 },
    ]);
    const found = async (query) =>
      (await api.get("audrey", `/requests?process=path&${query}`)).body.items.map((row) => row.id);
    expect(await found("element=vote")).toEqual([calling.id, late.id]);
    expect(await found("element=vote&at=overdue")).toEqual([late.id]);
    expect(await found("element=old")).toEqual([early.id]);
  });

  test("a search goes by requester, holder and the company's days, and long lists have pages", async () => {
    const id = await publish(process("many", note, panel("vote", ["ana", "gone"])));
    clock.set("2031-03-01T15:59:59.999Z");
    const first = await start("many", { note: "100% cotton" }, "cy");
    await first.vote("ana");
    clock.set("2031-03-01T16:00:00Z");
    for (let count = 0; count < 30; count++) await start("many");
    const found = async (filters) =>
      (await as.audrey.listRequests({ process: id, ...filters })).items.map((row) => row.id);
    for (const filters of [{ requester: "cy" }, { until: "2031-03-01" }, { search: "0% c" }])
      expect(await found(filters)).toEqual([first.id]);
    for (const filters of [{ holder: "ana" }, { from: "2031-03-02" }]) {
      const { items, next } = await as.audrey.listRequests({ process: id, ...filters });
      expect([items.length, next]).toEqual([30, null]);
    }
    expect(await found({ from: "2031-03-02", zone: "UTC" })).toEqual([]);

    const page = await as.admin.listItems({ view: "stuck", process: id });
    const rest = await as.admin.listItems({ view: "stuck", process: id, after: page.next });
    expect(new Set([...page.items, ...rest.items].map((item) => item.id)).size).toBe(31);
    expect([page.items[0].request.id, rest.items.length, rest.next]).toEqual([first.id, 1, null]);

    // Too many may need an owner to be sorted, as after an upgrade.
    await database.sql`insert into shortlist (list, at, id) select 'doubtful', now(), number from generate_series(1, 600) number`;
    expect(await as.admin.listItems({ view: "stuck", process: id })).toEqual(page);
    expect((await as.admin.listItems({ view: "stuck" })).items.at(-1).kind).toBe("needs-owner");
  });
});
