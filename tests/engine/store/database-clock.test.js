import postgres from "postgres";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { newId } from "../../../engine/base/ids.ts";
import { createEngine } from "../../../engine/index.ts";
import { onPostgres } from "../../support/databases.js";
import { catchEvent, element, straight, timeDuration, userTask } from "../../support/models.js";

const minuteMs = 60_000;
const model = straight("pause", catchEvent("wait", timeDuration("PT5M")), userTask("file", "clerk"));
const timeIn = (id) => Number.parseInt(id.slice(0, 9), 32);
// Ids never go back, and a file that ran before this one in its worker may have moved the time on.
const earliestIdTime = timeIn(newId());

onPostgres((database) => {
  const databaseNow = async () => (await database.sql`select clock_timestamp() as now`)[0].now.getTime();
  async function setMachineClock(aheadMs) {
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, now: (await databaseNow()) + aheadMs });
  }
  async function library(xml = model, sql = database.sql) {
    const warnings = [];
    const engine = createEngine({ sql, onError: (_, message) => warnings.push(message) });
    await engine.deploy({ bytes: Buffer.from(xml) });
    return { engine, warnings };
  }
  afterEach(() => vi.useRealTimers());

  test.each([
    [10, /clock is \d+ s ahead of the database's/],
    [-10, /clock is \d+ s behind the database's/],
  ])("on a machine that is %i minutes off, history and timers follow the database", async (minutes, warning) => {
    await setMachineClock(minutes * minuteMs);
    const { engine, warnings } = await library();
    const { id } = await engine.start({ process: "pause" });
    const now = await databaseNow();

    const [{ at }] = await engine.history(id);
    const [{ due }] = await database.sql`select due_at as due from job where root_id = ${id}`;
    expect(Math.abs(new Date(at) - now)).toBeLessThan(minuteMs);
    expect(Math.abs(due - now - 5 * minuteMs)).toBeLessThan(minuteMs);
    expect(warnings).toContainEqual(expect.stringMatching(warning));
  });

  test("a machine whose clock jumps ahead fires no timer early, and says so", async () => {
    const { engine, warnings } = await library();
    await engine.start({ process: "pause" });
    expect(warnings).toEqual([]);
    await setMachineClock(10 * minuteMs);
    expect(await engine.runDueJobs()).toBe(0);
    expect(warnings[0]).toMatch(/clock jumped \d+ s forward/);
  });

  test("a script's Date and the time in an id are the database's too", async () => {
    await setMachineClock(10 * minuteMs);
    const script = element("script", {}, 'execution.setVariable("time", String(Date.now()))');
    const { engine } = await library(
      straight("stamp", element("scriptTask", { id: "read", scriptFormat: "javascript" }, script)),
    );
    const { id, variables } = await engine.start({ process: "stamp" });
    const now = await databaseNow();
    expect(Math.abs(Number(variables.time) - now)).toBeLessThan(minuteMs);
    expect(Math.abs(timeIn(id) - Math.max(now, earliestIdTime))).toBeLessThan(minuteMs);
  });

  test("commands do not each ask for the time", async () => {
    const texts = [];
    const sql = postgres(database.url, { debug: (_, text) => texts.push(text) });
    onTestFinished(() => sql.end());
    const { engine } = await library(model, sql);
    texts.length = 0;
    for (let count = 0; count < 10; count++) await engine.start({ process: "pause" });
    expect(texts.length).toBeGreaterThanOrEqual(10);
    expect(texts.filter((text) => text.includes("clock_timestamp")).length).toBeLessThanOrEqual(1);
  });
});
