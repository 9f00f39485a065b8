// Sample requests that are left in flight, and how each must end. Both halves use only the HTTP APIs.
// `finish` also runs on the fixtures, which earlier versions staged: add to these stories, and never change one.
import { deepStrictEqual, ok } from "node:assert/strict";
import * as m from "../support/models.js";
import { password } from "../support/passwords.js";

export const secret = "the secret of the sample requests in flight";

const scan = Buffer.from(Array.from({ length: 512 }, (_, index) => index % 256));
const remark = 'Tab\t, "quotes", \\N, line\nbreak, \u2028, 会签 😀';

const vote = (id, rule, people, ...more) =>
  m.userTask(id, undefined, {}, m.extensions(rule, m.approvers(...people), more));
const both = m.policy("all-pass");
const withForm = (key, fields, step) =>
  m.bpmn(key, m.start(m.form(...fields)), step, m.end(), m.chain("start", "vote", "end"));

const models = [
  m.straight("mid-vote", vote("vote", m.policy("count", { count: 2 }), ["ana", "ben", "cy"])),
  m.straight("timer", m.catchEvent("wait", m.timeDuration("P30D")), vote("vote", both, ["ana"])),
  m.bpmn(
    "join",
    m.start(),
    [m.parallel("fork"), vote("legal", both, ["ana"]), vote("finance", both, ["ben"]), m.parallel("meet")],
    [m.userTask("pay", "cy"), m.end()],
    [m.chain("start", "fork", "legal", "meet", "pay", "end"), m.chain("fork", "finance", "meet")],
  ),
  m.straight("review", vote("vote", both, ["ana", "ben"])),
  m.straight("called", m.element("callActivity", { id: "call", calledElement: "review" }), m.userTask("pay", "cy")),
  withForm("returned", [{ name: "amount", type: "money", currency: "EUR" }], vote("vote", both, ["ana"])),
  m.straight("signers", vote("vote", both, ["ana"])),
  withForm("file", [{ name: "papers", type: "files" }], vote("vote", both, ["ana"])),
  m.straight("external", m.externalTask("wire", "payments"), m.userTask("pay", "cy")),
];

/** `send` is `fetch` for a path. The admin exists, with the tests' password. */
function clientOver(send) {
  async function raw(person, method, path, body, headers) {
    const authorization = `Basic ${btoa(`${person}:${password}`)}`;
    const isBytes = typeof body === "string" || body instanceof Uint8Array;
    const response = await send(path, {
      method,
      headers: { authorization, ...(!isBytes && { "content-type": "application/json" }), ...headers },
      body: isBytes ? body : JSON.stringify(body),
    });
    ok(response.ok, `${method} ${path}: ${response.ok || (await response.text())}`);
    return response;
  }
  const call = (...args) => raw(...args).then((response) => (response.status === 204 ? undefined : response.json()));
  const read = (id) => call("admin", "GET", `/api/v1/requests/${id}`);
  async function act(id, person, action, body = {}, headers = {}) {
    const task = (await read(id)).tasks.findLast(({ assignee }) => assignee === person);
    ok(task, `${person} has no task`);
    return call(person, "POST", `/api/v1/tasks/${task.id}/${action}`, body, headers);
  }
  return { raw, call, read, act };
}

const fetching = { workerId: "bank", maxTasks: 1, topics: [{ topicName: "payments", lockDuration: 3_600_000 }] };
const once = { "idempotency-key": "ana's vote" };

export async function stage(send) {
  const { call, act } = clientOver(send);
  for (const id of ["ana", "ben", "cy"]) await call("admin", "POST", "/api/v1/users", { id, name: id, password });
  for (const model of models) await call("admin", "POST", "/api/v1/processes", model);
  await call("admin", "PATCH", "/api/v1/processes/external/access", { recuseRequester: false });
  const start = async (process, variables) =>
    (await call("admin", "POST", "/api/v1/requests", { process, variables })).id;

  await act(await start("mid-vote"), "ana", "approve", { comment: remark }, once);
  await start("timer");
  await act(await start("join"), "ana", "approve");
  await act(await start("called"), "ana", "approve");
  await act(await start("returned", { amount: "9007199254740993.05" }), "ana", "return", { to: "requester" });
  await act(await start("signers"), "ana", "add-signers", { users: ["ben"], position: "before" });
  await start("file", { papers: [await call("admin", "POST", "/api/v1/files?name=scan.pdf", scan)] });
  await start("external");
  await call("admin", "POST", "/engine-rest/external-task/fetchAndLock", fetching);
}

/** `passTime` lets more than 30 days go by and does the jobs that are then due. Answers with the requests' ids. */
export async function finish(send, passTime) {
  const { raw, call, read, act } = clientOver(send);
  const ids = {};
  for (const key of ["mid-vote", "timer", "join", "called", "returned", "signers", "file", "external"])
    [{ id: ids[key] }] = await call("admin", "GET", `/engine-rest/process-instance?processDefinitionKey=${key}`);
  async function expectState(key, status, ...tasks) {
    const request = await read(ids[key]);
    const states = request.tasks.map(({ assignee, state }) => `${assignee} ${state}`).sort();
    deepStrictEqual([key, request.status, states], [key, status, tasks]);
  }

  // A repeat of the stored vote gets its first answer, and is not counted again.
  await act(ids["mid-vote"], "ana", "approve", { comment: remark }, once);
  await expectState("mid-vote", "running", "ana approved", "ben open", "cy open");
  await act(ids["mid-vote"], "cy", "approve");
  await expectState("mid-vote", "approved", "ana approved", "ben not-needed", "cy approved");
  const { events } = await call("admin", "GET", `/api/v1/requests/${ids["mid-vote"]}/audit-pack`);
  ok(events.some(({ text }) => JSON.parse(text).comment === remark));

  await expectState("join", "running", "ana approved", "ben open");
  await act(ids.join, "ben", "approve");
  await act(ids.join, "cy", "complete");
  await expectState("join", "approved", "ana approved", "ben approved", "cy completed");

  await act(ids.called, "ben", "approve");
  await act(ids.called, "cy", "complete");
  await expectState("called", "approved", "ana approved", "ben approved", "cy completed");

  deepStrictEqual((await read(ids.returned)).variables.amount, "9007199254740993.05");
  await act(ids.returned, "admin", "complete", { variables: { amount: "12.5" } });
  await act(ids.returned, "ana", "approve");
  await expectState("returned", "approved", "admin completed", "ana approved", "ana returned");

  await expectState("signers", "running", "ana waiting", "ben open");
  await act(ids.signers, "ben", "approve");
  await act(ids.signers, "ana", "approve");
  await expectState("signers", "approved", "ana approved", "ben approved");

  const [paper] = (await read(ids.file)).variables.papers;
  deepStrictEqual(Buffer.from(await (await raw("ana", "GET", `/api/v1/files/${paper.id}`)).arrayBuffer()), scan);
  await act(ids.file, "ana", "reject", { comment: "Unreadable" });
  await expectState("file", "rejected", "ana rejected");

  const [wire] = await call("admin", "GET", `/engine-rest/external-task?processInstanceId=${ids.external}`);
  await call("admin", "POST", `/engine-rest/external-task/${wire.id}/complete`, { workerId: "bank" });
  await act(ids.external, "cy", "complete");
  await expectState("external", "completed", "cy completed");

  await expectState("timer", "running");
  await passTime();
  await act(ids.timer, "ana", "approve");
  await expectState("timer", "approved", "ana approved");

  // These draw on the sequences, which must be past the numbers in use.
  await call("admin", "POST", "/api/v1/processes", models[0]);
  await call("admin", "POST", "/api/v1/requests", { process: "mid-vote" });
  return Object.values(ids);
}
