import { expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import {
  adding,
  boundary,
  catchEvent,
  straight,
  timeCycle,
  timeDate,
  timeDuration,
  userTask,
} from "../../../support/models.js";
import { refusalOf } from "../../../support/office.js";
import { lineOf } from "../../../support/reading.js";
import { useWorkshop } from "./workshop.js";

const timeZone = "America/New_York";
const reminded = (timer) =>
  adding(straight("claim", userTask("check", "ana")), boundary("remind", "check", timer, { interrupting: false }));

// In 2030, New York's clocks go forward on 10 March and back on 3 November. Berlin's go forward on 31 March.
// Each row has a timer, when it is set, and when it fires, all in UTC in 2030. "…" stands for later firings.
const calendars = [
  [timeDuration("PT90M"), "01-07T09:00", "01-07T10:30"],
  [timeDuration("P1D"), "03-09T14:00", "03-10T13:00"],
  [timeDuration("PT24H"), "03-09T14:00", "03-10T14:00"],
  [timeDuration("P1D"), "11-02T13:00", "11-03T14:00"],
  [timeDuration("P1M"), "01-31T14:00", "02-28T14:00"],
  [timeDate("2030-07-01T09:00"), "01-07T09:00", "07-01T13:00"],
  [timeDate("2030-02-01"), "01-07T09:00", "02-01T05:00"],
  [timeDate("2030-07-01T09:00:00Z"), "01-07T09:00", "07-01T09:00"],
  [timeDate("2030-07-01T09:00:00.000+0800"), "01-07T09:00", "07-01T01:00"],
  [timeDate("2030-07-01 09:00:00+08:00"), "01-07T09:00", "07-01T01:00"],
  [timeDate("2030-07-01 09:00Z"), "01-07T09:00", "07-01T09:00"],
  [timeDate("2030-07-01t09:00:00+08:00:00"), "01-07T09:00", "07-01T01:00"],
  [timeDate("2030-07-01T09:00[Asia/Shanghai]"), "01-07T09:00", "07-01T01:00"],
  [timeDate("2030-03-10T02:30"), "01-07T09:00", "03-10T07:30"],
  [timeDate("2030-11-03T01:30"), "01-07T09:00", "11-03T05:30"],
  [timeCycle("R3/PT10M"), "01-07T09:00", "01-07T09:10 01-07T09:20 01-07T09:30"],
  [timeCycle("R0/PT10M"), "01-07T09:00", ""],
  [timeCycle("PT10M"), "01-07T09:00", "01-07T09:10"],
  [timeCycle("R/P1D"), "03-08T14:00", "03-09T14:00 03-10T13:00 03-11T13:00 …"],
  [timeCycle("R/P1D"), "11-01T13:00", "11-02T13:00 11-03T14:00 11-04T14:00 …"],
  [timeCycle("R2/2030-02-01T09:00/PT1H"), "01-07T09:00", "02-01T14:00 02-01T15:00"],
  [timeCycle("R4/2030-01-07T07:30Z/PT1H"), "01-07T09:00", "01-07T09:30 01-07T10:30"],
  [timeCycle("R2/2030-02-01T00:00Z/2030-02-03T00:00Z"), "01-07T09:00", "02-01T00:00 02-03T00:00"],
  [timeCycle("R/2030-01-31T09:00/P1M"), "01-07T09:00", "01-31T14:00 02-28T14:00 03-31T13:00 04-30T13:00 …"],
  [timeCycle("R/2030-03-08T09:00[Europe/Berlin]/P2W"), "01-07T09:00", "03-08T08:00 03-22T08:00 04-05T07:00 …"],
  [timeCycle("R/PT10M/2030-01-07T09:20Z"), "01-07T09:00", "01-07T09:10 01-07T09:20"],
  [timeCycle("R9/PT1H", { "flowable:endDate": "2030-01-07T06:30" }), "01-07T09:00", "01-07T10:00 01-07T11:00"],
  [timeCycle("0 0 9 * * ?"), "03-09T00:00", "03-09T14:00 03-10T13:00 03-11T13:00 …"],
  [timeCycle("0 9 * * *"), "11-02T00:00", "11-02T13:00 11-03T14:00 11-04T14:00 …"],
  [timeCycle("0 30 2 * * ?"), "03-09T00:00", "03-09T07:30 03-10T07:00 03-11T06:30 …"],
  [timeCycle("0 30 1 * * ?"), "11-02T00:00", "11-02T05:30 11-03T05:30 11-04T06:30 …"],
  [timeCycle("0 0 * * * ?"), "11-03T04:30", "11-03T05:00 11-03T06:00 11-03T07:00 …"],
  [timeCycle("0 0/5 * * * ?"), "01-07T09:01", "01-07T09:05 01-07T09:10 …"],
  [timeCycle("0 0 9 ? * 2"), "01-08T00:00", "01-14T14:00 01-21T14:00 …"],
  [timeCycle("0 9 * * 2"), "01-08T00:00", "01-08T14:00 01-15T14:00 …"],
  [timeCycle("0 0 9 L * ?"), "01-07T09:00", "01-31T14:00 02-28T14:00 03-31T13:00 …"],
  [timeCycle("0 0 9 1 2,3 ? 2030"), "01-07T09:00", "02-01T14:00 03-01T14:00"],
  [timeCycle("0 9 * * *", { "flowable:endDate": "2030-01-09" }), "01-07T09:00", "01-07T14:00 01-08T14:00"],
];

const mistakes = [
  ...["tomorrow", "PT", "10", "R3/PT10M"].map((text) => timeDuration(text)),
  ...["2030-02-30", "2030-01-07T25:00", "2030-01-07T09:00[Mars/Olympus]", "+012030-01-07"].map((text) =>
    timeDate(text),
  ),
  ...["R3", "R3/", "R3/PT0S", "Rx/PT1M", "R-1/PT1M", "R3/P1D/PT1H", "R3/P1D/P1D/P1D", "R0/PT1M/never"].map((text) =>
    timeCycle(text),
  ),
  ...["R3//PT1H", "R3/PT1H/", "R3/-P1D/PT1H", "R/2030-01-07T09:00Z[Mars/Olympus]/P1D"].map((text) => timeCycle(text)),
  ...["* * *", "0 61 * * * ?", "0 0 9 30 2 ?", "Jan 5 2031 10:00"].map((text) => timeCycle(text)),
];

const textOf = (timer) => />([^<>\n]+)</.exec(timer)[1];

onDatabase((database) => {
  const shop = useWorkshop(database, { timeZone });

  test.each(calendars.map(([timer, ...rest]) => [textOf(timer), ...rest, timer]))(
    "in New York, %s set at %s fires at %s",
    async (_, from, expected, timer) => {
      shop.clock.set(`2030-${from}Z`);
      const claim = await shop.start(reminded(timer));
      const most = expected.split(" ").filter((time) => time.includes("T")).length;
      for (let count = 0; count < most; count++) {
        shop.clock.set((await shop.jobsOf(claim))[0].dueAt);
        await shop.engine.runDueJobs();
      }
      const fired = (await claim.events("element-entered")).filter(({ element }) => element === "remind");
      const more = (await shop.jobsOf(claim)).map(() => "…");
      expect([...fired.map(({ at }) => at.replace(/^2030-|:00\.000Z$/g, "")), ...more].join(" ")).toBe(expected);
    },
  );

  test.each(mistakes.map((timer) => [textOf(timer), timer]))("%s is refused, with its line", async (text, timer) => {
    const model = straight("claim", userTask("check", "ana"), catchEvent("wait", timer));
    expect(await refusalOf(shop.deploy(model))).toMatchObject({
      code: "invalid-model",
      findings: [{ elementId: "wait", line: lineOf(model, `>${text}<`) }],
    });
  });
});
