import { expect, test } from "vitest";
import { previewAction } from "../../../../server/requests/commands/actions.ts";
import { problemOf, useApi } from "../../../support/api.js";
import { everyRow, onDatabase } from "../../../support/databases.js";
import { committee, extensions, policy, stepSettings, straight, userTask } from "../../../support/models.js";

onDatabase((database) => {
  const people = {
    boss: {},
    ana: {},
    ben: {},
    cy: {},
    sam: {},
    lee: { managerId: "boss" },
    rita: {},
    aud: { roles: ["auditor"] },
    wes: { tenant: "west" },
  };
  const api = useApi(database, people);
  const start = async (users) =>
    api.start(
      await api.publish(committee("budget", policy("all-pass")), { everyoneMayStart: true }),
      { users },
      "rita",
    );
  const openOf = async ({ path }) => (await api.get("admin", path)).body.tasks.filter(({ state }) => state === "open");
  const holdersOf = async (request) => (await openOf(request)).map(({ assignee }) => assignee);

  test("signers are added and removed, and a returned request is resubmitted", async () => {
    const request = await start(["ana"]);
    const add = (users) => api.post("ana", `${request.task("ana")}/add-signers`, { users, position: "parallel" });
    for (const stranger of ["nobody", "wes"]) expect(await problemOf(add([stranger]))).toBe("400 unknown-person");
    expect((await add(["ben"])).status).toBe(200);
    const [, added] = await openOf(request);
    expect(await problemOf(api.post("ana", `/tasks/${added.id}/remove`, {}))).toBe("400 invalid-input");
    expect((await api.post("ana", `/tasks/${added.id}/remove`, { comment: "A slip" })).body.state).toBe("removed");

    const { body } = await api.post("ana", `${request.task("ana")}/return`, { to: "requester", comment: "Ask Cy" });
    expect(body).toMatchObject({ state: "returned", requestStatus: "returned" });
    const [own] = await openOf(request);
    await api.post("rita", `/tasks/${own.id}/complete`, { variables: { users: ["cy"] } });
    expect(await holdersOf(request)).toEqual(["cy"]);
  });

  test("a preview says what an action would do, and changes nothing", async () => {
    const request = await start(["ana", "ben"]);
    const preview = async (input) =>
      previewAction(api.context, await api.viewer("ana"), { taskId: request.tasks[0].id, ...input });
    const before = await everyRow(database);
    expect(await preview({ action: "add-signers", users: ["cy"], position: "parallel" })).toMatchObject({
      round: { tally: { seats: 3 }, standing: { progress: { needed: 3 } } },
    });
    expect(await preview({ action: "return", to: "requester" })).toEqual({ closes: ["vote"] });
    expect(await everyRow(database)).toEqual(before);
  });

  test("whoever is copied or mentioned can read the request, and an auditor only reads", async () => {
    const { path } = await start(["ana"]);
    expect(await problemOf(api.post("ben", `${path}/copy`, { users: ["ben"] }))).toBe("404 not-found");
    expect(await problemOf(api.post("aud", `${path}/copy`, { users: ["ben"] }))).toBe("403 forbidden");
    await api.post("ana", `${path}/copy`, { users: ["ben"] });
    await api.post("ben", `${path}/comment`, { comment: "One for Cy", mentions: ["cy"] });
    expect([(await api.get("ben", path)).status, (await api.get("cy", path)).status]).toEqual([200, 200]);
  });

  test("a stand-in has the seat in their inbox between the two dates, and not outside them", async () => {
    const request = await start(["boss"]);
    const inbox = async () => (await api.get("sam", "/inbox")).body.items.map(({ requestId }) => requestId);
    await database.sql`insert into stand_in values ('away', 'boss', 'sam', now() + '1 day', now() + '2 days', 'boss')`;
    expect(await inbox()).toEqual([]);
    expect(await problemOf(api.post("sam", `${request.task("boss")}/approve`))).toBe("404 not-found");
    await database.sql`update stand_in set starts_at = now() - interval '1 day'`;
    expect(await inbox()).toEqual([request.id]);
    expect((await api.post("sam", `${request.task("boss")}/approve`)).body).toMatchObject({
      state: "approved",
      assignee: "sam",
    });
    await database.sql`delete from stand_in`;
  });

  test("a deactivated holder's seat goes to their manager, unless that would be a second seat", async () => {
    const [free, seated] = [await start(["lee"]), await start(["lee", "boss"])];
    expect((await api.post("admin", "/users/lee/deactivate")).status).toBe(200);
    expect([await holdersOf(free), await holdersOf(seated)]).toEqual([["boss"], ["lee", "boss"]]);
  });

  test("bulk approval has a result for each task, and is never an override", async () => {
    const [good, withdrawn, others] = [await start(["admin"]), await start(["admin"]), await start(["ana"])];
    await api.post("rita", `${withdrawn.path}/withdraw`);
    const tasks = [withdrawn, others, good].map(({ tasks: [{ id }] }) => ({ id }));
    const { results } = (await api.post("admin", "/inbox/approve", { tasks })).body;
    expect(results.map(({ approved, code }) => code ?? approved)).toEqual(["task-closed", "not-your-task", true]);
  });

  test("a step that recuses the requester is not in their inbox, though they are a candidate", async () => {
    const settings = extensions(policy("all-pass"), stepSettings({ whenRequester: "recuse" }));
    const check = userTask("check", undefined, { "flowable:candidateUsers": "cy,ben" }, settings);
    const model = straight("offered", check);
    const request = await api.start(
      await api.publish(model, { everyoneMayStart: true, recuseRequester: false }),
      {},
      "cy",
    );
    const sees = async (person) =>
      (await api.get(person, "/inbox")).body.items.some(({ requestId }) => requestId === request.id);
    expect([await sees("cy"), await sees("ben")]).toEqual([false, true]);
  });
});
