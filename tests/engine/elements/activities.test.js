import { describe, expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  boundary,
  element,
  exclusive,
  executionListener,
  extensions,
  inCamunda,
  loop,
  serviceTask,
  start,
  straight,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { message, model, parameters, path, stepsOf, subProcess, task, text, through, times } from "./drawing.js";

const skipping = { _FLOWABLE_SKIP_EXPRESSION_ENABLED: true };
const counting = (loop) => serviceTask("count", "${runs + 1}", { "flowable:resultVariable": "runs" }, loop);

onDatabase((database) => {
  const office = useOffice(database);
  const begin = (parts, variables) => office.start(model("activity", path(start(), ...parts, task("next"))), variables);

  describe("parameters", () => {
    test("inputs are local, outputs are not, and both can be lists and maps", async () => {
      const list = element(
        "flowable:list",
        {},
        element("flowable:value", {}, "${name}"),
        element("flowable:value", {}, "b"),
      );
      const map = element("flowable:map", {}, element("flowable:entry", { key: "all" }, "${people}"));
      const request = await begin(
        [task("ana", parameters({ inputs: { name: "inner", people: list }, outputs: { result: map } }))],
        { name: "outer" },
      );
      await request.complete("ana");
      expect(await request.variables()).toEqual({ initiator: "rita", name: "outer", result: { all: ["inner", "b"] } });
    });

    test("an output that cannot be evaluated refuses the completion", async () => {
      const request = await begin([task("ana", parameters({ outputs: { total: "${net + 1}" } }))]);
      expect(await refusalOf(request.complete("ana"))).toMatchObject({ code: "unknown-variable", variable: "net" });
      expect(await stepsOf(request)).toEqual(["ana"]);
    });

    test("a subprocess's data object hides the process's variable", async () => {
      const data = element(
        "dataObject",
        { id: "data", name: "runs", itemSubjectRef: "long" },
        extensions(element("flowable:value", {}, "7")),
      );
      const seen = serviceTask("look", "${runs}", { "flowable:resultVariable": "seen" });
      const request = await begin([subProcess("sub", data, through("sub", counting(), seen))], { runs: 0 });
      expect(await request.variables()).toMatchObject({ runs: 0, seen: 8n });
    });
  });

  describe("skipExpression", () => {
    const skippable = [userTask("ana", "ana", { "flowable:skipExpression": "${small}" })];

    test.each([
      [{ small: true }, "ana"],
      [{ small: false, ...skipping }, "ana"],
      [{ small: true, ...skipping }, "next"],
      [{ small: true, ...skipping, _ACTIVITI_SKIP_EXPRESSION_ENABLED: false }, "ana"],
    ])("with %o leads to %s", async (variables, step) => {
      expect(await stepsOf(await begin(skippable, variables))).toEqual([step]);
    });

    test("on a flow it replaces the condition", async () => {
      const xml = model(
        "flows",
        path(start(), exclusive("choice"), "${false}", task("ana")),
        path("choice", "${true}", task("ben")),
      ).replace('id="choice-ana"', '$& flowable:skipExpression="${true}"');
      expect(await stepsOf(await office.start(xml))).toEqual(["ben"]);
      expect(await stepsOf(await office.start(xml, skipping))).toEqual(["ana"]);
    });
  });

  test.each([
    [{}, "${runs < 3}", 3],
    [{}, "${false}", 1],
    [{ testBefore: true }, "${false}", 0],
    [{ loopMaximum: 2 }, "${true}", 2],
    [{ testBefore: true }, "${loopCounter < 4}", 4],
  ])("a standard loop with %o and %s runs %i times", async (attributes, condition, runs) => {
    const request = await begin(
      [counting(element("standardLoopCharacteristics", attributes, text("loopCondition", condition)))],
      { runs: 0n },
    );
    expect(await request.variables()).toMatchObject({ runs: BigInt(runs) });
    expect(await stepsOf(request)).toEqual(["next"]);
  });

  test("an instance that is asyncAfter stops behind its end listeners, which run once even if it is then cancelled", async () => {
    const listener = extensions(executionListener("end", "${execution.setVariable('ends', ends + 1)}"));
    const xml = straight("held", element("task", { id: "work" }, listener, times(2, { "flowable:asyncAfter": true })));
    const [cancelled, finished] = [
      await office.start(inCamunda(xml), { ends: 0 }),
      await office.start(inCamunda(xml), { ends: 0 }),
    ];
    expect(await finished.read()).toMatchObject({ status: "running", variables: { ends: 2n } });
    await office.engine.cancel({ requestId: cancelled.id });
    await office.engine.runDueJobs();
    expect(await cancelled.variables()).toMatchObject({ ends: 2n });
    expect(await finished.read()).toMatchObject({ status: "completed", variables: { ends: 2n } });
  });

  describe("aggregation", () => {
    const users = ["ana", "ben"];
    const scoring = (inside) =>
      userTask("score", "${user}", {}, loop("users").replace(" />", `>${inside}</multiInstanceLoopCharacteristics>`));
    const aggregated = (attributes) =>
      scoring(
        extensions(
          element(
            "flowable:variableAggregation",
            { target: "scores", ...attributes },
            element("variable", { source: "points" }),
            element("variable", { sourceExpression: "${user}", target: "by" }),
          ),
        ),
      );

    test("lists the instances in their own order, and keeps their variables out of the process", async () => {
      const request = await begin([aggregated()], { users, points: 0 });
      await request.complete("ben", { variables: { points: 2 } });
      expect(await request.variables()).not.toHaveProperty("scores");
      await request.complete("ana", { variables: { points: 1 } });
      expect(await request.variables()).toMatchObject({
        points: 0,
        scores: [
          { by: "ana", points: 1 },
          { by: "ben", points: 2 },
        ],
      });
      expect(await (await begin([aggregated()], { users: [] })).variables()).toMatchObject({ scores: [] });
    });

    test("an overview shows the running instances too, and goes if the activity is cancelled", async () => {
      const stopped = path(boundary("stopped", "score", message("stop")), task("next"));
      const xml = model("overview", path(start(), aggregated({ createOverviewVariable: true })), stopped);
      const request = await office.start(xml, { users });
      await request.complete("ben", { variables: { points: 2 } });
      expect((await request.variables()).scores).toEqual([{ by: "ana" }, { by: "ben", points: 2 }]);
      await office.engine.message({ name: "stop" });
      expect(await request.variables()).not.toHaveProperty("scores");
    });

    test.each([
      [false, [{ by: "ana" }, { by: "ben" }]],
      [true, [{}, {}]],
    ])("an overview can read each instance's task (async: %s)", async (async, scores) => {
      const activity = aggregated({ createOverviewVariable: true })
        .replace('sourceExpression="${user}"', 'sourceExpression="${task:get(own).assignee}"')
        .replace('id="score"', `$& flowable:taskIdVariableName="own" flowable:async="${async}"`);
      expect((await (await begin([activity], { users })).variables()).scores).toEqual(scores);
    });

    test("an overview follows what happens inside an instance that still runs", async () => {
      const overview = element(
        "flowable:variableAggregation",
        { target: "scores", createOverviewVariable: true },
        element("variable", { source: "points" }),
      );
      const request = await begin([
        subProcess("each", times(2, {}, extensions(overview)), through("each", task("ana"), task("ben"))),
      ]);
      await request.complete("ana", { variables: { points: 1 } });
      expect((await request.variables()).scores).toEqual([{ points: 1 }, {}]);
    });

    test("loopDataOutputRef collects each outputDataItem", async () => {
      const request = await begin(
        [scoring(text("loopDataOutputRef", "scores") + element("outputDataItem", { name: "points" }))],
        { users },
      );
      await request.complete("ben", { variables: { points: 2 } });
      await request.complete("ana", { variables: { points: 1 } });
      expect(await request.variables()).toMatchObject({ scores: [1, 2] });
    });
  });
});
