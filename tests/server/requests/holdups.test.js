import { beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { anonymousIntegration } from "../../../server/platform/access.ts";
import { useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, end, extensions, field, start, straight, userTask } from "../../support/models.js";
import { booking, coolingOff, paidOutside, scheduled, timeLimited } from "../api/v1/waiting-models.js";

onDatabase((database) => {
  const clock = movableClock();
  const api = useApi(database, { ana: {}, audrey: { roles: ["auditor"] } }, { clock });
  let pages;
  let admin;
  let ana;
  beforeAll(async () => {
    pages = servicesOver(api.context);
    [admin, ana] = await Promise.all(["admin", "ana"].map(api.viewer));
  });
  const begin = async (file) => (await api.start(await api.publish(file, { everyoneMayStart: true }), {}, "ana")).id;
  const listed = async (filter) => (await pages.listRequests(admin, filter)).items.map(({ id }) => id);
  const story = async (id) => (await pages.requestDetail(ana, id)).timeline.map(({ kind }) => kind);
  const processId = async (key) => (await api.context.prisma.process.findFirstOrThrow({ where: { key } })).id;
  const inHours = (hours) => new Date(clock.now().getTime() + hours * 3_600_000);
  const after = (duration) => {
    clock.move(duration);
    return api.context.engine.runDueJobs();
  };

  test("a suspended request offers no action on its tasks until it is resumed", async () => {
    const requestId = await begin(straight("leave", userTask("review", "ana")));
    const offered = async (viewer) => {
      const [{ may }] = (await pages.requestDetail(viewer, requestId)).openTasks;
      return Object.keys(may).filter((action) => may[action] === true || may[action].length > 0);
    };
    await pages.setRequestSuspended(admin, { requestId, suspended: true, comment: "Under audit" });
    expect([await offered(ana), await offered(admin)]).toEqual([[], []]);
    expect(await listed({ status: "suspended" })).toEqual([requestId]);
    expect((await pages.listInbox(ana, { tab: "todo" })).items[0].request.suspended).toBe(true);

    await pages.setRequestSuspended(admin, { requestId, suspended: false, comment: "Cleared" });
    expect([await offered(ana), await offered(admin)]).toEqual([
      ["decide", "transfer", "delegate", "subtask", "add", "returnTo"],
      ["override", "reassign", "add", "returnTo"],
    ]);
    expect(await listed({ status: "suspended" })).toEqual([]);
    expect((await pages.requestDetail(ana, requestId)).timeline.slice(1)).toMatchObject([
      { kind: "suspended", actor: { id: "admin" }, comment: "Under audit" },
      { kind: "resumed", comment: "Cleared" },
    ]);
  });

  test("a request says what it waits for, on its page and in lists", async () => {
    const id = await begin(coolingOff("cooling"));
    const waits = [{ kind: "timer", until: inHours(48), failed: false }];
    expect((await pages.requestDetail(ana, id)).waits).toMatchObject(waits);
    expect((await pages.listInbox(ana, { tab: "mine" })).items[0].request.waits).toMatchObject(waits);
  });

  test.each([
    [true, "time-limit", "timed-out"],
    [false, "side-timer", "overdue"],
  ])("a boundary timer goes by its step's name (interrupting: %s)", async (interrupting, ahead, past) => {
    const id = await begin(timeLimited("limited", interrupting));
    expect((await pages.requestDetail(ana, id)).waits).toMatchObject([
      { kind: ahead, step: "Review", until: inHours(1) },
    ]);
    await after("PT1H");
    expect((await pages.requestDetail(ana, id)).timeline[1]).toMatchObject({ kind: past, step: "Review" });
  });

  test("only an admin sees a failed job's error, and a retry carries the request on", async () => {
    const requestId = await begin(booking("booking"));
    expect((await pages.requestDetail(ana, requestId)).waits).toMatchObject([{ kind: "job", failed: false }]);
    await after("PT1S");
    const error = expect.stringContaining("ledger");
    expect((await pages.requestDetail(admin, requestId)).waits).toMatchObject([
      { step: "Book it", failed: true, error },
    ]);
    for (const viewer of [ana, await api.viewer("audrey")])
      expect((await pages.requestDetail(viewer, requestId)).waits).toMatchObject([{ failed: true, error: null }]);
    expect([await listed({ status: "failed" }), await pages.countFailed(admin)]).toEqual([[requestId], 1]);

    await api.context.engine.integration.setVariables(
      { requestId },
      new Map([["ledger", { type: "String", value: "main" }]]),
    );
    await pages.retryStep(admin, { requestId, elementId: "book", reason: "Named the ledger" });
    await pages.retryStep(admin, { requestId, elementId: "book", reason: "Named the ledger" });
    await after("PT1S");
    expect(await story(requestId)).toEqual(["started", "incident", "retried", "ended"]);
    expect(await listed({ status: "failed" })).toEqual([]);
  });

  test("a worker's last failure is an incident, and a retry offers the task again", async () => {
    const requestId = await begin(paidOutside("payout", "bank"));
    const {
      engine: { externalTasks },
    } = api.context;
    const workerId = "w";
    const fetch = () => externalTasks.fetchAndLock({ workerId, most: 1, topics: [{ topic: "bank", lockMs: 1000 }] });
    const [{ id }] = await fetch();
    await externalTasks.fail({ id, workerId, error: "Account closed", retries: 0, retryAfterMs: 0 });
    expect((await pages.requestDetail(admin, requestId)).waits).toMatchObject([
      { kind: "worker", step: "Pay out", failed: true, error: "Account closed" },
    ]);
    expect([await listed({ status: "failed" }), await fetch()]).toEqual([[requestId], []]);
    await pages.retryStep(admin, { requestId, elementId: "pay", reason: "Reopened" });
    expect(await fetch()).toMatchObject([{ id }]);
  });

  test("a suspended process leaves the catalogue, and takes along the requests of every version if asked", async () => {
    const file = straight("travel", userTask("review", "ana"));
    const requests = [await begin(file), await begin(file)];
    const id = await processId("travel");
    const set = (suspended, includeRequests) =>
      pages.setProcessSuspended(admin, { processId: id, suspended, includeRequests, comment: "Travel freeze" });
    const isOffered = async () => (await pages.catalogue(ana)).some((entry) => entry.id === id);
    await set(true, false);
    expect([await isOffered(), await listed({ status: "suspended" })]).toEqual([false, []]);
    expect((await api.post("ana", "/requests", { process: "travel" })).body.code).toBe("suspended");
    await set(true, true);
    expect((await listed({ status: "suspended" })).sort()).toEqual(requests.sort());
    await set(false, true);
    expect([await isOffered(), await listed({ status: "suspended" })]).toEqual([true, []]);
  });

  test("no intervention goes through without a reason, and the request's history keeps it", async () => {
    const requestId = await begin(straight("lease", userTask("review", "ana")));
    const id = await processId("lease");
    const all = { processId: id, suspended: true, includeRequests: true };
    for (const [name, input] of [
      ["setRequestSuspended", { requestId, suspended: true, comment: " " }],
      ["retryStep", { requestId, elementId: "review", reason: "" }],
      ["retryStart", { processId: id }],
      ["setProcessSuspended", all],
    ])
      await expect(pages[name](admin, input), name).rejects.toMatchObject({ code: "invalid-input" });
    await pages.setProcessSuspended(admin, { ...all, comment: "Under audit" });
    const { events } = await api.context.engine.view(requestId);
    expect(events.at(-1)).toMatchObject({ type: "request-suspended", actor: "admin", comment: "Under audit" });
    await pages.setProcessSuspended(admin, { ...all, suspended: false, comment: "Cleared" });
  });

  test("a process shows its next start by timer, and the request says that it was scheduled", async () => {
    const id = await processId(await api.publish(scheduled("closing", "R1/PT1H")));
    expect((await pages.processOverview(admin, { processId: id })).startTimers).toMatchObject([
      { dueAt: inHours(1), failed: false },
    ]);
    await after("PT1H");
    expect(await story((await listed({ process: id }))[0])).toEqual(["scheduled"]);
  });

  test("a start by timer that fails for good is shown, and can be retried", async () => {
    const id = await processId(await api.publish(scheduled("broken", "R1/PT1H", userTask("close", "${nobody}"))));
    const timers = async () => (await pages.processOverview(admin, { processId: id })).startTimers;
    for (const wait of ["PT1H", "PT10S", "PT10S"]) await after(wait);
    expect(await timers()).toMatchObject([{ failed: true, error: expect.stringContaining("nobody") }]);
    expect((await pages.listProcesses(admin, {})).items.filter(({ failed }) => failed)).toMatchObject([{ id }]);
    await pages.retryStart(admin, { processId: id, reason: "Once more" });
    expect(await timers()).toMatchObject([{ failed: false }]);
    expect(await after("PT1S")).toBe(1);
  });

  test("an anonymous call's request is marked as an integration's", async () => {
    const { id } = await pages.startRequest(anonymousIntegration, { process: "leave" });
    expect((await pages.requestDetail(admin, id)).requester).toMatchObject({ program: "anonymous", known: false });
  });

  test("a file is shown and found by its name, and a deleted value not at all", async () => {
    const review = userTask("review", "ana", {}, extensions(field("invoice")));
    const form = start(field("invoice"), field("seal"), field("note"));
    const key = await api.publish(bpmn("filing", form, review, end(), chain("start", "review", "end")));
    const { id: requestId } = await api.start(key, { note: "withdrawn words" });
    expect(await listed({ search: "withdrawn words" })).toEqual([requestId]);
    const binary = (type, info) => ({ type: "String", value: "JVBERi0xLjc=", declared: { type, info } });
    const values = { invoice: binary("File", { filename: "march.pdf" }), seal: binary("Bytes"), note: undefined };
    await api.context.engine.integration.setVariables({ requestId }, new Map(Object.entries(values)));

    const [row] = (await pages.listRequests(admin, { search: "march.pdf" })).items;
    const detail = await pages.requestDetail(ana, requestId);
    for (const fields of [row.summary, detail.fields])
      expect(fields.map(({ value }) => value)).toEqual([{ kind: "file", name: "march.pdf" }, { kind: "file" }]);
    expect(JSON.stringify([row, detail])).not.toContain("JVBER");
    expect([await listed({ search: "JVBER" }), await listed({ search: "withdrawn words" })]).toEqual([[], []]);
  });
});
