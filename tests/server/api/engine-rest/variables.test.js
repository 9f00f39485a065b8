import { beforeAll, expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { dispatch, review } from "./models.js";
import { untyped, useRest } from "./rest.js";

const order = { objectTypeName: "com.example.Order", serializationDataFormat: "application/json" };
const javaList = { objectTypeName: "java.util.ArrayList", serializationDataFormat: "application/json" };

onDatabase((database) => {
  const rest = useRest(database);
  let definition;
  beforeAll(async () => {
    definition = await rest.deploy(review("holder"));
  });
  const variablesPath = async (values) => `/process-instance/${(await rest.start(definition, values)).id}/variables`;

  test.each([
    [{ value: "007" }, "String", "007"],
    [{ value: "2030-01-07T09:00:00.000+0000" }, "String", "2030-01-07T09:00:00.000+0000"],
    [{ value: 7 }, "Integer", 7],
    [{ value: 2 ** 31 }, "Long", 2 ** 31],
    [{ value: 0.1 }, "Double", 0.1],
    [{ value: false }, "Boolean", false],
    [{}, "Null", null],
    [{ value: [1, "a"] }, "Object", '[1,"a"]', javaList],
    [{ type: "long", value: 5 }, "Long", 5],
    [{ type: "Long", value: "-9223372036854775808" }, "Long", -(2n ** 63n)],
    [{ type: "Integer", value: "5" }, "Integer", 5],
    [{ type: "Short", value: 5 }, "Short", 5],
    [{ type: "Double", value: 1 }, "Double", 1],
    [{ type: "String", value: 5 }, "String", "5"],
    [{ type: "Boolean", value: "true" }, "Boolean", true],
    [{ type: "Long", value: null }, "Long", null],
    [{ type: "Date", value: "2030-01-07T17:00:00.250+0800" }, "Date", "2030-01-07T09:00:00.250+0000"],
    [{ type: "Bytes", value: "AP8=" }, "Bytes", "AP8="],
    [{ type: "Xml", value: "<a/>" }, "Xml", "<a/>"],
    [{ type: "json", value: '{"b": 1.10, "a": 2}' }, "Json", '{"b": 1.10, "a": 2}'],
    [{ type: "Object", value: '{"total": 3}', valueInfo: order }, "Object", '{"total": 3}', order],
  ])("%j reads back as %s", async (sent, type, value, valueInfo = {}) => {
    const path = `${await variablesPath()}/v`;
    await rest.put(path, sent);
    expect(await rest.get(path, { deserializeValue: false })).toEqual({ type, value, valueInfo });
  });

  test.each([
    [{ type: "LONG", value: 5 }, 'unknown type "LONG"'],
    [{ type: "Integer", value: 5.5 }, "whole number"],
    [{ type: "Integer", value: 2 ** 31 }, "to 2147483647"],
    [{ type: "Short", value: 40_000 }, "to 32767"],
    [{ type: "Long", value: "9223372036854775808" }, "to 9223372036854775807"],
    [{ type: "Double", value: "1,5" }, "must be a number"],
    [{ type: "Boolean", value: "yes" }, "Boolean"],
    [{ type: "Date", value: "07/01/2030" }, "must be a date like"],
    [{ type: "Json", value: { a: 1 } }, "serialized form"],
    [{ type: "Json", value: "{a" }, "not JSON"],
    [{ type: "Bytes", value: "not base64!" }, "base64"],
    [{ type: "File", value: "AP8=" }, "filename"],
    [{ type: "Object", value: "{}" }, "objectTypeName"],
    [
      {
        type: "Object",
        value: "rO0=",
        valueInfo: { ...order, serializationDataFormat: "application/x-java-serialized-object" },
      },
      "Java serialization",
    ],
    [{ value: "a\0" }, "cannot be stored"],
  ])("%j is refused, along with the variables beside it", async (sent, cause) => {
    const path = await variablesPath();
    const refusal = await rest.refusal("POST", path, { modifications: { fine: { value: 1 }, odd: sent } });
    expect(refusal).toMatch(/^400 .*"odd"/);
    expect(refusal).toContain(cause);
    expect(Object.keys(await rest.get(path))).toEqual(["initiator"]);
  });

  test("an Object is shown as JSON unless its text is asked for", async () => {
    const path = await variablesPath();
    await rest.put(`${path}/order`, { type: "Object", value: '{"total": 3}', valueInfo: order });
    expect((await rest.get(path)).order).toEqual({ type: "Object", value: { total: 3 }, valueInfo: order });
    expect((await rest.get(path, { deserializeValues: false })).order.value).toBe('{"total": 3}');
  });

  test("a File shows its details, and its content is a download", async () => {
    const path = `${await variablesPath()}/scan`;
    const valueInfo = { filename: "发票.html", mimeType: "text/html", encoding: "UTF-8" };
    await rest.put(path, { type: "File", value: btoa("<b>paid</b>"), valueInfo });
    expect(await rest.get(path)).toEqual({ type: "File", value: null, valueInfo });
    const { text, headers } = await rest.call("GET", `${path}/data`);
    expect([text, headers.get("content-type")]).toEqual(["<b>paid</b>", "text/html; charset=UTF-8"]);
    expect(headers.get("content-disposition")).toMatch(/^attachment;/);

    await rest.put(path, { type: "File", value: "", valueInfo: { filename: "a\r\nb", mimeType: "a/b\r\nx-odd: 1" } });
    expect((await rest.call("GET", `${path}/data`)).headers.get("content-type")).toBe("application/octet-stream");

    const form = new FormData();
    form.set("data", new Blob([Buffer.from([0, 255])], { type: "image/png" }), "stamp.png");
    form.set("valueType", "File");
    await rest.post(`${path}/data`, form);
    expect((await rest.get(path)).valueInfo).toEqual({ filename: "stamp.png", mimeType: "image/png" });
    expect((await rest.call("GET", `${path}/data`)).bytes).toEqual(Buffer.from([0, 255]));
  });

  test("variables are changed and deleted together, and the older Java client's field counts", async () => {
    const path = await variablesPath({ old: 1, kept: 2, last: 3 });
    await rest.post(path, { modifications: untyped({ kept: 20 }), deletions: ["old", "initiator"] });
    await rest.post(path, { workerId: "w1", variables: untyped({ added: 4 }) });
    await rest.delete(`${path}/last`);
    expect(Object.entries(await rest.get(path)).map(([name, { value }]) => `${name}=${value}`)).toEqual([
      "added=4",
      "kept=20",
    ]);
    expect(await rest.refusal("GET", `${path}/old`)).toMatch(/^404 .*"old"/);
  });

  test("a task's local variable hides the instance's, and only there", async () => {
    const instance = await rest.start(definition, { note: "outer", days: 2 });
    const [{ id }] = await rest.tasksOf(instance);
    await rest.put(`/task/${id}/localVariables/note`, { value: "inner" });
    await rest.put(`/task/${id}/variables/days`, { value: 3 });
    expect(Object.keys(await rest.get(`/task/${id}/localVariables`))).toEqual(["note"]);
    expect(await rest.get(`/task/${id}/variables`)).toMatchObject(untyped({ note: "inner", days: 3 }));
    expect(await rest.get(`/process-instance/${instance.id}/variables`)).toMatchObject(
      untyped({ note: "outer", days: 3 }),
    );
    expect(await rest.tasksOf(instance, { taskVariables: "note_eq_inner" })).toHaveLength(1);
    expect(await rest.tasksOf(instance, { taskVariables: "note_eq_outer" })).toEqual([]);
  });

  test("a transient variable routes its call, and is not stored", async () => {
    const variables = { parcels: { value: 1, valueInfo: { transient: true } } };
    const { id } = await rest.run(dispatch("fleeting"), {}, { variables });
    expect(await rest.get("/external-task", { processInstanceId: id })).toMatchObject([{ activityId: "bike" }]);
    expect(await rest.get("/history/variable-instance", { processInstanceId: id, variableName: "parcels" })).toEqual(
      [],
    );
  });

  test("a variable may be named like a property of every object", async () => {
    const path = await variablesPath();
    await rest.post(path, { modifications: untyped({ constructor: "Ana", toString: 1 }) });
    expect((await rest.get(`${path}/constructor`)).value).toBe("Ana");
    expect(await rest.refusal("GET", `${path}/valueOf`)).toMatch(/^404 /);
    await rest.post(path, '{"modifications": {"__proto__": {"value": 1}}}');
    expect((await rest.call("GET", path)).text).toContain('"__proto__":{"type":"Integer","value":1,');
  });
});
