import { expect, test } from "vitest";
import { problemOf } from "../../../support/api.js";
import { everyRow, onDatabase } from "../../../support/databases.js";
import { bpmn, committee, end, flow, policy, start, userTask } from "../../../support/models.js";
import { untyped, useRest } from "./rest.js";

const yesOrNo = (key, vote) =>
  bpmn(
    key,
    start(),
    vote,
    end("yes"),
    end("no"),
    flow("start", "vote"),
    flow("vote", "yes", "${approved}"),
    flow("vote", "no", "${!approved}"),
  );
const yes = { variables: untyped({ approved: true }) };

onDatabase((database) => {
  const rest = useRest(database, { ana: {}, rita: {} });
  const { api } = rest;

  test.each([
    ["a seat", false, (id) => committee(id, policy("all-pass"))],
    ["a seat, with the override right", true, (id) => committee(id, policy("all-pass"))],
    ["a task with a yes or no", false, (id) => yesOrNo(id, userTask("vote", id))],
    ["an offer", false, (id) => yesOrNo(id, userTask("vote", undefined, { "flowable:candidateUsers": id }))],
  ])("a service account is no approver at any door, though it is named by %s", async (_, mayOverride, modelOf) => {
    const id = `robot-${crypto.randomUUID()}`;
    const { headers } = await api.serviceAccount(id, { mayOverride });
    const robot = rest.withHeaders(headers);
    const key = await api.publish(modelOf(id), { allowOverride: true });
    const { id: requestId, tasks } = await api.context.engine.start({ process: key, variables: { users: [id] } });
    const [{ id: taskId, assignee }] = tasks;

    const before = await everyRow(database);
    expect(await robot.refusal("POST", `/task/${taskId}/complete`, yes)).toMatch(/^403 .*cannot be an approver/);
    expect((await api.get(null, "/inbox", headers)).body.items).toEqual([]);
    for (const action of ["approve", "reject", "claim"])
      expect(await problemOf(api.post(null, `/tasks/${taskId}/${action}`, {}, headers))).toBe("403 forbidden");
    if (!assignee) expect(await robot.refusal("POST", `/task/${taskId}/claim`, { userId: id })).toMatch(/^403/);
    if (!mayOverride) {
      expect(await robot.refusal("POST", `/task/${taskId}/delegate`, { userId: "ana" })).toMatch(/^403/);
      expect(await robot.refusal("POST", `/task/${taskId}/bpmnError`, { errorCode: "skip" })).toMatch(/^403/);
    }
    const after = await everyRow(database);
    expect([after.task, after.event]).toEqual([before.task, before.event]);
    expect((await api.get("admin", `/requests/${requestId}`)).body.status).toBe("running");
  });

  test("a returned request is its requester's to resubmit, and nobody else can be given that task", async () => {
    const key = await api.publish(committee("budget", policy("all-pass")), {
      everyoneMayStart: true,
      allowOverride: true,
    });
    const request = await api.start(key, { users: ["ana"] }, "rita");
    await api.post("ana", `${request.task("ana")}/return`, { to: "requester" });
    const { id } = (await api.get("rita", request.path)).body.tasks.at(-1);
    expect(await problemOf(api.post("admin", `/tasks/${id}/complete`, {}))).toBe("403 forbidden");
    const { headers } = await api.serviceAccount("resubmitter");
    expect(await problemOf(api.post(null, `/tasks/${id}/complete`, {}, headers))).toBe("403 forbidden");
    for (const [call, body] of [
      ["complete", {}],
      ["bpmnError", { errorCode: "skip" }],
      ["unclaim", {}],
      ["assignee", { userId: "ana" }],
      ["delegate", { userId: "ana" }],
    ])
      expect(await rest.refusal("POST", `/task/${id}/${call}`, body)).toMatch(/^403 .*Only the requester/);
    expect((await api.post("rita", `/tasks/${id}/complete`, {})).body.requestStatus).toBe("running");
  });
});
