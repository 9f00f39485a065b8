import { describe, expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { boundary, exclusive, parallel, serviceTask, start } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import {
  cancel,
  compensate,
  dialects,
  endAt,
  handler,
  model,
  node,
  path,
  startAt,
  stepsAfter,
  stepsOf,
  subProcess,
  task,
  through,
  throwEvent,
  times,
  undone,
} from "./drawing.js";

/** A handler that appends this text to the variable `log`. */
const logging = (id, text) => serviceTask(id, `\${execution.setVariable('log', log.concat(${text}))}`);
const done = (id) => node("task", id);
const undoable = (...ids) => ids.map((id) => undone(id, logging(`undo-${id}`, `'${id} '`)));

onDatabase((database) => {
  const office = useOffice(database);
  const begin = (...parts) => office.start(dialects.countersign(model("trip", parts)), { log: "" });
  const logOf = async (request) => (await request.variables()).log.trim();

  test("finished activities are undone newest first and once, and unfinished ones are not", async () => {
    const request = await begin(
      path(start(), done("hotel"), done("car"), throwEvent("undo", compensate()), throwEvent("again", compensate())),
      path("start", task("flight")),
      undoable("hotel", "car", "flight"),
    );
    expect(await logOf(request)).toBe("car hotel");
  });

  test("activityRef undoes that activity alone", async () => {
    const request = await begin(
      path(start(), done("hotel"), done("car"), endAt("undo", compensate("hotel"))),
      undoable("hotel", "car"),
    );
    expect([await logOf(request), await request.status()]).toEqual(["hotel", "completed"]);
  });

  test("each instance of a subprocess is undone with the variables that it had", async () => {
    const content = [through("each", done("book")), undone("book", logging("unbook", "loopCounter"))];
    const request = await begin(
      path(start(), subProcess("each", times(3, { sequential: true }), content), throwEvent("undo", compensate())),
    );
    expect(await logOf(request)).toBe("210");
  });

  test("a compensation event subprocess takes over, and undoes the inside only if it throws again", async () => {
    const trip = (...steps) => {
      const content = [through("sub", done("hotel")), undoable("hotel"), handler("own", compensate(), steps)];
      return begin(path(start(), subProcess("sub", content), throwEvent("undo", compensate())));
    };
    expect(await logOf(await trip(logging("note", "'own '")))).toBe("own");
    expect(await logOf(await trip(logging("note", "'own '"), throwEvent("inside", compensate())))).toBe("own hotel");
  });

  describe("a transaction", () => {
    const transaction = node(
      "transaction",
      "deal",
      path(
        startAt("in"),
        done("hotel"),
        parallel("fork"),
        task("ana"),
        exclusive("choice"),
        "${off}",
        endAt("off", cancel()),
      ),
      path("choice", "${!off}", endAt("on")),
      path("fork", task("ben")),
      undone("hotel", task("refund")),
    );
    const cancelled = path(boundary("cancelled", "deal", cancel()), task("apologize"));

    test("that is cancelled stops its work, undoes what was done, and then leaves by its boundary event", async () => {
      const request = await begin(path(start(), transaction, task("next")), cancelled);
      await request.complete("ana", { variables: { off: true } });
      expect(await stepsOf(request)).toEqual(["refund"]);
      expect(await stepsAfter(request, "refund")).toEqual(["apologize"]);
    });

    test("that succeeds can still be undone from outside", async () => {
      const request = await begin(path(start(), transaction, task("next"), endAt("undo", compensate())), cancelled);
      await request.complete("ana", { variables: { off: false } });
      expect(await stepsAfter(request, "ben", "next")).toEqual(["refund"]);
      await request.complete("refund");
      expect(await request.status()).toBe("completed");
    });

    test("with no cancel boundary event refuses to be cancelled", async () => {
      const request = await begin(
        path(start(), node("transaction", "deal", path(startAt("in"), task("ana"), endAt("off", cancel())))),
      );
      expect(await refusalOf(request.complete("ana"))).toMatchObject({ code: "no-route", elementId: "deal" });
      expect(await stepsOf(request)).toEqual(["ana"]);
    });
  });
});
