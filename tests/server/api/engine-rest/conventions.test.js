import { expect, test } from "vitest";
import { basic } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";
import { review } from "./models.js";
import { useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);

  test("a body that states no length is read, and held to the limit", async () => {
    const send = (path, text) =>
      fetch(new URL(path, rest.url()), {
        method: "POST",
        headers: { authorization: basic("admin") },
        body: new Blob([text]).stream(),
        duplex: "half",
      });
    expect(await (await send("/engine-rest/user/count", '{"id":"nobody"}')).json()).toEqual({ count: 0 });
    expect((await send("/api/v1/users", '{"id":"uma","name":"Uma"}')).status).toBe(201);
    expect((await send("/engine-rest/user/count", " ".repeat(4 * 2 ** 20 + 1))).status).toBe(413);
  });

  test("answers are exactly application/json, commands are empty, and the engine can be named in the path", async () => {
    const { status, headers, body } = await rest.call("GET", "/version");
    expect([status, headers.get("content-type"), body]).toEqual([200, "application/json", { version: "7.24.0" }]);
    expect(await rest.get("/engine")).toEqual([{ name: "default" }]);
    const { id } = await rest.run(review("named"));
    expect(await rest.get("/engine/default/process-instance/", { processDefinitionKey: "named" })).toMatchObject([
      { id },
    ]);
    expect(await rest.call("DELETE", `/engine/default/process-instance/${id}`)).toMatchObject({
      status: 204,
      text: "",
    });
    expect(await rest.refusal("GET", "/engine/other/task")).toMatch(/^404 /);
  });

  test("unknown fields and parameters are ignored, and null means absent", async () => {
    const { id } = await rest.deploy(review("lenient"));
    const body = { variables: null, businessKey: null, startInstructions: [], colour: "red" };
    expect(await rest.post(`/process-definition/${id}/start?colour=red`, body)).toMatchObject({ businessKey: null });
    const filters = { processDefinitionId: id, assignee: null, unassigned: false, tenantIdIn: [], colour: "red" };
    expect(await rest.post("/task/count", filters)).toEqual({ count: 1 });
  });

  test("no filter is ignored: not a misspelt one, another list's, a repeated one or one in a POST's URL", async () => {
    expect(await rest.refusal("GET", "/task?asignee=ana")).toMatch(
      /^400 .*no task filter "asignee". Did you mean "assignee"/,
    );
    for (const path of [
      "/task?businessKey=a",
      "/process-instance/count?status=done",
      "/job?assignee=ana",
      "/task?name=a&name=b",
    ])
      expect(await rest.refusal("GET", path)).toMatch(/^400/);
    expect(await rest.refusal("POST", "/task", { orQueries: [{ businessKey: "a" }] })).toMatch(/^400/);
    expect(await rest.refusal("POST", "/job", { orQueries: [{ jobId: "a" }] })).toMatch(/^400/);
    expect(await rest.post("/user/count?id=nobody", { id: null })).toEqual({ count: 0 });
  });

  test("JSON as Windows saves it is read", async () => {
    expect(await rest.post("/user/count", '\uFEFF{\r\n\t"id": "admin"\r\n}\r\n')).toEqual({ count: 1 });
  });

  test.each([
    ["cut-off JSON", '{"assignee": "a', /^400 InvalidRequestException: The body is not JSON/],
    ["bytes that are not UTF-8", Buffer.from('{"assignee": "\xe9"}', "latin1"), /^400 .*not JSON/],
    ["endless nesting", "[".repeat(200_000), /^400 .*nested more than 50 deep/],
    ["a list for an object", "[]", /^400 .*must be an object/],
    ["a NUL", { assignee: "a\0" }, /^400 .*assignee: holds a character/],
    ["a date with no offset", { dueBefore: "2030-01-07T09:00:00" }, /^400 .*dueBefore: must be a date like/],
    ["a day that does not exist", { dueBefore: "2030-02-30T09:00:00.000+0000" }, /^400 .*dueBefore/],
    ["a word for a switch", { assigned: "yes" }, /^400 .*assigned/],
  ])("%s is refused by name", async (_, body, refusal) => {
    expect(await rest.refusal("POST", "/task", body)).toMatch(refusal);
  });

  test.each(["POST /task/7/submit-form", "GET /decision-definition", "GET /process-definition/statistics"])(
    "%s, which only Camunda has, says so",
    async (line) => {
      const [method, path] = line.split(" ");
      expect(await rest.refusal(method, path)).toBe(
        `501 RestException: ${method} /engine-rest${path} is not supported yet.`,
      );
    },
  );
});
