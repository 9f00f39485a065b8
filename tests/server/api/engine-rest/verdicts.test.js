import { expect, test } from "vitest";
import { everyRow, onDatabase } from "../../../support/databases.js";
import {
  adding,
  boundary,
  bpmn,
  catchEvent,
  chain,
  committee,
  element,
  end,
  exclusive,
  flow,
  parallel,
  policy,
  start,
  step,
  timeDuration,
  userTask,
} from "../../../support/models.js";
import { deadline, external } from "./models.js";
import { untyped, useRest } from "./rest.js";

const routing = (condition) => [
  exclusive("route", "route-refused"),
  userTask("pay", "clerk"),
  end("refused"),
  flow("route", "pay", condition),
  flow("route", "refused"),
];
const byVerdict = routing("${nextSeqId == 'accept'}");

/** The element `notify` stands between the vote and the gateway that reads its verdict. */
const delayed = (key, notify) =>
  bpmn(key, start(), step("vote", policy("all-pass")), notify, byVerdict, chain("start", "vote", "notify", "route"));

/** Ana's and Ben's steps side by side. Ana's is followed by the external task `notify`. */
const sideBySide = (key) =>
  bpmn(
    key,
    [start(), parallel("fork"), parallel("join"), external("notify", key), byVerdict],
    [step("legal", policy("all-pass")), step("budget", policy("all-pass"), { collection: "others" })],
    [chain("start", "fork", "legal", "notify", "join", "route"), chain("fork", "budget", "join")],
  );

/** If nobody has voted in a day, it is paid anyway. */
const silenceIsConsent = (key) =>
  adding(committee(key, policy("all-pass")), boundary("late", "vote", timeDuration("P1D")), flow("late", "pay"));

onDatabase((database) => {
  const rest = useRest(database);
  const accept = { variables: untyped({ nextSeqId: "accept" }) };
  const forbidOverrides = (key) =>
    rest.api.context.prisma.process.updateMany({ where: { key }, data: { allowOverride: false } });

  async function vote(instance, assignee, approved) {
    const [{ id }] = await rest.tasksOf(instance, { assignee });
    await rest.post(`/task/${id}/complete`, { variables: untyped({ approved }) });
  }

  async function rejected(xml) {
    const instance = await rest.run(xml, { users: ["ana"], others: ["ben"] });
    await vote(instance, "ana", false);
    return instance;
  }

  async function expectRefused(client, calls) {
    for (const [method, path, body] of calls) {
      const before = { ...(await everyRow(database)), api_token: [] };
      expect(await client.refusal(method, path, body), `${method} ${path}`).toMatch(/^403 .*override right/);
      expect({ ...(await everyRow(database)), api_token: [] }).toEqual(before);
    }
  }

  test("an account without the override right does not turn a rejection into an acceptance", async () => {
    const instance = await rejected(delayed("flipped", userTask("notify", "clerk")));
    const [{ id, executionId }] = await rest.tasksOf(instance);
    await expectRefused(await rest.asService("erp"), [
      ["PUT", `/process-instance/${instance.id}/variables/nextSeqId`, { value: "accept" }],
      ["DELETE", `/process-instance/${instance.id}/variables/nextSeqId`],
      ["PUT", `/execution/${executionId}/localVariables/nextSeqId`, { value: "accept" }],
      ["POST", `/task/${id}/variables`, { modifications: accept.variables }],
      ["POST", `/task/${id}/complete`, accept],
    ]);
    await rest.post(`/task/${id}/complete`);
    expect(await rest.stepsOf(instance)).toEqual([]);
  });

  test("nor does it set the variable that holds an imported model's rejection", async () => {
    const parts = [start(), userTask("check", "ana"), external("notify", "imported"), routing("${approved}")];
    const instance = await rejected(bpmn("imported", parts, chain("start", "check", "notify", "route")));
    await expectRefused(await rest.asService("crm"), [
      ["PUT", `/process-instance/${instance.id}/variables/approved`, { value: true }],
    ]);
  });

  test("nor does a worker", async () => {
    await rejected(delayed("mailed", external("notify", "mailed")));
    const [{ id }] = await rest.fetch("mailed");
    await expectRefused(await rest.asService("mailer", { scope: "worker" }), [
      ["POST", `/external-task/${id}/complete`, { workerId: "w1", ...accept }],
      ["POST", `/external-task/${id}/failure`, { workerId: "w1", retries: 1, ...accept }],
    ]);
  });

  test("nor does a message or a signal", async () => {
    const waiting = (kind) => {
      const event = catchEvent("notify", element(`${kind}EventDefinition`, { [`${kind}Ref`]: "filed" }));
      return delayed(`by-${kind}`, event).replace("<process", `<${kind} id="filed" name="filed"/><process`);
    };
    const [told, signalled] = [await rejected(waiting("message")), await rejected(waiting("signal"))];
    const archive = await rest.asService("archive");
    await expectRefused(archive, [["POST", "/message", { messageName: "filed", processVariables: accept.variables }]]);
    await archive.post("/signal", { name: "filed", ...accept });
    expect([await rest.stepsOf(told), await rest.stepsOf(signalled)]).toEqual([[], []]);
    expect(await rest.get("/job", { processInstanceId: signalled.id })).toMatchObject([
      { exceptionMessage: expect.stringContaining("override right") },
    ]);
  });

  test("an admin can, unless the process forbids overrides", async () => {
    const correct = async (key, prepare) => {
      const instance = await rejected(delayed(key, userTask("notify", "clerk")));
      await prepare?.(key);
      const path = `/process-instance/${instance.id}/variables/nextSeqId`;
      const { status } = await rest.call("PUT", path, { value: "accept" });
      await rest.post(`/task/${(await rest.tasksOf(instance))[0].id}/complete`);
      return [status, await rest.stepsOf(instance)];
    };
    expect(await correct("lenient")).toEqual([204, ["pay"]]);
    expect(await correct("strict", forbidOverrides)).toEqual([403, []]);
  });

  test.each([
    ["completing", () => {}],
    ["setting", (client, { id }, modifications) => client.post(`/process-instance/${id}/variables`, { modifications })],
  ])("a worker that sends back what it fetched, by %s, does not lose a rejection", async (key, sendBack) => {
    const instance = await rejected(sideBySide(key));
    const worker = await rest.asService(key);
    const [{ id, variables }] = await worker.fetch(key);
    await sendBack(worker, instance, variables);
    await worker.post(`/external-task/${id}/complete`, { workerId: "w1", variables });
    await vote(instance, "ben", true);
    expect(await rest.stepsOf(instance)).toEqual([]);
  });

  test("bringing an approval's deadline forward is an override, and history says whose", async () => {
    const instance = await rest.run(silenceIsConsent("hurried"), { users: ["ana"] });
    const [{ id }] = await rest.get("/job", { processInstanceId: instance.id });
    const now = "2030-01-07T09:00:00.000+0000";
    await expectRefused(await rest.asService("cron"), [
      ["POST", `/job/${id}/execute`],
      ["PUT", `/job/${id}/duedate`, { duedate: now }],
      ["PUT", `/job/${id}/retries`, { retries: 1, dueDate: now }],
    ]);
    await rest.post(`/job/${id}/execute`);
    expect(await rest.stepsOf(instance)).toEqual(["pay"]);
    expect((await rest.api.context.engine.history(instance.id)).at(-1)).toMatchObject({ actor: "admin" });
  });

  test("where overrides are forbidden, a deadline fires only when it is due", async () => {
    const instance = await rest.run(silenceIsConsent("patient"), { users: ["ana"] });
    await forbidOverrides("patient");
    const [{ id }] = await rest.get("/job", { processInstanceId: instance.id });
    await expectRefused(rest, [["POST", `/job/${id}/execute`]]);
    rest.clock.move("PT24H");
    await rest.post(`/job/${id}/execute`);
    expect(await rest.stepsOf(instance)).toEqual(["pay"]);
  });

  test("a process with no approval lets any integration fire its timers", async () => {
    const instance = await rest.run(deadline("chores"));
    const [{ id }] = await rest.get("/job", { processInstanceId: instance.id });
    await (await rest.asService("tester")).post(`/job/${id}/execute`);
    expect(await rest.stepsOf(instance)).toEqual(["chase"]);
  });
});
