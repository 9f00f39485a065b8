import { describe, expect, test } from "vitest";
import { typed } from "../../../engine/base/value.ts";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { catchEvent, element, end, exclusive, parallel, start, timeDuration } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import {
  complex,
  conditional,
  message,
  model,
  node,
  path,
  signal,
  stepsAfter,
  stepsOf,
  task,
  visitsTo,
} from "./drawing.js";

const five = ["ana", "ben", "cy", "dee", "eli"];

const threeOfFive = (...more) =>
  model(
    "quorum",
    path(start(), exclusive("top"), parallel("fork")),
    path(complex("enough", "${activationCount >= 3}"), task("next")),
    five.map((person) => [
      path("fork", task(person), exclusive(`${person}Came`), "${!absent}", "enough"),
      path(`${person}Came`, "${absent}", end(`${person}Left`)),
    ]),
    more,
  );

onDatabase((database) => {
  const clock = movableClock();
  const office = useOffice(database, { clock });

  describe("a complex gateway", () => {
    test("fires at the third of five, and absorbs the two that come late", async () => {
      const request = await office.start(threeOfFive(), { absent: false });
      expect(await stepsAfter(request, "eli", "ana")).toEqual(["ben", "cy", "dee"]);
      expect(await stepsAfter(request, "cy")).toEqual(["ben", "dee", "next"]);
      expect(await stepsAfter(request, "ben", "next")).toEqual(["dee"]);
      expect(await stepsAfter(request, "dee")).toEqual([]);
      expect(await request.status()).toBe("completed");
      expect(await visitsTo(request, "next")).toBe(1);
    });

    test("counts from zero the next time round, and late tokens of the last round do not count", async () => {
      const request = await office.start(threeOfFive(path("next", "top")), { absent: false });
      await stepsAfter(request, "ana", "ben", "cy", "next");
      // Dee and Eli now have two tasks each, and do the older first.
      await stepsAfter(request, "dee", "eli", "ana", "ben");
      expect(await visitsTo(request, "next")).toBe(1);
      expect(await stepsAfter(request, "eli")).toEqual(["cy", "dee", "next"]);
    });

    test("lets the request end, and never as approved, when too few arrive", async () => {
      const xml = threeOfFive().replace('id="eliLeft"', '$& countersign:outcome="approved"');
      const request = await office.start(xml, { absent: false });
      await stepsAfter(request, "ana", "ben");
      await request.complete("cy", { variables: { absent: true } });
      await stepsAfter(request, "dee", "eli");
      expect(await request.status()).toBe("completed");
      expect(await visitsTo(request, "next")).toBe(0);
    });

    test("looks again when a variable in its condition changes", async () => {
      const request = await office.start(threeOfFive().replace(">= 3", ">= needed"), { absent: false, needed: 4 });
      expect(await stepsAfter(request, "ana", "ben")).not.toContain("next");
      await office.integration.setVariables({ requestId: request.id }, new Map([["needed", typed("needed", 2)]]));
      expect(await stepsOf(request)).toContain("next");
    });
  });

  describe("an event gateway", () => {
    const race = model(
      "racing",
      path(start(), node("eventBasedGateway", "race"), catchEvent("onMessage", message("answer")), task("answered")),
      path("race", catchEvent("onSignal", signal("halt")), task("halted")),
      path("race", catchEvent("onTimer", timeDuration("P1D")), task("expired")),
      path("race", catchEvent("onCondition", conditional("${paid}")), task("paid")),
      path("race", element("receiveTask", { id: "onLetter", messageRef: "letter" }), task("read")),
    );
    const ways = {
      answered: (requestId) => office.engine.message({ name: "answer", requestId }),
      read: (requestId) => office.engine.message({ name: "letter", requestId }),
      halted: () => office.engine.signal({ name: "halt" }),
      paid: (requestId) => office.integration.setVariables({ requestId }, new Map([["paid", typed("paid", true)]])),
      expired() {
        clock.move("P1D");
        return office.engine.runDueJobs();
      },
    };

    test.each(Object.keys(ways))("goes only to %s when that event is first", async (first) => {
      const request = await office.start(race);
      expect(await stepsOf(request)).toEqual([]);
      await ways[first](request.id);
      for (const later of ["halted", "paid", "expired"]) await ways[later](request.id);
      expect(await refusalOf(ways.answered(request.id))).toMatchObject({ code: "no-receiver" });
      expect(await stepsOf(request)).toEqual([first]);
    });
  });
});
