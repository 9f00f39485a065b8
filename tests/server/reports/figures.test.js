import { expect, test } from "vitest";
import { problemOf } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { policy } from "../../support/models.js";
import { note, panel, process } from "../monitoring/models.js";
import { useCompany } from "../monitoring/support.js";

const hour = 3600;

onEachDatabase((database) => {
  const { api, as, clock, adminOf, publish, start } = useCompany(database, { timeZone: "America/New_York" });

  test("a quarter's figures follow its zone's days, across a change of the clocks", async () => {
    const id = await publish(
      process("claim", note, panel("vote", ["ana", "ben"], { deadline: { due: { hours: 24 } } })),
    );
    const story = async (at, ...votes) => {
      clock.set(at);
      const request = await start("claim");
      for (const [person, action, after] of votes) {
        clock.move(after);
        await request.vote(person, action);
      }
    };
    await story("2030-01-01T04:59:59.999Z", ["ana", "reject", "PT1H"]);
    await story("2030-01-01T05:00:00Z", ["ana", "approve", "PT1H"], ["ben", "approve", "PT2H"]);
    // The clocks went forward on the 10th, so Monday the 11th begins at 04:00 in UTC.
    await story("2030-03-11T03:59:00Z", ["ana", "approve", "PT1H"], ["ben", "approve", "PT10H"]);
    await story("2030-03-11T04:00:00Z", ["ana", "approve", "PT1H"]);
    await story("2030-04-01T04:00:00Z");

    const { body } = await api.get("audrey", "/reports/summary?process=claim&period=2030-Q1");
    expect(body.period).toEqual({ from: "2030-01-01", until: "2030-03-31", zone: "America/New_York" });
    expect([body.volume.unit, body.volume.buckets.length]).toEqual(["week", 13]);
    expect(body.volume.buckets.filter(({ started, ended }) => started + ended)).toEqual([
      { day: "2030-01-01", started: 1, ended: 2 },
      { day: "2030-03-04", started: 1, ended: 0 },
      { day: "2030-03-11", started: 1, ended: 1 },
    ]);
    expect(body.outcomes).toEqual([
      { status: "approved", count: 2, medianSeconds: 7 * hour },
      { status: "running", count: 1, medianSeconds: null },
    ]);
    expect(body.steps).toMatchObject([{ name: "The vote", visits: 3, medianSeconds: 3 * hour }]);
    expect(body.steps[0].p90Seconds).toBeCloseTo(9.4 * hour);
    expect(body.backlog).toEqual([
      { person: "ben", open: 2, overdue: 1, oldest: "2030-03-11T04:00:00.000Z" },
      { person: "ana", open: 1, overdue: 0, oldest: "2030-04-01T04:00:00.000Z" },
    ]);

    const inUtc = await adminOf(id).readReport({ period: "2030-01", zone: "UTC" });
    expect(inUtc.volume.buckets[0]).toEqual({ day: "2030-01-01", started: 2, ended: 2 });
    for (const stranger of [as.western, adminOf("another")])
      expect(await stranger.readReport({ period: "2030" })).toMatchObject({ outcomes: [], steps: [], backlog: [] });
  });

  test.for([
    "period=2030-Q5",
    "period=0d",
    "zone=Mars/Base",
    "from=2030-02-30",
    "from=2030-02-02&until=2030-02-01",
    "after=1_x",
  ])("%s is refused", async (query) =>
    expect(await problemOf(api.get("audrey", `/reports/exceptions?${query}`))).toBe("400 invalid-input"),
  );

  test("every kind of exception is listed, and nothing that is the usual course", async () => {
    const deadline = { due: { hours: 1 }, whenDue: { kind: "approve" } };
    const steps = [
      panel("first", ["ana", "ben", "cy"]),
      panel("second", ["ana"], { deadline }),
      panel("third", ["ben", "cy"]),
    ];
    const id = await publish(process("odd", note, ...steps));
    clock.set("2031-06-01T12:00:00Z");
    const request = await start("odd", { note: "a" });
    const onTask = async (by, holder, action) =>
      as[by].performTaskAction({ taskId: await request.taskOf(holder), ...action });
    await request.vote("ana", "approve", { comment: '"override":true,"automatic":"deadline"' });
    await onTask("ben", "ben", { action: "transfer", to: "di" });
    await onTask("admin", "di", { action: "transfer", to: "ben", comment: "Back" });
    await onTask("admin", "cy", { action: "remove", comment: "Away" });
    await as.admin.decideTask({
      taskId: await request.taskOf("ben"),
      action: "approve",
      override: true,
      comment: "Away",
    });
    clock.move("PT1H");
    await api.context.engine.runDueJobs();
    await onTask("admin", "cy", { action: "return", to: "second", comment: "Away" });
    await as.admin.intervene({ action: "correct", ids: [request.id], variables: { note: "b" }, reason: "Typo" });
    await api.context.engine.integration.setVariables(
      { requestId: request.id },
      new Map([["note", { type: "String", value: "c" }]]),
    );
    await as.admin.intervene({ action: "cancel", ids: [request.id], reason: "Twice" });
    const other = await start("odd");
    await as.ana.performTaskAction({ taskId: await other.taskOf("ana"), action: "return", to: "requester" });
    await as.rita.performRequestAction({ requestId: other.id, action: "withdraw" });

    const { items } = (await api.get("audrey", "/reports/exceptions?process=odd")).body;
    expect(items.toReversed()).toMatchObject([
      { kind: "reassigned", actor: "admin", holder: "di", to: "ben", comment: "Back" },
      { kind: "removed", actor: "admin", holder: "cy", step: "The first", comment: "Away" },
      { kind: "override", actor: "admin", holder: "ben", decision: "approved" },
      { kind: "automatic", actor: null, holder: "ana", decision: "approved", rule: "deadline" },
      { kind: "override", actor: "admin", holder: "cy", decision: "returned" },
      { kind: "corrected", actor: "admin", fields: ["note"], comment: "Typo" },
      { kind: "changed-after-approval", step: "The first", fields: ["note"] },
      { kind: "corrected", actor: null, comment: null },
      { kind: "cancelled", actor: "admin", comment: "Twice" },
    ]);
    expect((await adminOf(id).listExceptions({ kind: "override" })).items).toHaveLength(2);
    expect((await adminOf("another").listExceptions({})).items).toEqual([]);
    expect((await as.audrey.listExceptions({ period: "2031-05" })).items).toEqual([]);
  });

  test("exceptions of one moment are paged with none lost or repeated", async () => {
    const people = Array.from({ length: 32 }, (_, index) => `member${index}`);
    const deadline = { due: { hours: 1 }, whenDue: { kind: "reject" } };
    const id = await publish(
      process("crowd", note, panel("vote", people, { rule: policy("count", { count: 1 }), deadline })),
    );
    await start("crowd");
    clock.move("PT1H");
    await api.context.engine.runDueJobs();
    const first = await as.audrey.listExceptions({ process: id });
    const second = await as.audrey.listExceptions({ process: id, after: first.next });
    expect([...first.items, ...second.items].map(({ holder }) => holder.id)).toEqual(people.toReversed());
  });
});
