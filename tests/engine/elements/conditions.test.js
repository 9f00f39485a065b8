import { expect, test } from "vitest";
import { typedEntries } from "../../../engine/base/value.ts";
import { onDatabase } from "../../support/databases.js";
import { boundary, catchEvent, serviceTask, start } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { conditional, handler, model, path, stepsOf, task, visitsTo } from "./drawing.js";

const waiting = model("waiting", path(start(), catchEvent("wait", conditional("${stock > 5}")), task("next")));
const watching = (attributes) =>
  model(
    "watching",
    path(start(), task("ana")),
    path(boundary("changed", "ana", conditional("${stock > 5}", attributes), { interrupting: false }), task("look")),
  );

onDatabase((database) => {
  const office = useOffice(database);
  async function set(request, values) {
    await office.integration.setVariables({ requestId: request.id }, typedEntries(values));
    return stepsOf(request);
  }

  test("a catch event passes if its condition holds already, and otherwise waits, even for an unset variable", async () => {
    expect(await stepsOf(await office.start(waiting, { stock: 6 }))).toEqual(["next"]);
    const request = await office.start(waiting);
    expect(await set(request, { stock: 5 })).toEqual([]);
    expect(await set(request, { stock: 6 })).toEqual(["next"]);
  });

  test("a condition that cannot be evaluated refuses the change", async () => {
    const request = await office.start(waiting, { stock: 1 });
    expect(await refusalOf(set(request, { stock: "many" }))).toMatchObject({ code: "expression-failed" });
    expect(await request.variables()).toMatchObject({ stock: 1 });
  });

  test("variableName and variableEvents narrow the changes that count", async () => {
    const any = await office.start(watching());
    await set(any, { stock: 6 });
    expect(await set(any, { other: 1 })).toEqual(["ana", "look", "look"]);

    const narrow = await office.start(
      watching({ "flowable:variableName": "stock", "flowable:variableEvents": "update" }),
    );
    await set(narrow, { stock: 6 });
    expect(await set(narrow, { other: 1 })).toEqual(["ana"]);
    expect(await set(narrow, { stock: 7 })).toEqual(["ana", "look"]);
  });

  test("a boundary condition that holds on entry interrupts before a task is made", async () => {
    const xml = model(
      "early",
      path(start(), task("ana")),
      path(boundary("off", "ana", conditional("${off}")), task("ben")),
    );
    const { tasks } = await (await office.start(xml, { off: true })).read();
    expect(tasks.map(({ step }) => step)).toEqual(["ben"]);
  });

  test("a task's answer starts an event subprocess before the path goes on", async () => {
    const xml = model(
      "alarm",
      path(start(), task("ana"), task("pay")),
      handler("fraud", conditional("${fraud}"), [task("audit")]),
    );
    const request = await office.start(xml);
    await request.complete("ana", { variables: { fraud: true } });
    expect(await stepsOf(request)).toEqual(["audit"]);
    expect(await visitsTo(request, "pay")).toBe(0);
  });

  test.each([
    [7, ["next"]],
    [1, []],
  ])("a change while suspended is looked at after resuming, by the last value (%i)", async (stock, steps) => {
    const request = await office.start(waiting);
    await office.engine.suspend({ requestId: request.id });
    await set(request, { stock: 6 });
    await set(request, { stock });
    await office.engine.runDueJobs();
    expect(await stepsOf(request)).toEqual([]);
    await office.engine.resume({ requestId: request.id });
    await office.engine.runDueJobs();
    expect(await stepsOf(request)).toEqual(steps);
    expect([...(await database.sql`select id from job where root_id = ${request.id}`)]).toEqual([]);
  });

  test("a handler that sets off its own condition ends at the limit of moves", async () => {
    const again = serviceTask("again", "${true}", { "flowable:resultVariable": "on" });
    const xml = model(
      "feedback",
      path(start(), task("ana")),
      handler("echo", conditional("${on}"), [again], { interrupting: false }),
    );
    expect(await refusalOf(office.start(xml, { on: true }))).toMatchObject({ code: "limit-reached" });
  });
});
