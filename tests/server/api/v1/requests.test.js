import { expect, test } from "vitest";
import enoughSupport from "../../../../examples/plugins/enough-support.js";
import { problemOf, useApi } from "../../../support/api.js";
import { everyRow, onEachDatabase } from "../../../support/databases.js";
import {
  approvers,
  bpmn,
  chain,
  committee,
  executionListener,
  extensions,
  field,
  policy,
  start,
  straight,
  userTask,
} from "../../../support/models.js";

const users = ["ana", "ben", "cy"];
const twoThirds = committee("budget", policy("percentage", { share: "2/3" }));

onEachDatabase((database) => {
  const finance = { groups: ["finance"] };
  const people = { ben: finance, ana: finance, cy: {}, clerk: {}, rita: { managerId: "cy" } };
  const api = useApi(database, people, { plugins: [enoughSupport] });

  test("an admin starts a request, two of three approve from their inboxes, and the clerk finishes it", async () => {
    const request = await api.start(await api.publish(twoThirds), { users });
    expect(request).toMatchObject({ id: expect.any(String), status: "running", variables: { users } });

    for (const [person, action] of Object.entries({ ana: "approve", cy: "approve", clerk: "complete" })) {
      const { items } = (await api.get(person, "/inbox")).body;
      expect(items).toMatchObject([{ requestId: request.id, step: person === "clerk" ? "pay" : "vote" }]);
      expect((await api.post(person, `/tasks/${items[0].id}/${action}`)).status).toBe(200);
    }
    expect((await api.get("ben", "/inbox")).body).toEqual({ items: [], next: null });
    expect((await api.get("ben", request.path)).body).toMatchObject({
      status: "approved",
      tasks: [
        { step: "vote", assignee: "ana", state: "approved" },
        { step: "vote", assignee: "ben", state: "not-needed" },
        { step: "vote", assignee: "cy", state: "approved" },
        { step: "pay", assignee: "clerk", state: "completed" },
      ],
    });
  });

  test("two rejections end it, one of them sent as a completion, and a late vote is a conflict", async () => {
    const request = await api.start(await api.publish(twoThirds), { users });
    expect(await problemOf(api.post("ben", `${request.task("ben")}/complete`, {}))).toBe("400 vote-missing");
    await api.post("ana", `${request.task("ana")}/reject`, { comment: "太贵", revision: request.revision });
    await api.post("ben", `${request.task("ben")}/complete`, { variables: { approved: false } });
    expect((await api.get("admin", request.path)).body.status).toBe("rejected");
    expect(await api.context.engine.history(request.id)).toContainEqual(expect.objectContaining({ comment: "太贵" }));
    expect(await problemOf(api.post("cy", `${request.task("cy")}/approve`))).toBe("409 task-closed");
  });

  test("a plain task cannot be rejected", async () => {
    const request = await api.start(await api.publish(straight("errand", userTask("post", "ana"))));
    expect(await problemOf(api.post("ana", `${request.task("ana")}/reject`))).toBe("409 cannot-reject");
  });

  test("the manager and a group's members come from the directory", async () => {
    const model = committee("hire", [policy("all-pass"), approvers("manager", "group:finance")]);
    const request = await api.start(await api.publish(model, { everyoneMayStart: true }), {}, "rita");
    expect(request.tasks.map(({ assignee }) => assignee)).toEqual(["cy", "ana", "ben"]);
  });

  test("money, and integers past 2^53, come back as strings with every digit", async () => {
    const fields = [field("amount", "money"), field("sent", "money"), field("serial", "long"), field("days", "long")];
    await api.publish(bpmn("exact", start(fields), userTask("check", "ana"), chain("start", "check")));
    const variables = '{"amount": 12345678901234567.89, "sent": "0.1", "serial": 9007199254740993, "days": 3}';
    const { body } = await api.post("admin", "/requests", `{"process": "exact", "variables": ${variables}}`);
    const expected = { amount: "12345678901234567.89", sent: "0.1", serial: "9007199254740993", days: 3 };
    expect(body.variables).toMatchObject(expected);
    expect((await api.get("ana", `/requests/${body.id}`)).body.variables).toEqual(body.variables);
  });

  test("a start that cannot go on says why, and leaves nothing", async () => {
    const limit = extensions(executionListener("start", "com.example.AmountLimit", { limit: "500" }));
    const check = userTask("check", "${boss}", {}, limit);
    await api.publish(bpmn("expense", start(field("amount", "money")), check, chain("start", "check")));
    const before = await everyRow(database);
    for (const [process, variables, problem, cause] of [
      ["expense", { amount: 501 }, "422 listener-failed", "above 500"],
      ["expense", { amount: 5 }, "422 unknown-variable", "boss"],
      ["expense", { amuont: 5 }, "400 invalid-form", "amuont"],
      ["expenses", {}, "404 not-found", "expenses"],
    ]) {
      const answer = await api.post("admin", "/requests", { process, variables });
      expect([await problemOf(answer), answer.body.detail]).toEqual([problem, expect.stringContaining(cause)]);
    }
    expect(await everyRow(database)).toEqual(before);
  });
});
