import { describe, expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { boundary, errorEvent, extensions, start } from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { read } from "../../support/reading.js";
import {
  call,
  endAt,
  escalation,
  file,
  handler,
  model,
  passIn,
  passOut,
  path,
  process,
  startAt,
  stepsAfter,
  subProcess,
  task,
  through,
  throwEvent,
  times,
} from "./drawing.js";

const failing = (code) => subProcess("sub", path(startAt("in"), task("ana"), endAt("fail", errorEvent(code))));
const catching = (code, on = "sub", attributes = {}) =>
  path(boundary(`on-${code}`, on, errorEvent(code, attributes)), task(`caught-${code ?? "any"}`));

onDatabase((database) => {
  const office = useOffice(database);
  const afterAna = async (xml) => stepsAfter(await office.start(xml), "ana");

  describe("an error", () => {
    test.each([
      ["late", "caught-late"],
      ["lost", "caught-any"],
    ])("with the code %s goes to %s", async (code, step) => {
      expect(await afterAna(model("codes", path(start(), failing(code)), catching(), catching("late")))).toEqual([
        step,
      ]);
    });

    test("goes to an event subprocess before a boundary event, and from there outwards", async () => {
      const inner = handler("inner", errorEvent("late"), [task("ben"), endAt("again", errorEvent("late"))]);
      const sub = failing("late").replace("<startEvent", `${inner}$&`);
      const request = await office.start(model("nested", path(start(), sub), catching("late")));
      expect(await stepsAfter(request, "ana")).toEqual(["ben"]);
      expect(await stepsAfter(request, "ben")).toEqual(["caught-late"]);
    });

    test("carries the data of its out mappings, of which the catch takes what it maps in", async () => {
      const outs = extensions(
        passOut({ source: "amount", target: "sum" }),
        passOut({ source: "amount", target: "unwanted" }),
        passOut({ sourceExpression: "${amount} is too much", target: "errorMessage" }),
      );
      const ins = extensions(
        passIn({ source: "sum", target: "refused" }),
        passIn({ sourceExpression: "${errorCode}: ${errorMessage}", target: "reason" }),
      );
      const xml = model(
        "telling",
        path(start(), subProcess("sub", path(startAt("in"), endAt("fail", outs, errorEvent("limit"))))),
        path(boundary("failed", "sub", [ins, errorEvent()]), "${refused > 1}", task("next")),
      );
      const request = await office.start(xml, { amount: 5 });
      expect(await request.variables()).toEqual({
        initiator: "rita",
        amount: 5,
        refused: 5,
        reason: "limit: 5 is too much",
      });
      expect(read(xml).processes[0].model.start.form.map(({ name }) => name)).toEqual(["amount"]);
    });

    test("passes out of a called process, cancels the other instances, and leaves its code in a variable", async () => {
      const request = await office.start(
        file(
          process(
            "caller",
            path(start(), call("call", "called", {}, times(3))),
            catching("late", "call", { "flowable:errorCodeVariable": "code" }),
          ),
          process("called", path(startAt("calledStart"), failing("late"))),
        ),
      );
      expect(await stepsAfter(request, "ana")).toEqual(["caught-late"]);
      expect(await request.states("ana")).toEqual(["ana completed", "ana cancelled", "ana cancelled"]);
      expect(await request.variables()).toMatchObject({ code: "late" });
    });
  });

  describe("an escalation", () => {
    const raising = (...more) =>
      model(
        "raising",
        path(
          start(),
          subProcess("sub", through("sub", task("ana"), throwEvent("raise", escalation("big")), task("ben"))),
        ),
        more,
      );
    const heard = (code, options) => path(boundary("heard", "sub", escalation(code), options), task("boss"));

    test("that nothing catches lets the path go on", async () => {
      expect(await afterAna(raising(heard("small")))).toEqual(["ben"]);
    });

    test("interrupts or runs beside, as its boundary event says", async () => {
      expect(await afterAna(raising(heard("big")))).toEqual(["boss"]);
      expect(await afterAna(raising(heard(undefined, { interrupting: false })))).toEqual(["ben", "boss"]);
    });

    test("goes to the nearest catch alone", async () => {
      const outer = handler("outer", escalation("big"), [task("board")]);
      expect(await afterAna(raising(heard("big", { interrupting: false }), outer))).toEqual(["ben", "boss"]);
    });

    test("that is not declared has its reference as its code", async () => {
      expect(await afterAna(raising(heard("big")).replace(/<escalation .*?>/, ""))).toEqual(["boss"]);
    });
  });
});
