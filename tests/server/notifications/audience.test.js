import { expect, onTestFinished, test } from "vitest";
import { problemOf } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { usePost } from "./support.js";

const offer = (key, groups) => m.straight(key, m.userTask("pay", undefined, { "flowable:candidateGroups": groups }));
const open = { everyoneMayStart: true };

onDatabase((database) => {
  const api = usePost(database, {
    ...{ rita: { groups: ["payments"] }, ana: {}, ben: {}, cy: {}, clerk: { groups: ["payments"] } },
    ...{ di: { groups: ["payments"] }, gone: { groups: ["payments"] } },
    ...{ eve: { tenant: "east", groups: ["payments"] }, eastern: { tenant: "east", roles: ["admin"] } },
  });
  const list = async (person, query = "") => (await api.get(person, `/notifications${query}`)).body;

  test("a committee's request tells each person once, when it is their turn to know", async () => {
    await api.publish(m.committee("budget", m.policy("count", { count: 2 })), open);
    const request = await api.start("budget", { users: ["ana", "ben", "cy"] }, "rita");
    expect(await api.told()).toEqual(["ana assigned", "ben assigned", "cy assigned"]);

    await api.post("ana", `${request.task("ana")}/approve`);
    expect(await api.context.prisma.delivery.count()).toBe(0);
    await api.post("admin", `${request.task("ben")}/transfer`, { to: "di", comment: "Ben is away" });
    expect(await api.told()).toEqual(["di transferred"]);
    expect((await list("di")).items).toMatchObject([{ requestId: request.id, actor: "admin", comment: "Ben is away" }]);

    expect((await list("cy")).unread).toBe(1);
    await api.post("di", `${request.task("ben")}/approve`);
    expect(await api.told()).toEqual(["clerk assigned", "rita every-approval"]);
    expect(await list("cy")).toMatchObject({ unread: 0, items: [{ kind: "assigned", unread: false, lapse: "over" }] });

    await api.post("clerk", `/tasks/${(await list("clerk")).items[0].taskId}/complete`);
    expect(await api.told()).toEqual(["rita ended"]);
    expect(await list("rita")).toMatchObject({ unread: 1 });
    const [ended, every] = (await list("rita")).items.sort((a, b) => a.kind.localeCompare(b.kind));
    expect([ended.status, every.lapse, every.unread]).toEqual(["approved", "over", false]);
  });

  test("news that has gathered is told together, and news that cannot be told holds up none of it", async () => {
    const { prisma } = api.context;
    await api.publish(m.committee("budget", m.policy("all-pass")), open);
    const startFor = (person, by) => api.start("budget", { users: [person] }, by);
    const requests = [await startFor("ana", "rita"), await startFor("ana", "ben"), await startFor("ben", "ben")];
    expect(await api.told()).toEqual(["ana assigned", "ana assigned"]);
    const stored = await prisma.notification.findMany({ orderBy: { id: "asc" } });
    expect(stored.map(({ rootId, actor }) => [rootId, actor])).toEqual([
      [requests[0].id, "rita"],
      [requests[1].id, "ben"],
    ]);

    const [, broken] = [await startFor("ben", "rita"), await startFor("cy", "rita"), await startFor("di", "rita")];
    await prisma.delivery.updateMany({ where: { rootId: broken.id }, data: { payload: "damaged" } });
    expect(await api.told()).toEqual(["ben assigned", "di assigned"]);
    expect(await prisma.delivery.findMany()).toMatchObject([{ rootId: broken.id, attempts: 1 }]);
  });

  test("an offer reaches the group's active members in its tenant, but not whoever caused it", async () => {
    await api.update("gone", { active: false });
    await api.publish(offer("payment", "payments"), open);
    const request = await api.start("payment", {}, "rita");
    expect(await api.told()).toEqual(["clerk offered", "di offered"]);
    await api.post("di", `${request.task(null)}/claim`);
    expect(await api.told()).toEqual([]);
    await api.post("di", `${request.task(null)}/release`);
    expect(await api.told()).toEqual(["clerk offered", "rita offered"]);
  });

  test("tasks that nobody can act on go to the admins who reach the request, once for the step", async () => {
    await api.update("gone", { active: false });
    const model = m.committee("orphans", m.policy("all-pass"));
    await api.publish(model, open);
    await api.start("orphans", { users: ["gone", "eve", "ana"] });
    expect(await api.told()).toEqual(["admin needs-owner", "ana assigned"]);
    await api.upload(offer("unstaffed", "nobody"), "eastern");
    await api.start("unstaffed", {}, "eastern");
    expect(await api.told()).toEqual(["admin needs-owner", "eastern needs-owner"]);
  });

  test("a task that closes in the command that opened it is not announced", async () => {
    const stop = m.element("endEvent", { id: "stop" }, m.element("terminateEventDefinition"));
    const parts = [m.start(), m.parallel("fork"), m.userTask("look", "ana"), m.element("task", { id: "on" }), stop];
    await api.publish(m.bpmn("brief", parts, m.chain("start", "fork", "look"), m.chain("fork", "on", "stop")));
    expect((await api.start("brief", {})).tasks).toMatchObject([{ assignee: "ana", state: "not-needed" }]);
    expect(await api.told()).toEqual([]);
  });

  test("each action tells those whom it concerns", async () => {
    await api.publish(m.committee("actions", m.policy("all-pass")), open);
    const request = await api.start("actions", { users: ["ana", "ben"] }, "rita");
    await api.told();
    const after = async (person, path, body) => {
      expect(await api.post(person, path, body)).toMatchObject({ status: 200 });
      return api.told();
    };
    const task = request.task("ana");
    expect(await after("ana", `${task}/delegate`, { to: "cy" })).toEqual(["cy delegated"]);
    expect(await after("cy", `${task}/resolve`)).toEqual(["ana resolved"]);
    expect(await after("ana", `${task}/add-signers`, { users: ["di"], position: "before" })).toEqual(["di assigned"]);
    expect(await after("di", `/tasks/${(await list("di")).items[0].taskId}/approve`)).toEqual(["ana assigned"]);
    expect(await after("ana", `${request.path}/copy`, { users: ["clerk"] })).toEqual(["clerk copied"]);
    const comment = (...mentions) => after("ana", `${request.path}/comment`, { comment: "Why?", mentions });
    expect(await comment("cy", "ana")).toEqual(["cy mentioned", "rita commented"]);
    expect(await comment("rita")).toEqual(["cy commented", "rita mentioned"]);
    expect(await after("rita", `${request.path}/remind`)).toEqual(["ana reminded", "ben reminded"]);
    expect(await after("ana", `${task}/return`, { to: "requester", comment: "Add a quote" })).toEqual([
      "rita returned",
    ]);
    expect(await after("rita", `${request.path}/withdraw`)).toEqual(["ana ended", "di ended"]);
  });

  test("a task, its reminder and its deadline also reach a current stand-in who may use the seat", async () => {
    const now = api.clock.now().getTime();
    const standing = (personId, standInId, days) => ({
      ...{ id: standInId, personId, standInId, createdBy: personId },
      ...{ startsAt: new Date(now + days * 86_400_000), endsAt: new Date(now + (days + 1) * 86_400_000) },
    });
    const data = [
      standing("ana", "cy", 0),
      standing("ana", "ben", 0),
      standing("ana", "di", 1),
      standing("ana", "clerk", -1),
    ];
    await api.context.prisma.standIn.createMany({ data });
    onTestFinished(() => api.context.prisma.standIn.deleteMany());
    const deadline = m.stepSettings({ deadline: { due: { hours: 8 }, reminders: [2] } });
    await api.publish(m.committee("timed", [m.policy("all-pass"), deadline]), open);
    const request = await api.start("timed", { users: ["ana", "ben"] }, "rita");
    const everyone = (kind) => [`ana ${kind}`, `ben ${kind}`, `cy ${kind} for ana`];
    expect(await api.told()).toEqual(everyone("assigned"));
    await api.post("rita", `${request.path}/remind`);
    expect(await api.told()).toEqual(everyone("reminded"));
    for (const [duration, kind] of Object.entries({ PT6H: "deadline-near", PT2H: "deadline-passed" })) {
      api.clock.move(duration);
      await api.context.engine.runDueJobs();
      expect(await api.told()).toEqual(everyone(kind));
    }
  });

  test("a command that fails as it commits tells nobody", async () => {
    await api.publish(m.straight("relay", m.userTask("first", "ana"), m.userTask("second", "ben")));
    const failing = { alongside: (connection) => [connection.unsafe("select 1 / 0")] };
    const { engine } = api.context;
    await expect(engine.start({ process: "relay", ...failing })).rejects.toThrow("division by zero");
    expect(await api.told()).toEqual([]);

    const { tasks } = await engine.start({ process: "relay" });
    expect(await api.told()).toEqual(["ana assigned"]);
    const completing = { taskId: tasks[0].id, action: "complete", actor: { id: "ana" } };
    await expect(engine.decide({ ...completing, ...failing })).rejects.toThrow("division by zero");
    expect(await api.told()).toEqual([]);
    await engine.decide(completing);
    expect(await api.told()).toEqual(["ben assigned"]);
  });

  test("a person pages through their own notifications and marks them, and nobody else can", async () => {
    await api.publish(m.straight("note", m.userTask("read", "ana")));
    const started = [];
    while (started.length < 32) {
      started.unshift((await api.start("note", {})).id);
      api.clock.move("PT1S");
    }
    await Promise.all([api.deliver(), api.deliver()]);
    const first = await list("ana");
    const second = await list("ana", `?after=${first.next}`);
    expect([...first.items, ...second.items].map(({ requestId }) => requestId)).toEqual(started);
    expect([first.unread, second.next, (await list("admin")).items]).toEqual([32, null, []]);

    const mark = (person, body) => api.call(person, "PUT", "/notifications/read", body);
    const [newest, next, third] = first.items.map(({ id }) => id);
    const before = await everyRow(database);
    await mark("admin", { ids: [newest] });
    await mark("admin", { upTo: newest });
    expect(await problemOf(mark("ana", {}))).toBe("400 invalid-input");
    expect(await everyRow(database)).toEqual(before);

    await mark("ana", { upTo: third });
    await mark("ana", { ids: [newest] });
    expect(await list("ana", "?unread=true")).toMatchObject({ unread: 1, items: [{ id: next }] });

    const stored = await api.context.prisma.notification.findUnique({ where: { id: next } });
    const data = Array.from({ length: 120 }, (_, index) => ({ ...stored, id: `copy${index}` }));
    await api.context.prisma.notification.createMany({ data });
    expect((await list("ana")).unread).toBe(100);
  });
});
