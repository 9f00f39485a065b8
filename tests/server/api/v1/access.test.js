import { expect, test } from "vitest";
import { problemOf, useApi } from "../../../support/api.js";
import { everyRow, onDatabase } from "../../../support/databases.js";
import { committee, extensions, policy, straight, userTask } from "../../../support/models.js";

const users = ["ana", "ben"];
const unanimous = (key) => committee(key, policy("all-pass"));
const offered = straight(
  "contract",
  userTask("vote", undefined, { "flowable:candidateGroups": "legal" }, extensions(policy("all-pass"))),
);

onDatabase((database) => {
  const api = useApi(database, {
    ...{ ana: {}, ben: {}, rita: {}, eve: {}, lee: { groups: ["legal"] }, lou: { groups: ["legal"] } },
    aud: { roles: ["auditor"] },
    eastAdmin: { roles: ["admin"], tenant: "east" },
    eastAuditor: { roles: ["auditor"], tenant: "east" },
    eastLawyer: { groups: ["legal"], tenant: "east" },
  });
  const ritas = async (model, variables) =>
    api.start(await api.publish(model, { everyoneMayStart: true }), variables, "rita");

  test.each(["ana", "aud"])("%s can neither add people nor publish", async (person) => {
    expect(await problemOf(api.post(person, "/users", { id: "x", name: "X", roles: ["admin"] }))).toBe("403 forbidden");
    expect(await problemOf(api.upload(offered, person))).toBe("403 forbidden");
  });

  test("only admins start an upload, until it is opened to named people and groups", async () => {
    const statuses = async (process) => {
      const calls = ["admin", "rita", "lee", "aud"].map((by) =>
        api.post(by, "/requests", { process, variables: { users } }),
      );
      return (await Promise.all(calls)).map(({ status }) => status);
    };
    expect(await statuses(await api.publish(unanimous("closed")))).toEqual([201, 403, 403, 403]);
    const access = { starterPeople: ["rita"], starterGroups: ["legal"] };
    expect(await statuses(await api.publish(unanimous("opened"), access))).toEqual([201, 201, 201, 403]);
  });

  test("a request is there for those with a part in it, and for anyone else is like one that never was", async () => {
    const request = await ritas(unanimous("budget"), { users });
    for (const person of ["rita", "ana", "admin", "aud"])
      expect((await api.get(person, request.path)).status).toBe(200);
    const before = await everyRow(database);
    for (const person of ["eve", "eastAdmin", "eastAuditor"]) {
      expect(await problemOf(api.get(person, request.path))).toBe("404 not-found");
      expect((await api.get(person, request.path)).body).toEqual((await api.get(person, "/requests/never")).body);
      for (const action of ["approve", "reject", "complete", "claim", "release", "transfer"]) {
        const call = (task) => api.post(person, `${task}/${action}`, action === "transfer" ? { to: person } : {});
        expect(await problemOf(call(request.task("ana")))).toBe("404 not-found");
        expect((await call(request.task("ana"))).body).toEqual((await call("/tasks/never")).body);
      }
    }
    expect(await everyRow(database)).toEqual(before);
  });

  test.each(["ben", "rita", "aud"])("%s sees the request, but may not vote on or move Ana's task", async (person) => {
    const task = (await ritas(unanimous("budget"), { users })).task("ana");
    const before = await everyRow(database);
    expect(await problemOf(api.post(person, `${task}/approve`))).toBe("403 not-your-task");
    expect(await problemOf(api.post(person, `${task}/transfer`, { to: "eve" }))).toBe("403 not-your-task");
    expect(await everyRow(database)).toEqual(before);
  });

  test("a voter sets only what the step declares", async () => {
    const task = (await ritas(unanimous("budget"), { users })).task("ana");
    for (const variables of [{ nextSeqId: "accept" }, { users: ["ana"] }, { initiator: "eve" }]) {
      expect(await problemOf(api.post("ana", `${task}/approve`, { variables }))).toBe("400 invalid-form");
    }
  });

  test("an admin's vote for someone else is recorded as an override, unless the process forbids it", async () => {
    const request = await ritas(unanimous("relayed"), { users });
    await api.post("admin", `${request.task("ana")}/approve`, { comment: "Away" });
    expect(await api.context.engine.history(request.id)).toContainEqual(
      expect.objectContaining({ type: "task-decided", actor: "admin", for: "ana", override: true }),
    );
    await api.publish(unanimous("relayed"), { allowOverride: false });
    expect(await problemOf(api.post("admin", `${request.task("ben")}/approve`))).toBe("403 override-forbidden");
  });

  test("an admin moves a seat to someone who can use it, and its past holder still reads the request", async () => {
    const request = await ritas(unanimous("budget"), { users });
    const move = (to) => api.post("admin", `${request.task("ana")}/transfer`, { to, comment: "Away" });
    expect(await problemOf(move("nobody"))).toBe("400 unknown-person");
    expect(await problemOf(move("eastLawyer"))).toBe("400 unknown-person");
    expect(await problemOf(move("ben"))).toBe("409 already-seated");
    expect(await problemOf(move("rita"))).toBe("409 transfer-to-requester");
    expect((await move("eve")).body).toMatchObject({ assignee: "eve", state: "open" });

    expect((await api.get("ana", request.path)).status).toBe(200);
    expect(await problemOf(api.post("ana", `${request.task("ana")}/approve`))).toBe("403 not-your-task");
    expect((await api.post("eve", `${request.task("ana")}/approve`)).status).toBe(200);
  });

  test("a group's task goes to the one who claims it, and never to another tenant's group of that name", async () => {
    const request = await ritas(offered);
    const task = request.task(null);
    const offeredTo = async (person) => (await api.get(person, "/inbox")).body.items.map(({ requestId }) => requestId);
    expect([await offeredTo("lou"), await offeredTo("eastLawyer")]).toEqual([[request.id], []]);
    expect(await problemOf(api.post("eastLawyer", `${task}/claim`))).toBe("404 not-found");

    await api.post("lee", `${task}/claim`);
    expect(await offeredTo("lou")).toEqual([]);
    expect(await problemOf(api.post("lou", `${task}/approve`))).toBe("409 task-claimed");
    await api.post("lee", `${task}/release`);
    expect((await api.post("lou", `${task}/approve`)).body).toMatchObject({
      assignee: "lou",
      requestStatus: "approved",
    });
  });

  test("a tenant's admin works inside it, and an admin with none sees all", async () => {
    await api.upload(unanimous("eastern"), "eastAdmin");
    const request = await api.start("eastern", { users }, "eastAdmin");
    const readers = ["eastAuditor", "admin", "aud", "ana"].map((person) => api.get(person, request.path));
    expect((await Promise.all(readers)).map(({ status }) => status)).toEqual([200, 200, 404, 404]);
    expect(await problemOf(api.post("ana", `${request.task("ana")}/approve`))).toBe("404 not-found");

    expect(await problemOf(api.upload(offered, "eastAdmin", "?tenant=west"))).toBe("403 forbidden");
    expect(await problemOf(api.post("eastAdmin", "/users", { id: "w", name: "W", tenant: "west" }))).toBe(
      "403 forbidden",
    );
    const untenanted = await api.post("eastAdmin", "/users", { id: "e", name: "E", roles: ["admin"], tenant: "" });
    expect(untenanted.body.tenant).toBe("east");
  });

  test("an admin with no tenant is no member of a tenant's group that shares a name with their own", async () => {
    await api.post("admin", "/users", {
      id: "top",
      name: "Top",
      password: "correct horse",
      roles: ["admin"],
      groups: ["legal"],
    });
    await api.upload(offered, "eastAdmin");
    await api.context.prisma.process.updateMany({ where: { tenant: "east" }, data: { allowOverride: false } });
    const task = (await api.start("contract", {}, "eastAdmin")).task(null);
    expect(await problemOf(api.post("top", `${task}/claim`))).toBe("403 not-your-task");
    expect(await problemOf(api.post("top", `${task}/approve`))).toBe("403 override-forbidden");
  });

  test("another site's page cannot use a browser's remembered password", async () => {
    expect(await problemOf(api.get("ana", "/inbox", { "sec-fetch-site": "cross-site" }))).toBe("403 forbidden");
  });
});
