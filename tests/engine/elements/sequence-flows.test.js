import { expect, test } from "vitest";
import { everyRow, onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  element,
  end,
  exclusive,
  flow,
  parallel,
  start,
  straight,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

/** The node `split` has flows to Ana's and Ben's tasks, with conditions, and to Cy's with none. */
const splitting = (split, { toCy = true } = {}) =>
  bpmn(
    "route",
    ...[start(), split, userTask("a", "ana"), userTask("b", "ben"), userTask("c", "cy"), chain("start", "split")],
    ...[toCy && flow("split", "c"), flow("split", "a", "${amount > 10}"), flow("split", "b", "${amount > 5}")],
  );
const guarded = (condition) => bpmn("route", start(), end(), flow("start", "end", condition));

onDatabase((database) => {
  const office = useOffice(database);
  const openAfter = async (model, variables) => (await office.start(model, variables)).open();

  test("plain and manual tasks do not wait", async () => {
    const model = straight("post", element("task", { id: "sort" }), element("manualTask", { id: "carry" }));
    const request = await office.start(model);
    const entered = await request.events("element-entered");
    expect(entered.map((event) => event.element)).toEqual(["start", "sort", "carry", "end"]);
    expect(await request.status()).toBe("completed");
  });

  test("an exclusive gateway takes the first true flow in the file, and its default only if none is", async () => {
    const model = splitting(exclusive("split", "split-c"));
    expect(await openAfter(model, { amount: 11 })).toEqual(["a: ana"]);
    expect(await openAfter(model, { amount: 10 })).toEqual(["b: ben"]);
    expect(await openAfter(model, { amount: 5 })).toEqual(["c: cy"]);
  });

  test("an exclusive gateway evaluates nothing after the flow that it takes", async () => {
    const model = splitting(exclusive("split", "split-c")).replace("amount &#62; 5", "unset");
    expect(await openAfter(model, { amount: 11 })).toEqual(["a: ana"]);
  });

  test("an activity takes every true flow, and its default only if none is", async () => {
    const model = splitting(element("task", { id: "split", default: "split-c" }));
    expect(await openAfter(model, { amount: 11 })).toEqual(["a: ana", "b: ben"]);
    expect(await openAfter(model, { amount: 5 })).toEqual(["c: cy"]);
  });

  test("a parallel gateway ignores conditions", async () => {
    expect(await openAfter(splitting(parallel("split")))).toEqual(["c: cy", "a: ana", "b: ben"]);
  });

  test("with no flow to take, the call is refused and the task stays open", async () => {
    const request = await office.start(splitting(userTask("split", "dee"), { toCy: false }), { amount: 1 });
    expect(await refusalOf(request.complete("dee"))).toMatchObject({ code: "no-route", elementId: "split" });
    expect(await request.open()).toEqual(["split: dee"]);
  });

  test("an unknown variable is named, with its element", async () => {
    expect(await refusalOf(office.start(guarded("${amuont > 5}"), { amount: 9 }))).toMatchObject({
      code: "unknown-variable",
      variable: "amuont",
      elementId: "start-end",
    });
  });

  test.each(["true", null, 1])("a condition that yields %j is an error", async (ready) => {
    expect(await refusalOf(office.start(guarded("${ready}"), { ready }))).toMatchObject({ code: "expression-failed" });
  });

  test("a join waits for a branch that splits and merges, and fires once", async () => {
    const model = bpmn(
      "errands",
      ...[start(), parallel("fork"), parallel("join"), exclusive("split", "split-merge"), exclusive("merge")],
      ...[userTask("a", "ana"), userTask("b", "ben"), userTask("c", "cy"), chain("start", "fork", "a", "join", "c")],
      ...[chain("fork", "split", "merge", "join"), flow("split", "b", "${true}"), chain("b", "merge")],
    );
    const request = await office.start(model);
    await request.complete("ana");
    expect(await request.open()).toEqual(["b: ben"]);
    await request.complete("ben");
    expect(await request.open()).toEqual(["c: cy"]);
    expect(await request.complete("cy")).toMatchObject({ requestStatus: "completed" });
  });

  test("a request runs until its last branch ends", async () => {
    const model = bpmn("two", start(), end(), userTask("a", "ana"), chain("start", "end"), chain("start", "a", "end"));
    const request = await office.start(model);
    expect(await request.status()).toBe("running");
    expect(await request.complete("ana")).toMatchObject({ requestStatus: "completed" });
  });

  test.each([
    ["a loop that never waits", chain("start", "spin", "spin")],
    ["a loop that multiplies its tokens", [chain("start", "spin", "spin"), chain("spin", "again", "spin")]],
  ])("%s is refused, and leaves nothing", async (_, flows) => {
    await office.deploy(
      bpmn(
        "endless",
        start(),
        ["spin", "again"].map((id) => element("task", { id })),
        flows,
      ),
    );
    const before = await everyRow(database);
    expect(await refusalOf(office.engine.start({ process: "endless" }))).toMatchObject({ code: "limit-reached" });
    expect(await everyRow(database)).toEqual(before);
  });
});
