import { describe, expect, test } from "vitest";
import { everyRow, onDatabase } from "../../support/databases.js";
import { catchEvent, parallel, start } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import {
  call,
  endAt,
  file,
  link,
  model,
  path,
  process,
  startAt,
  stepsAfter,
  subProcess,
  task,
  terminate,
  throwEvent,
  times,
} from "./drawing.js";

/** Ana's path ends in `definition`, while Ben's task is open beside it. */
const ending = (definition) => [
  path(startAt("in"), parallel("inner"), task("ana"), endAt("stop", definition)),
  path("inner", task("ben")),
];
const beside = (activity) => [path(start(), parallel("fork"), activity, task("next")), path("fork", task("cy"))];

onDatabase((database) => {
  const office = useOffice(database);
  const afterAna = async (xml) => stepsAfter(await office.start(xml), "ana");

  describe("a terminate end event", () => {
    test("ends the request, and closes what was open as not needed", async () => {
      const request = await office.start(model("all", ending(terminate())));
      await request.complete("ana");
      expect([await request.status(), await request.states("ben")]).toEqual(["completed", ["ben not-needed"]]);
    });

    test("ends only its subprocess or called process", async () => {
      expect(await afterAna(model("sub", beside(subProcess("part", ending(terminate())))))).toEqual(["cy", "next"]);
      const calling = file(process("caller", beside(call("part", "called"))), process("called", ending(terminate())));
      expect(await afterAna(calling)).toEqual(["cy", "next"]);
    });

    test.each([
      [{}, ["ana", "ben", "cy"]],
      [{ "flowable:terminateMultiInstance": true }, ["cy", "next"]],
      [{ "flowable:terminateAll": true }, []],
    ])("in one of two instances, with %o, leaves %o", async (attributes, steps) => {
      expect(
        await afterAna(model("many", beside(subProcess("part", times(2), ending(terminate(attributes)))))),
      ).toEqual(steps);
    });
  });

  test("a subprocess ends with its last path, and needs no end event", async () => {
    const request = await office.start(model("paths", beside(subProcess("part", ending()))));
    expect(await stepsAfter(request, "ana")).toEqual(["ben", "cy"]);
    expect(await stepsAfter(request, "ben")).toEqual(["cy", "next"]);
  });

  test("links from several places lead to their one catch", async () => {
    const xml = model(
      "links",
      path(start(), task("ana"), throwEvent("first", link("on"))),
      path("start", task("ben"), throwEvent("second", link("on"))),
      path(catchEvent("other", link("off")), task("never")),
      path(catchEvent("landing", link("on")), task("next")),
    );
    expect(await stepsAfter(await office.start(xml), "ana", "ben")).toEqual(["next", "next"]);
  });

  test("a loop of links that never waits is refused, and nothing is stored", async () => {
    await office.deploy(
      model("spinning", path(start(), throwEvent("jump", link("up"))), path(catchEvent("landing", link("up")), "jump")),
    );
    const before = await everyRow(database);
    expect(await refusalOf(office.engine.start({ process: "spinning" }))).toMatchObject({
      code: "limit-reached",
      limit: 100_000,
    });
    expect(await everyRow(database)).toEqual(before);
  });
});
