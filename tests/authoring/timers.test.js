import { expect, test } from "vitest";
import { pickedIn, timerText } from "../../authoring/timers.ts";
import { toDate } from "../../engine/expressions/calendar.ts";
import { firstOccurrence } from "../../engine/expressions/schedule.ts";

/** A Friday, at ten in the morning there. */
const moment = { now: new Date("2030-02-01T02:00Z"), timeZone: "Asia/Shanghai" };

test.each([
  ["timeDuration", { kind: "after", length: 30, unit: "minutes" }, "2030-02-01T10:30"],
  ["timeDuration", { kind: "after", length: 30, unit: "months" }, "2032-08-01T10:00"],
  ["timeDuration", { kind: "after", length: 2, unit: "weeks" }, "2030-02-15T10:00"],
  ["timeDate", { kind: "at", day: "2030-03-01", time: "17:45" }, "2030-03-01T17:45"],
  ["timeCycle", { kind: "every", length: 4, unit: "hours", times: 3 }, "2030-02-01T14:00"],
  ["timeCycle", { kind: "every", length: 1, unit: "days" }, "2030-02-02T10:00"],
  ["timeCycle", { kind: "on", days: "daily", time: "09:05" }, "2030-02-02T09:05"],
  ["timeCycle", { kind: "on", days: "weekdays", time: "09:00" }, "2030-02-04T09:00"],
  ["timeCycle", { kind: "on", days: "mondays", time: "23:00" }, "2030-02-04T23:00"],
  ["timeCycle", { kind: "on", days: "monthly", time: "00:00" }, "2030-03-01T00:00"],
  ["timeCycle", { kind: "on", days: "monthEnds", time: "18:00" }, "2030-02-28T18:00"],
])("a picked %s of %j fires at %s, and opens as it was picked", (kind, picked, local) => {
  const text = timerText(picked);
  const due = kind === "timeCycle" ? firstOccurrence(text, moment).dueAt : toDate(text, moment);
  expect(due).toEqual(new Date(`${local}+08:00`));
  expect(pickedIn(kind, text)).toEqual(picked);
});

test.each([
  ["timeDuration", ["PT1H30M", "PT0.5H", "P1Y", "${wait}", "PT100000S", "2030-01-01"]],
  ["timeDate", ["2030-01-31T09:00Z", "2030-01-31T09:00:30", "2030-02-30", "${due}", "${a.b.toString()}"]],
  ["timeCycle", ["R3/2030-01-01T09:00/P1D", "R0/P1D", "P1D", "0 0 9 ? * 2", "0 9 * * *", "0 0 24 * * ?"]],
])("a %s that the pickers cannot say exactly is left as text", (kind, texts) => {
  expect(texts.filter((text) => pickedIn(kind, text))).toEqual([]);
});

test("what is half picked is written as nothing, and never as a timer that means something else", () => {
  const halves = [
    { kind: "after", length: 0, unit: "days" },
    { kind: "at", day: "31/1?", time: "09:00" },
    { kind: "at", day: "2030-01-31", time: "" },
    { kind: "every", length: 1, unit: "days", times: Number.NaN },
    { kind: "on", days: "daily", time: "" },
  ];
  expect(halves.map(timerText).join("")).toBe("");
});
