import { describe, expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  boundary,
  catchEvent,
  end,
  errorEvent,
  exclusive,
  parallel,
  start,
  timeDuration,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import {
  dialects,
  inclusive,
  link,
  model,
  path,
  startAt,
  stepsAfter,
  stepsOf,
  subProcess,
  task,
  through,
  throwEvent,
  times,
  visitsTo,
} from "./drawing.js";

/** Ana's and Ben's branches, and Cy's that is not taken, lead to the task `next`. */
const branches = () => [
  path(inclusive("split"), "${true}", task("ana"), inclusive("join"), task("next")),
  path("split", "${true}", task("ben"), "join"),
  path("split", "${false}", task("cy"), "join"),
];

/** After `from`, the request goes back to `to` while `again` is true. */
const rejectLoop = (from, to) => [
  path(from, exclusive("decided"), "${!again}", end()),
  path("decided", "${again}", task("rework"), to),
];

onDatabase((database) => {
  const office = useOffice(database);

  describe.each(Object.keys(dialects))("in the dialect %s", (dialect) => {
    const begin = (variables, ...parts) => office.start(dialects[dialect](model("joining", parts)), variables);

    test("an inclusive join fires when the awaited branch leaves by an error, in each round of a reject loop", async () => {
      const request = await begin(
        {},
        path(start(), "split"),
        branches(),
        path(boundary("failed", "ben", errorEvent("failed")), task("repair"), end("repaired")),
        rejectLoop("next", "split"),
      );
      for (const again of [true, false]) {
        expect(await stepsAfter(request, "ana")).toEqual(["ben"]);
        await office.integration.failTask({
          taskId: await request.taskOf("ben"),
          actor: { id: "ben" },
          code: "failed",
        });
        expect(await stepsAfter(request, "repair")).toEqual(["next"]);
        await request.complete("next", { variables: { again } });
        if (again) expect(await stepsAfter(request, "rework")).toEqual(["ana", "ben"]);
      }
      expect(await request.status()).toBe("completed");
      expect(await visitsTo(request, "next")).toBe(2);
    });

    test("a parallel join waits for a branch with a choice in it, in each round of a reject loop", async () => {
      const request = await begin(
        { large: true },
        path(start(), exclusive("top"), parallel("fork"), task("ana"), parallel("join"), task("next")),
        path("fork", exclusive("choice"), "${large}", task("ben"), exclusive("merge"), "join"),
        path("choice", "${!large}", "merge"),
        rejectLoop("next", "top"),
      );
      expect(await stepsAfter(request, "ana")).toEqual(["ben"]);
      expect(await stepsAfter(request, "ben")).toEqual(["next"]);
      await request.complete("next", { variables: { again: true, large: false } });
      expect(await stepsAfter(request, "rework")).toEqual(["ana"]);
      expect(await stepsAfter(request, "ana")).toEqual(["next"]);
    });

    test("in a loop, an inclusive join does not wait for a parallel branch that joins behind it", async () => {
      const request = await begin(
        {},
        path(start(), exclusive("top"), parallel("fork"), "split"),
        branches(),
        path("next", parallel("all")),
        path("fork", task("dee"), "all"),
        rejectLoop("all", "top"),
      );
      expect(await stepsAfter(request, "ana", "ben")).toEqual(["dee", "next"]);
    });

    test("an inclusive join holds an approval back while the other branch is being reworked", async () => {
      const request = await begin(
        {},
        path(start(), inclusive("split"), task("ana"), inclusive("join"), task("next")),
        path("split", task("ben"), exclusive("decided"), "${!again}", "join"),
        path("decided", "${again}", task("rework"), "split"),
      );
      await request.complete("ana");
      await request.complete("ben", { variables: { again: true } });
      expect(await stepsOf(request)).toEqual(["rework"]);
    });

    test("an inclusive join waits for a token in a subprocess, behind a link, or that a boundary event can bring", async () => {
      const request = await begin(
        {},
        path(start(), inclusive("split"), inclusive("join"), task("next")),
        path("split", subProcess("sub", through("sub", task("ana"))), "join"),
        path("split", task("ben"), throwEvent("jump", link("over"))),
        path(catchEvent("landing", link("over")), "join"),
        path("split", task("cy"), end()),
        path(boundary("late", "cy", timeDuration("P1D")), "join"),
      );
      expect(await stepsAfter(request, "ana", "ben")).toEqual(["cy"]);
      expect(await stepsAfter(request, "cy")).toEqual(["next"]);
    });
  });

  test("each instance of a subprocess has its own joins", async () => {
    const content = [path(startAt("in"), "split"), branches()];
    const request = await office.start(model("apart", path(start(), subProcess("each", times(2), content))));
    expect(await stepsAfter(request, "ana", "ana")).toEqual(["ben", "ben"]);
    expect(await stepsAfter(request, "ben")).toEqual(["ben", "next"]);
  });
});
