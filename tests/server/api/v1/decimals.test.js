import { beforeAll, expect, test } from "vitest";
import { useApi } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  extensions,
  field,
  flow,
  form,
  start,
  stepSettings,
  userTask,
} from "../../../support/models.js";

const euros = (name) => ({ name, type: "money", currency: "EUR" });
const editable = extensions(stepSettings({ fields: [{ name: "amount", access: "editable" }] }));
const modelOf = (key, ...fields) =>
  bpmn(
    key,
    start(...fields),
    userTask("check", "ana", {}, key === "own" && editable),
    end(),
    chain("start", "check", "end"),
  );

const own = modelOf(
  "own",
  form(
    euros("amount"),
    { name: "count", type: "integer", initial: "1.0" },
    { name: "weight", type: "number" },
    { name: "dinars", type: "money", currency: "KWD" },
    { name: "items", type: "lines", columns: [euros("price")] },
  ),
);
const peers = modelOf(
  "peers",
  field("count", "long", { default: "2.0" }),
  field("amount", "money"),
  field("rate", "double"),
);
const inferred = bpmn("inferred", start(), userTask("check", "ana"), end(), [
  flow("start", "check", "${amount > 1000 || other == given}"),
  flow("start", "end", "${amount <= 1000}"),
  flow("check", "end"),
]);

const worded = inferred.replace('"inferred"', '"worded"').replace(start(), start(field("amount")));
const converted = inferred.replace('"inferred"', '"converted"').replaceAll("{amount", "{amount.doubleValue()");

onDatabase((database) => {
  const api = useApi(database, { ana: {}, rita: {} });
  beforeAll(async () => {
    for (const model of [own, peers, inferred, worded, converted]) await api.publish(model, { everyoneMayStart: true });
  });
  // As text, because JSON.stringify would drop the zeros.
  const begin = (process, variables) =>
    api.post("rita", "/requests", `{"process": "${process}", "variables": ${variables}}`);
  const problemsOf = async (call) => (await call).body.problems?.map(({ field, problem }) => `${field} ${problem}`);

  test.for([
    ["own", '{"amount": "5.000"}', "amount too-precise"],
    ["own", '{"amount": 5.000}', "amount too-precise"],
    ["own", '{"amount": "５．０００"}', "amount too-precise"],
    ["own", '{"count": "1.000"}', "count not-integer"],
    ["own", '{"count": 1.000}', "count not-integer"],
    ["own", '{"items": [{"price": 12.500}]}', "items.0.price too-precise"],
    ["peers", '{"count": 1.000}', "count not-integer"],
    ["peers", '{"amount": "5.000"}', "amount ambiguous-number"],
    ["peers", '{"rate": 5.000}', "rate ambiguous-number"],
    ["worded", '{"amount": "5.000"}', "amount ambiguous-number"],
    ["converted", '{"amount": "5.000", "other": 1, "given": 2}', "amount ambiguous-number"],
    ["inferred", '{"amount": 5.000, "other": 1, "given": 2}', "amount ambiguous-number"],
  ])("the form of %s refuses %s", async ([process, variables, problem]) => {
    expect(await problemsOf(begin(process, variables))).toEqual([problem]);
  });

  test("as many decimals as a field has are taken, and a model's own default may have more", async () => {
    const variablesOf = async (...call) => (await begin(...call)).body.variables;
    expect(await variablesOf("own", '{"amount": 5.50, "weight": 1.500, "dinars": 5.000}')).toMatchObject({
      amount: "5.5",
      count: 1,
      weight: "1.5",
      dinars: "5",
    });
    expect(await variablesOf("peers", '{"amount": 0.125}')).toMatchObject({ amount: "0.125", count: 2 });
    expect(await variablesOf("inferred", '{"amount": 1500.50, "other": 1.50, "given": [2.0]}')).toMatchObject({
      amount: "1500.5",
      other: 1.5,
      given: [2],
    });
  });

  test("the zeros that a program's JSON writer adds are no decimals, unless they read like thousands", async () => {
    const { body } = await begin("own", '{"amount": 1250.5000, "count": 100.0, "items": [{"price": 1250.500}]}');
    expect(body.variables).toMatchObject({ amount: "1250.5", count: 100, items: [{ price: 1250.5 }] });
    expect((await begin("peers", '{"count": 3.00, "rate": 1250.125}')).body.variables).toMatchObject({ count: 3 });
    expect(await problemsOf(begin("own", '{"amount": 1250.125, "count": 12.50}'))).toEqual([
      "amount too-precise",
      "count not-integer",
    ]);
  });

  test("a step, a correction and a route's preview count decimals too", async () => {
    const request = await api.start("own", { amount: "1" }, "rita");
    const variables = '"variables": {"amount": 5.000}';
    expect(await problemsOf(api.post("ana", `${request.task("ana")}/complete`, `{${variables}}`))).toEqual([
      "amount too-precise",
    ]);
    expect(await problemsOf(api.post("rita", "/processes/own/route-preview", `{${variables}}`))).toEqual([
      "amount too-precise",
    ]);
    const correction = `{"action": "correct", "ids": ["${request.id}"], "reason": "Typo", ${variables}}`;
    expect((await api.post("admin", "/operations/interventions", correction)).body.results).toMatchObject([
      { code: "invalid-form" },
    ]);
  });
});
