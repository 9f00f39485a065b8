import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { element, extensions, straight, userTask } from "../../support/models.js";
import { formOf, useRest } from "../api/engine-rest/rest.js";

const dmn = (id, limit, x = 0) => `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">
  <decision id="${id}"><literalExpression><text>amount &lt; ${limit}</text></literalExpression></decision>
  <DMNDI><Bounds x="${x}"/></DMNDI></definitions>`;
const ruleTask = (decisionRef) => element("businessRuleTask", { id: "work", "camunda:decisionRef": decisionRef });
const groovy = (source, more) =>
  element("scriptTask", { id: "work", scriptFormat: "groovy", ...more }, element("script", {}, source));
const withRate = (rate) =>
  element(
    "serviceTask",
    { id: "work", "camunda:class": "acme.Tax" },
    extensions(element("camunda:field", { name: "rate", stringValue: rate })),
  );

onDatabase((database) => {
  const rest = useRest(database);
  const { api } = rest;
  const deploy = (key, task, files, fields) =>
    rest.post(
      "/deployment/create",
      formOf(
        { [`${key}.bpmn`]: straight(key, task, userTask("check", "admin")), ...files },
        { "deployment-name": key, ...fields },
      ),
    );
  const unbound = async (key) => (await api.get("admin", `/processes/${key}/bindings`)).body.unbound;
  async function bind(key) {
    const bindings = { [(await unbound(key))[0]]: { kind: "expression", expression: "${true}" } };
    expect((await api.call("admin", "PATCH", `/processes/${key}/bindings`, { bindings })).body.unbound).toEqual([]);
  }

  test.each([
    ["whole", {}],
    ["changed", { "deploy-changed-only": "true" }],
  ])(
    "a rule task's binding ends when its decision changes, and not when it is only moved (%s)",
    async (key, fields) => {
      await deploy(key, ruleTask(key), { "a.dmn": dmn(key, 1000) }, fields);
      await bind(key);
      await deploy(key, ruleTask(key), { "a.dmn": dmn(key, 1000, 50), "b.dmn": dmn(`${key}Other`, 1) }, fields);
      expect(await unbound(key)).toEqual([]);
      await deploy(key, ruleTask(key), { "renamed.dmn": dmn(key, 10) }, fields);
      expect(await unbound(key)).toEqual(["rules:work"]);
      expect(await rest.refusal("POST", `/process-definition/key/${key}/start`, {})).toMatch(
        /Nothing implements rules:work/,
      );
    },
  );

  test("a changed decision cannot be deployed alone while a binding stands in for it", async () => {
    await deploy("apart", ruleTask("apart"), { "apart.dmn": dmn("apart", 1000) });
    await bind("apart");
    await rest.post("/deployment/create", formOf({ "apart.dmn": dmn("apart", 1000) }));
    expect(await rest.refusal("POST", "/deployment/create", formOf({ "apart.dmn": dmn("apart", 10) }))).toMatch(
      /^400 .*in the process "apart" the binding of rules:work stands in for it/,
    );
  });

  test.each([
    [
      "script",
      groovy("ok = a &lt; 1000"),
      groovy("\n   ok = a &lt; 1000\n", { name: "Check" }),
      groovy("ok = a &lt; 10"),
    ],
    ["decision", ruleTask("small"), ruleTask("small"), ruleTask("large")],
    ["fields", withRate("0.1"), withRate("0.1"), withRate("0.2")],
  ])("a binding ends when the file changes its %s, and the upload says so", async (key, first, same, changed) => {
    const upload = async (task) => (await api.upload(straight(key, task))).body;
    await upload(first);
    await bind(key);
    expect((await upload(same)).unbound).toEqual([]);
    const { unbound, findings } = await upload(changed);
    expect(unbound).toHaveLength(1);
    expect(findings).toContainEqual(expect.objectContaining({ rule: "binding-ended", elementId: "work" }));
  });

  test("a binding ends when the script file that it stands in for changes", async () => {
    const task = groovy("", { "camunda:resource": "deployment://scripts/limit.groovy" });
    await deploy("filed", task, { "limit.groovy": "a < 1000" });
    await bind("filed");
    await deploy("filed", task, { "limit.groovy": "a < 1000" });
    expect(await unbound("filed")).toEqual([]);
    await deploy("filed", task, { "limit.groovy": "a < 10" });
    expect(await unbound("filed")).toEqual(["script:work"]);
  });
});
