import { expect, test } from "vitest";
import { problemOf, useApi } from "../../../support/api.js";
import { everyRow, onDatabase } from "../../../support/databases.js";
import { straight, userTask } from "../../../support/models.js";

/** Its start form takes any JSON as `note`. */
const memo = straight("memo", userTask("read", "ana", { name: "Read ${note}" }));
const withNote = (json) => `{"process": "memo", "variables": {"note": ${json}}}`;

onDatabase((database) => {
  const api = useApi(database, { ana: {} });

  test.each([
    ["cut-off JSON", '{"process": "memo"'],
    ["a list", "[]"],
    ["null", "null"],
    ["no process", "{}"],
    ["a misspelt member", '{"process": "memo", "variable": {}}'],
    ["a list of variables", '{"process": "memo", "variables": []}'],
    ["two values for one name", '{"process": "other", "process": "memo"}'],
    ["bytes that are not UTF-8", Buffer.from(withNote('"\xff"'), "latin1")],
    ["NUL in the key", '{"process": "memo\\u0000"}'],
    ["NUL in a value", withNote('["a\\u0000"]')],
    ["half a surrogate pair", withNote('"\\ud83d"')],
    ["an enormous number", withNote("1e999999999")],
    ["a number past any decimal", withNote("1e99999999999999999999")],
    ["a number below any decimal", withNote("1e-99999999999999999999")],
    ["deep nesting", withNote("[".repeat(100_000) + "]".repeat(100_000))],
  ])("a start with %s is refused, and changes nothing", async (_, body) => {
    await api.publish(memo);
    const before = await everyRow(database);
    expect(await problemOf(api.post("admin", "/requests", body))).toBe("400 invalid-input");
    expect(await everyRow(database)).toEqual(before);
  });

  test("what was left out is called missing", async () => {
    expect((await api.post("admin", "/requests", {})).body.detail).toBe("process: is missing.");
  });

  test.each([
    { comment: "a\0" },
    { comment: "a".repeat(5001) },
    { comment: 5 },
    { revision: -1 },
    { revision: 99 },
    { revision: 2 ** 40 },
    { override: true },
  ])("a decision with bad input is refused, and the task stays open (%#)", async (body) => {
    const request = await api.start(await api.publish(memo));
    expect(await problemOf(api.post("ana", `${request.task("ana")}/complete`, body))).toBe("400 invalid-input");
    expect((await api.get("ana", request.path)).body.tasks).toMatchObject([{ state: "open" }]);
  });

  test("a member named __proto__ is plain data", async () => {
    const note = '{"__proto__":{"admin":true}}';
    await api.publish(memo);
    const { id } = (await api.post("admin", "/requests", withNote(note))).body;
    expect(JSON.stringify((await api.get("ana", `/requests/${id}`)).body.variables.note)).toBe(note);
  });

  test("NUL in a path or query is bad input", async () => {
    expect(await problemOf(api.get("admin", "/requests/a%00"))).toBe("400 invalid-input");
    expect(await problemOf(api.post("admin", "/tasks/a%00/approve"))).toBe("400 invalid-input");
    expect(await problemOf(api.upload(memo, "admin", "?tenant=%00"))).toBe("400 invalid-input");
  });

  test("a JSON body above 1 MB is too large", async () => {
    expect(await problemOf(api.post("admin", "/requests", withNote(`"${"a".repeat(2 ** 20)}"`)))).toBe("413 too-large");
  });

  test("a call that does not exist is a problem document too", async () => {
    expect(await problemOf(api.get("admin", "/nothing"))).toBe("404 not-found");
  });
});
