import { expect, test } from "vitest";
import { basic } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { userTask } from "../../support/models.js";
import { booking } from "../api/v1/waiting-models.js";
import { note, panel, process } from "./models.js";
import { outcomes, useCompany } from "./support.js";

onDatabase((database) => {
  const { api, as, adminOf, publish, start } = useCompany(database);
  const refusalOf = (call) =>
    call.then(
      () => "done",
      ({ code }) => code,
    );
  const camunda = async (method, path, body) => {
    const headers = { authorization: basic("admin"), "content-type": "application/json" };
    const response = await api.app.request(`/engine-rest${path}`, { method, headers, body: JSON.stringify(body) });
    return response.ok ? "done" : (await response.json()).message;
  };

  test.for([
    ["the process", { recuseRequester: true }, {}],
    ["one step", {}, { whenRequester: "recuse" }],
  ])("an admin whom %s recuses has no way to steer their request", async ([name, access, settings]) => {
    const key = name.replace(" ", "-");
    const deadline = { due: { hours: 1 }, whenDue: { kind: "approve" } };
    const processId = await publish(
      process(key, note, panel("vote", ["ana", "ben"], { deadline, ...settings })),
      access,
    );
    const request = await start(key, { note: "mine" }, "admin");
    const [requestId, taskId] = [request.id, await request.taskOf("ana")];
    const [{ id: roundId, seats }] = (await as.second.requestDetail(requestId)).rounds;
    const job = await api.context.prisma.job.findFirstOrThrow({ where: { rootId: requestId } });
    const comment = "Because";
    const before = await everyRow(database);

    const onTask = (action) => as.admin.performTaskAction({ taskId, comment, ...action });
    const inPages = [
      () => onTask({ action: "transfer", to: "cy" }),
      () => as.admin.previewAction({ taskId, action: "transfer", to: "cy" }),
      ...["parallel", "before", "after"].map(
        (position) => () => onTask({ action: "add-signers", users: ["cy"], position }),
      ),
      () => onTask({ action: "remove" }),
      () => onTask({ action: "resolve" }),
      () => onTask({ action: "return", to: "requester" }),
      () => as.admin.performRequestAction({ requestId, action: "remove-seat", roundId, seatId: seats[0].id, comment }),
      () => as.admin.decideTask({ taskId, action: "approve", override: true }),
      () => as.admin.setRequestSuspended({ requestId, suspended: true, comment: "Audit" }),
      () => as.admin.cancelRequest({ requestId }),
      () => as.admin.correctionForm(requestId),
    ];
    for (const call of inPages) expect(await refusalOf(call()), String(call)).toBe("recused");
    const correction = { action: "correct", ids: [requestId], variables: { note: "more" }, reason: comment };
    expect(outcomes(await as.admin.intervene(correction))).toEqual(["recused"]);

    const inEngineRest = [
      ["POST", `/task/${taskId}/assignee`, { userId: "cy" }],
      ["POST", `/task/${taskId}/unclaim`],
      ["POST", `/task/${taskId}/delegate`, { userId: "cy" }],
      ["POST", `/task/${taskId}/identity-links`, { userId: "cy", type: "candidate" }],
      ["PUT", `/process-instance/${requestId}/variables/note`, { value: "more" }],
      ["PUT", `/process-instance/${requestId}/suspended`, { suspended: true }],
      ["DELETE", `/process-instance/${requestId}`],
      ["POST", `/job/${job.id}/execute`],
      ["PUT", `/job/${job.id}/retries`, { retries: 0 }],
    ];
    for (const call of inEngineRest) expect(await camunda(...call), call[1]).toContain("your own request");
    expect(await everyRow(database)).toEqual(before);

    const { items } = await as.admin.handOverAll({ person: "ana", to: "cy" });
    expect(items.find(({ id }) => id === requestId).refused).toBe("recused");
    await as.admin.setProcessSuspended({ processId, suspended: true, includeRequests: true, comment: "Audit" });
    const page = await as.admin.requestDetail(requestId);
    expect(page).toMatchObject({ suspended: false, mayManage: false, may: { withdraw: true } });
    expect(page.openTasks[0].may).toMatchObject({ reassign: false, override: false, add: [] });

    await as.second.performTaskAction({ taskId, action: "transfer", to: "cy" });
    await as.admin.performRequestAction({ requestId, action: "withdraw" });
    expect((await request.read()).status).toBe("withdrawn");
  });

  test("they keep their own tasks, and cannot complete other people's work", async () => {
    await publish(process("chores", note, userTask("fill", "admin"), userTask("pay", "ben")), {
      recuseRequester: true,
    });
    const request = await start("chores", {}, "admin");
    await request.vote("admin", "complete");
    const paying = { taskId: await request.taskOf("ben"), action: "complete", override: true, comment: "Away" };
    expect(await refusalOf(as.admin.decideTask(paying))).toBe("recused");
    expect(await refusalOf(as.second.decideTask(paying))).toBe("done");
  });

  test("the same holds for a process's own admin, who can still retry. A process that recuses nobody is theirs to steer", async () => {
    for (const recuseRequester of [true, false]) {
      const key = `booking-${recuseRequester}`;
      const di = adminOf(
        await publish(booking(key).replace("</process>", `${userTask("later", "ana")}$&`), { recuseRequester }),
      );
      const { id: requestId } = await start(key, {}, "di");
      await api.context.engine.runDueJobs();
      expect(await di.requestDetail(requestId)).toMatchObject({ may: { retry: true }, mayManage: !recuseRequester });
      await di.retryStep({ requestId, elementId: "book", reason: "Fixed" });
      expect((await api.context.engine.history(requestId)).at(-1)).toMatchObject({ type: "retries-set", actor: "di" });
      expect(await refusalOf(di.cancelRequest({ requestId }))).toBe(recuseRequester ? "recused" : "done");
    }
  });
});
