import { expect, test } from "vitest";
import { everyRow, onDatabase } from "../../support/databases.js";
import { boundary, catchEvent, element, end, start } from "../../support/models.js";
import { refusalOf, Story, useOffice } from "../../support/office.js";
import { errorsIn } from "../../support/reading.js";
import { endAt, handler, message, model, path, startAt, stepsOf, task, throwEvent } from "./drawing.js";

const awaiting = (key, name = key) => model(key, path(start(), catchEvent("wait", message(name)), task("next")));

onDatabase((database) => {
  const office = useOffice(database);
  const send = (name, more) => office.engine.message({ name, ...more });
  const begin = async (process, more) => new Story(office.engine, (await office.engine.start({ process, ...more })).id);

  test("a message finds its request by business key, and brings its variables", async () => {
    await office.deploy(awaiting("paid"));
    const [first, second] = [await begin("paid", { businessKey: "A-1" }), await begin("paid", { businessKey: "A-2" })];
    const before = await everyRow(database);
    expect(await refusalOf(send("paid"))).toMatchObject({ code: "several-receivers" });
    expect(await refusalOf(send("paid", { businessKey: "A-3" }))).toMatchObject({ code: "no-receiver" });
    expect(await everyRow(database)).toEqual(before);

    const received = await send("paid", { businessKey: "A-2", variables: { amount: 5 } });
    expect(received).toEqual({ requestId: second.id, started: false });
    expect([await stepsOf(first), await stepsOf(second)]).toEqual([[], ["next"]]);
    expect(await second.variables()).toMatchObject({ amount: 5 });
  });

  test("correlation keys must all match: numbers exactly and by value, and text never a number", async () => {
    await office.deploy(awaiting("shipped"));
    const order = 9007199254740993n;
    await begin("shipped", { variables: { order: order - 1n, line: 2 } });
    const request = await begin("shipped", { variables: { order, line: 2 } });
    for (const keys of [
      { order, line: 3 },
      { order, line: "2" },
      { order, unset: null },
    ]) {
      expect(await refusalOf(send("shipped", { keys }))).toMatchObject({ code: "no-receiver" });
    }
    expect(await send("shipped", { keys: { order, line: 2n } })).toMatchObject({ requestId: request.id });
  });

  test("a waiting request goes before a start event, of which only the latest version listens", async () => {
    const starting = (step) =>
      model("ordering", path(startAt("start", message("order")), catchEvent("wait", message("order")), task(step)));
    await office.deploy(starting("old"));
    await office.deploy(starting("new"));
    const { requestId, started } = await send("order", { businessKey: "B-1" });
    expect(started).toBe(true);
    expect(await send("order")).toEqual({ requestId, started: false });
    const request = new Story(office.engine, requestId);
    expect(await stepsOf(request)).toEqual(["new"]);
    expect(await request.read()).toMatchObject({ businessKey: "B-1" });
  });

  test("a second process of a tenant cannot begin with the same message", async () => {
    const starting = (key) => model(key, path(startAt("start", message("claim")), end()));
    await office.deploy(starting("claims"));
    const before = await everyRow(database);
    expect((await refusalOf(office.deploy(starting("refunds")))).message).toBe(
      'The message "claim" already starts the process "claims".',
    );
    expect(await everyRow(database)).toEqual(before);
    await office.deploy(starting("refunds"), { tenant: "north" });
    expect(await send("claim")).toMatchObject({ started: true });
  });

  test("a name can be an expression, on a start event too if it reads no variable", async () => {
    const named = (text) => element("messageEventDefinition", { "flowable:messageExpression": text });
    await office.deploy(
      model("named", path(startAt("start", named("open${1 + 1}")), catchEvent("wait", named("close-${lot}")), end())),
    );
    const { requestId } = await send("open2", { variables: { lot: "x" } });
    await send("close-x");
    expect(await new Story(office.engine, requestId).status()).toBe("completed");
    const [{ message: problem }] = errorsIn(model("named", startAt("start", named("${lot}"))));
    expect(problem).toContain('the variable "lot" is not set');
  });

  test("boundary events: one repeats beside the task, the other takes its place", async () => {
    const request = await office.start(
      model(
        "bounded",
        path(start(), task("ana")),
        path(boundary("nudged", "ana", message("nudge"), { interrupting: false }), task("reply")),
        path(boundary("withdrawn", "ana", message("withdraw")), task("file")),
      ),
    );
    for (const name of ["nudge", "nudge", "withdraw"]) await send(name);
    expect(await stepsOf(request)).toEqual(["file", "reply", "reply"]);
    expect(await request.states("ana")).toEqual(["ana cancelled"]);
    expect(await refusalOf(send("nudge"))).toMatchObject({ code: "no-receiver" });
  });

  test("an interrupting event subprocess, which needs no id, silences the others", async () => {
    const request = await office.start(
      model(
        "handled",
        path(start(), task("ana")),
        handler("asking", message("ask"), [task("answer")], { interrupting: false }),
        handler("stopping", message("stop"), [task("tidy")]).replace(' id="stopping"', ""),
      ),
    );
    await send("ask");
    expect(await stepsOf(request)).toEqual(["ana", "answer"]);
    await send("stop");
    expect(await stepsOf(request)).toEqual(["tidy"]);
    for (const name of ["ask", "stop"]) expect(await refusalOf(send(name))).toMatchObject({ code: "no-receiver" });
    await request.complete("tidy");
    expect(await request.status()).toBe("completed");
  });

  test("a message reaches neither another tenant nor a suspended request", async () => {
    const request = await office.start(awaiting("sealed"), {}, { tenant: "north" });
    for (const from of [{}, { tenant: "south" }, { tenant: "north", actor: { id: "sam", tenant: "south" } }]) {
      expect(await refusalOf(send("sealed", from))).toMatchObject({ code: "no-receiver" });
    }
    await office.engine.suspend({ requestId: request.id });
    expect(await refusalOf(send("sealed", { tenant: "north" }))).toMatchObject({ code: "no-receiver" });
    await office.engine.resume({ requestId: request.id });
    expect(await send("sealed", { tenant: "north" })).toMatchObject({ requestId: request.id });
  });

  test("a message whose request cannot go on changes nothing, and can be sent again", async () => {
    const request = await office.start(
      model("picky", path(start(), catchEvent("wait", message("go")), "${ok}", end())),
    );
    expect(await refusalOf(send("go", { variables: { ok: false } }))).toMatchObject({ code: "no-route" });
    expect(await request.variables()).not.toHaveProperty("ok");
    await send("go", { variables: { ok: true } });
    expect(await request.status()).toBe("completed");
  });

  test("send tasks and message events that throw run their code", async () => {
    const code = (name) => ({ "flowable:expression": "${true}", "flowable:resultVariable": name });
    const request = await office.start(
      model(
        "sending",
        path(
          start(),
          element("sendTask", { id: "send", ...code("sent") }),
          throwEvent("throw", element("messageEventDefinition", code("thrown"))),
          endAt("end", element("messageEventDefinition", code("ended"))),
        ),
      ),
    );
    expect(await request.read()).toMatchObject({
      status: "completed",
      variables: { sent: true, thrown: true, ended: true },
    });
  });
});
