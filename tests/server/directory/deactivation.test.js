import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { basic, password, problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { approvers, committee, element, extensions, policy, straight, userTask } from "../../support/models.js";
import { useDirectory } from "./support.js";

const asking = (key, ...sources) =>
  straight(
    key,
    userTask(
      "vote",
      undefined,
      {},
      extensions(policy("all-pass"), approvers(...sources)),
      element("multiInstanceLoopCharacteristics"),
    ),
  );

onDatabase((database) => {
  const api = useDirectory(database, {
    boss: {},
    ana: { groups: ["legal"], managerId: "boss" },
    ben: { groups: ["legal"] },
    cy: { groups: ["desk"] },
    rita: { managerId: "ana" },
    ops: { roles: ["admin"] },
  });
  const pages = () => servicesOver(api.context);
  const restore = async (id) => {
    await api.ok("POST", `/users/${id}/reactivate`);
    await api.ok("PATCH", `/users/${id}`, { password, roles: [id === "ops" ? "admin" : "member"] });
  };
  const needingOwner = async () =>
    (await pages().listRequests(await api.viewer("admin"), { status: "needs-owner" })).items.map(({ id }) => id);

  test("a password, Basic credentials and a sign-in all stop at once, and the sign-in stays ended", async () => {
    const signIn = await pages().signIn.signInWithPassword("ops", password);
    const engineRest = () => api.app.request("/engine-rest/task", { headers: { authorization: basic("ops") } });
    expect([(await pages().signIn.viewerOf(signIn)).id, (await engineRest()).status]).toEqual(["ops", 200]);

    expect((await api.ok("POST", "/users/ops/deactivate")).active).toBe(false);
    expect(await pages().signIn.viewerOf(signIn)).toBeUndefined();
    expect(await pages().signIn.signInWithPassword("ops", password)).toBeNull();
    expect(await problemOf(api.get("ops", "/inbox"))).toBe("401 unauthenticated");
    expect((await engineRest()).status).toBe(401);

    await restore("ops");
    expect((await api.get("ops", "/inbox")).status).toBe(200);
    expect(await pages().signIn.viewerOf(signIn)).toBeUndefined();
  });

  test.each([
    ["the page", () => api.ok("POST", "/users/ops/deactivate")],
    ["a file", () => api.ok("POST", "/users/import", "id,active\nops,no")],
  ])("the tokens that they made end when %s deactivates them, and others' go on", async (how, deactivate) => {
    const accountId = how.replace(" ", "-");
    const others = await api.serviceAccount(accountId);
    const own = await pages().createToken(await api.viewer("ops"), { accountId, name: "own", scope: "full" });
    const statusWith = async ({ secret }) =>
      (await api.get(null, "/inbox", { authorization: `Bearer ${secret}` })).status;
    expect(await statusWith(own)).toBe(200);
    await deactivate();
    expect([await statusWith(own), await statusWith(others)]).toEqual([401, 200]);
    await restore("ops");
    expect(await statusWith(own)).toBe(401);
  });

  test("their open tasks need an owner, and their votes stand", async () => {
    const budget = await api.publish(committee("budget", policy("all-pass")));
    const voted = await api.start(budget, { users: ["cy", "ben"] });
    await api.post("cy", `${voted.task("cy")}/approve`);
    const held = await api.start(budget, { users: ["cy"] });
    const offers = [{ "flowable:candidateGroups": "desk" }, { "flowable:candidateUsers": "cy" }];
    const offered = [];
    for (const offer of offers)
      offered.push(await api.start(await api.publish(straight("offer", userTask("file", undefined, offer)))));
    expect(await needingOwner()).toEqual([]);

    await api.ok("POST", "/users/cy/deactivate");
    expect((await needingOwner()).sort()).toEqual([held, ...offered].map(({ id }) => id).sort());
    await api.post("ben", `${voted.task("ben")}/approve`);
    expect((await api.ok("GET", voted.path)).tasks.map(({ state }) => state)).toEqual(["approved", "approved", "open"]);
    await api.ok("POST", `${held.task("cy")}/transfer`, { to: "ben" });
    expect(await needingOwner()).not.toContain(held.id);
    await api.ok("POST", "/users/cy/reactivate");
    expect((await needingOwner()).filter((id) => id !== voted.id)).toEqual([]);
  });

  test("they are not offered, given a task, or seated as a member or a manager", async () => {
    const key = await api.publish(asking("contract", "manager", "group:legal"), { everyoneMayStart: true });
    const offered = async () => pages().searchDirectory(await api.viewer("rita"), { kinds: ["person"], search: "ana" });
    const seated = ({ tasks }) => tasks.map(({ assignee }) => assignee);
    expect([seated(await api.start(key, {}, "rita")), (await offered()).length]).toEqual([["ana", "ben"], 1]);

    await api.ok("POST", "/users/ana/deactivate");
    const request = await api.start(key, {}, "rita");
    expect([seated(request), await offered()]).toEqual([["boss", "ben"], []]);
    const transfer = api.post("admin", `${request.task("ben")}/transfer`, { to: "ana" });
    expect(await problemOf(transfer)).toBe("400 unknown-person");
  });

  test("two admins who deactivate each other at once leave one", async () => {
    const viewers = { admin: await api.viewer("admin"), ops: await api.viewer("ops") };
    const results = await Promise.allSettled([
      pages().deactivatePerson(viewers.admin, "ops"),
      pages().deactivatePerson(viewers.ops, "admin"),
    ]);
    expect(results.map(({ reason }) => reason?.code ?? "done").sort()).toEqual(["done", "forbidden"]);
    const survivor = results[0].status === "fulfilled" ? viewers.admin : viewers.ops;
    await pages().reactivatePerson(survivor, "admin");
    await pages().updatePerson(survivor, { id: "admin", password, roles: ["admin"] });
    await pages().deactivatePerson(viewers.admin, "ops");
  });

  test("an admin who is deactivated, has no password or has a tenant cannot take the last admin's place", async () => {
    await api.ok("POST", "/users", { id: "absent", name: "Absent", roles: ["admin"] });
    await api.ok("POST", "/users", { id: "local", name: "Local", roles: ["admin"], tenant: "east", password });
    expect(await problemOf(api.post("admin", "/users/admin/deactivate"))).toBe("409 last-admin");
    expect(await problemOf(api.call("admin", "PATCH", "/users/admin", { roles: ["member"] }))).toBe("409 last-admin");
    const { body } = await api.post("admin", "/users/import", "id,active\nadmin,no");
    expect(body.problems).toMatchObject([{ row: 2, code: "last-admin" }]);
  });

  test("a file deactivates as the page does", async () => {
    const signIn = await pages().signIn.signInWithPassword("rita", password);
    await api.ok("POST", "/users/import", "id,active\nrita,no");
    expect((await api.get("rita", "/me")).status).toBe(401);
    await api.ok("POST", "/users/import?reactivate=rita", "id,active\nrita,yes");
    await api.ok("PATCH", "/users/rita", { password });
    expect([(await api.get("rita", "/me")).status, await pages().signIn.viewerOf(signIn)]).toEqual([200, undefined]);
  });
});
