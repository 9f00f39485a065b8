import { createHash } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { basic, password, problemOf, useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { approvers, committee, extensions, policy, straight, userTask } from "../../support/models.js";

onDatabase((database) => {
  const clock = movableClock();
  const api = useApi(database, { ana: { groups: ["audit"] }, clerk: {} }, { clock });
  let pages;
  let admin;
  let erp;
  beforeAll(async () => {
    pages = servicesOver(api.context);
    admin = await api.viewer("admin");
    erp = await api.serviceAccount("erp", { name: "Ledger" });
    await api.publish(committee("budget", policy("all-pass")));
  });
  const tokensOf = async (id) =>
    (await pages.listServiceAccounts(admin, {})).items.find((account) => account.id === id).tokens;

  test("only a token's hash is stored, and no list holds either", async () => {
    const hash = createHash("sha256").update(erp.secret).digest("hex");
    expect(erp.secret).toMatch(/^cs_token_[0-9a-f]{64}$/);
    const stored = JSON.stringify(await everyRow(database));
    expect([stored.includes(hash), stored.includes(erp.secret.slice(9))]).toEqual([true, false]);
    expect(Object.keys((await tokensOf("erp"))[0]).sort()).toEqual(["createdAt", "id", "lastUsedAt", "name", "scope"]);
  });

  test("a deleted account is out at once, its task needs an owner, and history keeps its name and its id", async () => {
    const { headers } = await api.serviceAccount("old", { name: "Old ledger" });
    const process = await api.publish(straight("posting", userTask("post", "old")));
    const { id } = (await api.post(null, "/requests", { process }, headers)).body;
    await pages.deleteServiceAccount(admin, "old");
    expect(await problemOf(api.get(null, "/inbox", headers))).toBe("401 unauthenticated");
    expect((await pages.listServiceAccounts(admin, {})).items.map((account) => account.id)).toEqual(["erp"]);
    expect((await pages.listRequests(admin, { status: "needs-owner" })).items).toMatchObject([
      { id, requester: { name: "Old ledger" } },
    ]);
    const { items } = (await api.get("admin", "/audit-log?subject=old")).body;
    expect(
      items
        .slice(0, 2)
        .map(({ action }) => action)
        .sort(),
    ).toEqual(["service-account.deleted", "service-account.token-revoked"]);
    for (const [name, input, code] of [
      ["deleteServiceAccount", "old", "not-found"],
      ["deleteServiceAccount", "ana", "not-found"],
      ["reactivatePerson", "old", "not-found"],
      ["updateServiceAccount", { id: "old", name: "Another" }, "not-found"],
      ["createToken", { accountId: "old", name: "new", scope: "full" }, "not-found"],
      ["createServiceAccount", { id: "old", name: "Another" }, "already-exists"],
      ["createPerson", { id: "old", name: "Another" }, "already-exists"],
    ])
      await expect(pages[name](admin, input), name).rejects.toMatchObject({ code });
    await api.context.engine.cancel({ requestId: id });
  });

  test("a revoked token is refused by its next call, and the account's other one is not", async () => {
    const { id, secret } = await pages.createToken(admin, { accountId: "erp", name: "old", scope: "full" });
    const ways = [{ authorization: `Bearer ${secret}` }, { authorization: basic("erp", secret) }];
    for (const headers of ways) expect((await api.get(null, "/inbox", headers)).status).toBe(200);
    await pages.revokeToken(admin, id);
    for (const headers of ways) expect(await problemOf(api.get(null, "/inbox", headers))).toBe("401 unauthenticated");
    expect((await api.get(null, "/inbox", erp.headers)).status).toBe(200);
    expect((await tokensOf("erp")).map(({ name }) => name)).toEqual(["tests"]);
  });

  test("its last use is written once a minute", async () => {
    const { headers } = await api.serviceAccount("poller");
    const lastUseAfter = async (wait) => {
      clock.move(wait);
      await api.get(null, "/inbox", headers);
      return (await tokensOf("poller"))[0].lastUsedAt;
    };
    expect((await tokensOf("poller"))[0].lastUsedAt).toBeNull();
    const first = await lastUseAfter("PT1S");
    expect(first).toEqual(clock.now());
    expect(await lastUseAfter("PT59S")).toEqual(first);
    expect(await lastUseAfter("PT1S")).toEqual(clock.now());
  });

  test("a person's password may look like a token", async () => {
    await api.post("admin", "/users", { id: "odd", name: "Odd", password: "cs_token_of_my_own" });
    expect((await api.get(null, "/inbox", { authorization: basic("odd", "cs_token_of_my_own") })).status).toBe(200);
  });

  test("a service account is no person, and a person no service account", async () => {
    expect(await pages.signIn.signInWithPassword("erp", erp.secret)).toBeNull();
    expect(await pages.searchDirectory(admin, { kinds: ["person"], search: "erp" })).toEqual([]);
    expect((await pages.listPeople(admin, { search: "erp" })).items).toEqual([]);
    const promoted = { id: "erp", name: "Ledger", password, roles: ["admin"] };
    await expect(pages.updatePerson(admin, promoted)).rejects.toThrow('There is no person "erp"');
    await expect(pages.createPerson(admin, promoted)).rejects.toThrow('The id "erp" is taken');
    await expect(pages.createPerson(admin, { id: "x", name: "X", managerId: "erp" })).rejects.toThrow("no person");
    await expect(pages.createServiceAccount(admin, { id: "ana", name: "Ana" })).rejects.toThrow("is taken");
    await expect(pages.updateServiceAccount(admin, { id: "ana", name: "Ana" })).rejects.toThrow("no service account");
    await expect(pages.createToken(admin, { accountId: "admin", name: "x", scope: "full" })).rejects.toThrow(
      "no service account",
    );
  });

  test("it publishes, starts, reads and does plain tasks, under its own name", async () => {
    const as = (method, path, body) => api.call(null, method, path, body, erp.headers);
    expect((await as("POST", "/processes", straight("filing", userTask("file", "clerk")))).status).toBe(201);
    const { body: request } = await as("POST", "/requests", { process: "filing" });
    expect((await as("POST", `/tasks/${request.tasks[0].id}/complete`)).body.requestStatus).toBe("completed");
    const { requester, timeline } = await pages.requestDetail(admin, request.id);
    expect([requester.name, timeline[1].actor.name]).toEqual(["Ledger", "Ledger"]);

    const other = await api.start("budget", { users: ["ana"] });
    expect((await as("GET", other.path)).status).toBe(200);
    expect(await problemOf(as("POST", `${other.task("ana")}/transfer`, { to: "clerk" }))).toBe("403 not-your-task");
    expect(await problemOf(as("POST", "/users", { id: "eve", name: "Eve" }))).toBe("403 forbidden");
  });

  test("it decides an approval only while it has the override right", async () => {
    const { headers } = await api.serviceAccount("relay");
    const request = await api.start("budget", { users: ["ana", "clerk"] });
    const approve = (person) => api.post(null, `${request.task(person)}/approve`, { comment: "Relayed" }, headers);
    const grant = (mayOverride) => pages.updateServiceAccount(admin, { id: "relay", name: "Relay", mayOverride });
    expect(await problemOf(approve("ana"))).toBe("403 not-your-task");
    await grant(true);
    expect((await approve("ana")).status).toBe(200);
    const { timeline } = await pages.requestDetail(admin, request.id);
    expect(timeline.at(-1)).toMatchObject({ actor: { name: "Relay" }, for: { id: "ana" }, override: true });
    await grant(false);
    expect(await problemOf(approve("clerk"))).toBe("403 not-your-task");
  });

  test("a seat that names it needs an owner, and it can neither vote there nor be given one", async () => {
    const request = await api.start("budget", { users: ["ana", "erp"] });
    const { openTasks } = await pages.requestDetail(admin, request.id);
    expect(openTasks.map(({ needsOwner }) => needsOwner)).toEqual([false, true]);
    expect(await problemOf(api.post(null, `${request.task("erp")}/approve`, {}, erp.headers))).toBe("403 forbidden");
    expect(await problemOf(api.post("admin", `${request.task("ana")}/transfer`, { to: "erp" }))).toBe(
      "400 unknown-person",
    );
  });

  test("a group gives it no seat", async () => {
    await api.context.prisma.membership.create({ data: { tenant: "", groupId: "audit", personId: "erp" } });
    const vote = userTask("vote", undefined, {}, extensions(approvers("group:audit"), policy("all-pass")));
    const { tasks } = await api.start(await api.publish(straight("audit", vote)));
    expect(tasks.map(({ assignee }) => assignee)).toEqual(["ana"]);
  });

  test("a tenant's account reaches nothing outside it", async () => {
    const { headers } = await api.serviceAccount("eastern", { tenant: "east", mayOverride: true });
    const request = await api.start("budget", { users: ["ana"] });
    expect(await problemOf(api.get(null, request.path, headers))).toBe("404 not-found");
    expect(await problemOf(api.post(null, `${request.task("ana")}/approve`, {}, headers))).toBe("404 not-found");
    expect(await problemOf(api.post(null, "/requests", { process: "budget" }, headers))).toBe("404 not-found");
    expect(await problemOf(api.post(null, "/requests", { process: "budget", tenant: "west" }, headers))).toBe(
      "403 forbidden",
    );
  });

  test("the OpenAPI document offers Bearer beside Basic", async () => {
    const { components, paths } = (await api.get(null, "/openapi.json")).body;
    expect(components.securitySchemes.bearer).toEqual({ type: "http", scheme: "bearer" });
    expect(paths["/inbox"].get.security).toEqual([{ basic: [] }, { bearer: [] }]);
  });
});
