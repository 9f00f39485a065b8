import { describe, expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { bpmn, chain, end, exclusive, flow, start, straight, userTask } from "../../../support/models.js";
import { external } from "./models.js";
import { formOf, useRest } from "./rest.js";

onDatabase((database) => {
  const rest = useRest(database);

  // As doubles, these two are one number. Bodies are written and read as text, so no parser of ours is the judge.
  const odd = "9007199254740993";
  const even = "9007199254740992";

  test("a Long past 2^53 stays exact as approver, variable, operand and filter", async () => {
    const { id: definitionId } = await rest.deploy(
      bpmn(
        "exact",
        start(),
        exclusive("which", "which-other"),
        userTask("review", "${staffId}", { name: "${staffId + 2}" }),
        userTask("other", "${staffId}"),
        external("pay", "exact"),
        end(),
        flow("start", "which"),
        flow("which", "review", `\${staffId == ${odd}}`),
        flow("which", "other"),
        chain("review", "pay", "end"),
        chain("other", "pay"),
      ),
    );
    const begin = (digits) =>
      rest.post(`/process-definition/${definitionId}/start`, `{"variables": {"staffId": {"value": ${digits}}}}`);
    const [instance, neighbour] = [await begin(odd), await begin(even)];
    const [task] = await rest.get("/task", { assignee: odd });
    expect(task).toMatchObject({
      processInstanceId: instance.id,
      taskDefinitionKey: "review",
      name: "9007199254740995",
    });
    expect(await rest.stepsOf(neighbour)).toEqual(["other"]);

    const stored = await rest.call("GET", `/process-instance/${instance.id}/variables/staffId`);
    expect(stored.text).toBe(`{"type":"Long","value":${odd},"valueInfo":{}}`);
    expect((await rest.api.get("admin", `/requests/${instance.id}`)).body.variables.staffId).toBe(odd);
    const filtered = async (operator, digits) => {
      const filters = `{"variables": [{"name": "staffId", "operator": "${operator}", "value": ${digits}}]}`;
      return (await rest.post("/process-instance", filters)).map(({ id }) => id);
    };
    expect(await filtered("eq", odd)).toEqual([instance.id]);
    expect(await filtered("gt", even)).toEqual([instance.id]);
    expect(await filtered("neq", odd)).toEqual([neighbour.id]);

    await rest.post(`/task/${task.id}/assignee`, `{"userId": ${odd}1}`);
    expect((await rest.get(`/task/${task.id}`)).assignee).toBe(`${odd}1`);
    for (const { id } of await rest.get("/task", { processDefinitionKey: "exact" }))
      await rest.post(`/task/${id}/complete`);
    const topic = `{"topicName": "exact", "lockDuration": 1000, "processVariables": {"staffId": ${odd}}}`;
    const fetched = await rest.call(
      "POST",
      "/external-task/fetchAndLock",
      `{"workerId": "w1", "maxTasks": 9, "topics": [${topic}]}`,
    );
    expect(fetched.body.map(({ processInstanceId }) => processInstanceId)).toEqual([instance.id]);
    expect(fetched.text).toContain(`"value":${odd},`);
  });

  test("so does one inside a list, and a decimal with more digits than a double has", async () => {
    const { id } = await rest.run(straight("nested", userTask("review", "ana")));
    const path = `/process-instance/${id}/variables`;
    await rest.post(path, `{"modifications": {"ids": {"value": [${odd}]}, "sum": {"value": 12345678901234567.89}}}`);
    const { text } = await rest.call("GET", `/history/variable-instance?processInstanceId=${id}`);
    expect(text).toContain(`"value":[${odd}]`);
    expect(text).toContain('"value":12345678901234567.89,');
  });

  describe("a task named 审批", () => {
    const model = (key, encoding) =>
      straight(key, userTask("review", "ana", { name: "审批" })).replace("UTF-8", encoding);
    const inGbk = (xml) => Buffer.from(xml.replace("审批", "\xc9\xf3\xc5\xfa"), "latin1");

    test.each([
      ["UTF-8", "utf8", "UTF-8", (xml) => Buffer.from(xml)],
      ["UTF-8 with a byte order mark", "marked", "UTF-8", (xml) => Buffer.from(`\uFEFF${xml}`)],
      ["UTF-16", "utf16", "UTF-16", (xml) => Buffer.from(`\uFEFF${xml}`, "utf16le")],
      ["GBK", "gbk", "GBK", inGbk],
    ])("keeps its name in %s, and the file its bytes", async (_, key, encoding, encode) => {
      const bytes = encode(model(key, encoding));
      const definition = await rest.deploy(bytes, { "deployment-name": "请假" });
      expect(await rest.tasksOf(await rest.start(definition))).toMatchObject([{ name: "审批" }]);
      expect((await rest.get(`/process-definition/${definition.id}/xml`)).bpmn20Xml).toBe(model(key, encoding));
      const path = `/deployment/${definition.deploymentId}`;
      expect((await rest.get(path)).name).toBe("请假");
      const [resource] = await rest.get(`${path}/resources`);
      expect((await rest.call("GET", `${path}/resources/${resource.id}/data`)).bytes).toEqual(bytes);
    });

    test("is refused with its line when the bytes are not what the file declares", async () => {
      const { status, body } = await rest.call(
        "POST",
        "/deployment/create",
        formOf({ "请假.bpmn": inGbk(model("mixed", "UTF-8")) }),
      );
      expect(status).toBe(400);
      expect(body.details["请假.bpmn"].errors).toMatchObject([
        { line: 3, message: expect.stringContaining("encoding") },
      ]);
    });
  });
});
