import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { approvers, element, extensions, externalTask, policy, straight, userTask } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { useRest } from "../api/engine-rest/rest.js";

const vote = userTask("vote", undefined, {}, extensions(approvers("admin", "ana", "ben"), policy("all-pass")));
const board = (key) => straight(key, vote);
const calling = (key, calledElement) => straight(key, element("callActivity", { id: "call", calledElement }));
const safe = { recuseRequester: true, allowOverride: false };
const trusting = { recuseRequester: false, allowOverride: true };
const yes = { variables: { approved: { value: true } } };

onDatabase((database) => {
  const rest = useRest(database, { ana: {}, ben: {}, second: { roles: ["admin"] } });
  const { api } = rest;
  const accessOf = async (key) => (await api.get("admin", `/processes/${key}/access`)).body;
  const setAccess = (key, changes) => api.call("admin", "PATCH", `/processes/${key}/access`, changes);
  const holders = ({ tasks }) => tasks.map(({ assignee }) => assignee);

  test("an admin who uploads a file and starts it decides none of its seats", async () => {
    await api.upload(board("uploaded"));
    const request = await api.start("uploaded");
    expect(holders(request)).toEqual(["ana", "ben"]);
    const approve = (by) => problemOf(api.post(by, `${request.task("ana")}/approve`, { comment: "Urgent" }));
    expect([await approve("admin"), await approve("second")]).toEqual(["403 recused", "403 override-forbidden"]);
  });

  test("a new process is as safe from the builder and the library, and a new version changes no setting", async () => {
    const pages = servicesOver(api.context);
    const admin = await api.viewer("admin");
    const { id: draftId, revision } = await pages.createProcessDraft(admin, { name: "Built" });
    await api.call("admin", "PUT", `/process-drafts/${draftId}/xml?revision=${revision}`, board("built"));
    await pages.publishProcessDraft(admin, { draftId, revision: revision + 1 });
    const { engine } = api.context;
    await engine.deploy({ bytes: Buffer.from(board("embedded")) });
    for (const key of ["built", "embedded"]) expect(await accessOf(key), key).toMatchObject(safe);
    expect(holders(await engine.start({ process: "embedded", actor: { id: "ana" } }))).toEqual(["admin", "ben"]);

    expect(await engine.setAccess({ process: "embedded", allowOverride: true })).toEqual({
      ...safe,
      allowOverride: true,
    });
    expect(await refusalOf(engine.setAccess({ process: "unknown" }))).toMatchObject({ code: "not-found" });
    await api.upload(board("embedded"));
    await rest.deploy(board("built"));
    expect([await accessOf("embedded"), await accessOf("built")]).toMatchObject([{ allowOverride: true }, safe]);
  });

  test("a process first deployed through /engine-rest trusts its callers, until it is deleted and uploaded anew", async () => {
    const definition = await rest.deploy(board("camunda"));
    const instance = await rest.start(definition);
    for (const { id } of await rest.tasksOf(instance)) await rest.post(`/task/${id}/complete`, yes);
    expect((await api.get("admin", `/requests/${instance.id}`)).body.status).toBe("approved");
    expect(await accessOf("camunda")).toMatchObject(trusting);

    await rest.delete(`/deployment/${definition.deploymentId}`);
    await api.upload(board("camunda"));
    expect(await accessOf("camunda")).toMatchObject(safe);
  });

  test("PATCH changes what it names, and answers with every setting", async () => {
    await api.upload(board("patched"));
    const whole = {
      ...safe,
      everyoneMayStart: true,
      starterPeople: [],
      starterGroups: [],
      admins: [],
      category: {},
      icon: "file",
    };
    expect((await setAccess("patched", { everyoneMayStart: true })).body).toEqual(whole);
    expect(await problemOf(setAccess("patched", { recuse: false }))).toBe("400 invalid-input");
    expect(await accessOf("patched")).toEqual(whole);
  });

  test("an override needs a reason at every door", async () => {
    await api.publish(board("reasons"), trusting);
    const request = await api.start("reasons");
    const task = request.task("ana");
    const calls = [
      ["approve"],
      ["reject"],
      ["complete", { variables: { approved: true } }],
      ["return", { to: "requester" }],
    ];
    for (const [action, body] of calls)
      for (const comment of [undefined, " \n"])
        expect(await problemOf(api.post("second", `${task}/${action}`, { ...body, comment }))).toBe(
          "400 reason-missing",
        );
    const taskId = task.split("/").at(-1);
    const overriding = { taskId, actor: { id: "second", mayOverride: true }, action: "approve" };
    expect(await refusalOf(api.context.engine.decide(overriding))).toMatchObject({ code: "reason-missing" });
    expect(await rest.refusal("POST", `/task/${taskId}/complete`, yes)).toContain("needs a reason");
    expect(await rest.refusal("POST", `/task/${taskId}/bpmnError`, { errorCode: "out" })).toContain("needs a reason");

    await rest.post(`/task/${taskId}/complete`, { ...yes, comment: "By phone" });
    const decided = (await api.context.engine.history(request.id)).filter(({ type }) => type === "task-decided");
    expect(decided).toMatchObject([{ override: true, comment: "By phone" }]);
  });

  test("a called process keeps its safeguards under a caller that has none, and so does all that it calls", async () => {
    await rest.deploy(board("innermost"));
    await api.upload(calling("guarded", "innermost"));
    await rest.deploy(calling("outer", "guarded"));
    const request = await api.start("outer");
    expect(holders(request)).toEqual(["ana", "ben"]);
    const approve = (by) => problemOf(api.post(by, `${request.task("ana")}/approve`, { comment: "Urgent" }));
    expect([await approve("admin"), await approve("second")]).toEqual(["403 recused", "403 override-forbidden"]);
  });

  test("an admin who is alone can retry and withdraw their request, and is told where recusal is set", async () => {
    await api.upload(straight("alone", externalTask("book", "ledger"), vote));
    const request = await api.start("alone");
    const [{ id }] = await rest.fetch("ledger");
    await rest.as("second").post(`/external-task/${id}/failure`, { workerId: "w1", retries: 0 });
    const pages = servicesOver(api.context);
    const admin = await api.viewer("admin");
    const { recusal, may } = await pages.requestDetail(admin, request.id);
    expect([recusal, may]).toMatchObject([{ isOfProcess: true }, { retry: true, withdraw: true }]);

    await pages.retryStep(admin, { requestId: request.id, elementId: "book", reason: "Fixed" });
    expect(await rest.get(`/external-task/${id}`)).toMatchObject({ retries: 1 });
    expect(await rest.refusal("PUT", `/external-task/${id}/retries`, { retries: 0 })).toContain("your own request");
    await api.post("admin", `${request.path}/withdraw`, {});
    expect((await api.get("admin", request.path)).body.status).toBe("withdrawn");
  });
});
