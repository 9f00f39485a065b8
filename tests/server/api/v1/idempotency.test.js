import { expect, test } from "vitest";
import { problemOf, useApi } from "../../../support/api.js";
import { everyRow, onEachDatabase } from "../../../support/databases.js";
import { committee, policy } from "../../../support/models.js";

const model = committee("budget", policy("all-pass"));
const starting = { process: "budget", variables: { users: ["ana", "ben"] } };
const newKey = () => ({ "idempotency-key": crypto.randomUUID() });

onEachDatabase((database) => {
  const api = useApi(database, { ana: {}, ben: {} });
  const begin = async () => api.start(await api.publish(model), starting.variables);

  test.each([
    ["a start", "instance", 201, () => ["admin", "/requests", starting]],
    ["an upload", "definition", 201, () => ["admin", "/processes", model]],
    ["a new person", "person", 201, () => ["admin", "/users", { id: "neo", name: "Neo" }]],
    ["a vote", "history", 200, (request) => ["ana", `${request.task("ana")}/approve`, {}]],
  ])("%s sent eight times at once, and again later, happens once", async (_, table, status, callFor) => {
    const call = [...callFor(await begin()), newKey()];
    const before = await everyRow(database);
    const answers = await Promise.all(Array.from({ length: 8 }, () => api.post(...call)));
    const after = await everyRow(database);
    answers.push(await api.post(...call));

    for (const answer of answers) expect([answer.status, answer.body]).toEqual([status, answers[0].body]);
    expect(after[table].length - before[table].length).toBe(1);
    expect(await everyRow(database)).toEqual(after);
  });

  test("a repeat gets the first answer, though the request has moved on", async () => {
    const request = await begin();
    const key = newKey();
    const first = await api.post("ana", `${request.task("ana")}/approve`, {}, key);
    await api.post("ben", `${request.task("ben")}/reject`);
    expect((await api.post("ana", `${request.task("ana")}/approve`, {}, key)).body).toEqual(first.body);
  });

  test("a key is one person's, for one call", async () => {
    const request = await begin();
    const key = newKey();
    await api.post("ana", `${request.task("ana")}/approve`, {}, key);
    const reused = "409 idempotency-key-reused";
    expect(await problemOf(api.post("ana", `${request.task("ana")}/reject`, {}, key))).toBe(reused);
    expect(await problemOf(api.post("ana", `${request.task("ana")}/approve`, { comment: "x" }, key))).toBe(reused);
    expect((await api.post("ben", `${request.task("ben")}/approve`, {}, key)).body.assignee).toBe("ben");
  });

  test("a vote with a key that was used for another is refused, and not counted", async () => {
    const [first, second] = [await begin(), await begin()];
    const key = newKey();
    await api.post("ana", `${first.task("ana")}/approve`, {}, key);
    const before = await everyRow(database);
    expect(await problemOf(api.post("ana", `${second.task("ana")}/approve`, {}, key))).toBe(
      "409 idempotency-key-reused",
    );
    expect(await everyRow(database)).toEqual(before);
  });

  test("a refused call does not use up its key", async () => {
    await api.publish(model);
    const key = newKey();
    expect(await problemOf(api.post("admin", "/requests", { process: "budget" }, key))).toBe("400 invalid-form");
    expect((await api.post("admin", "/requests", starting, key)).status).toBe(201);
  });
});
