import { expect, test } from "vitest";
import { onDatabase } from "../../../support/databases.js";
import { refusalOf } from "../../../support/office.js";
import { useWorkshop } from "./workshop.js";

const camunda = 'xmlns:camunda="http://camunda.org/schema/1.0/bpmn"';
const release = (version) =>
  `${camunda} xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatformVersion="${version}"`;
const engines = {
  "Camunda 7.24": release("7.24.0"),
  "Camunda 7.23": release("7.23.0"),
  Camunda: camunda,
  Flowable: 'xmlns:flowable="http://flowable.org/bpmn"',
  ours: "",
};

const reminded = (
  engine,
  cycle,
) => `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" ${engines[engine]}>
  <process id="claim" isExecutable="true">
    <startEvent id="start"/><sequenceFlow id="on" sourceRef="start" targetRef="check"/><userTask id="check"/>
    <boundaryEvent id="remind" attachedToRef="check" cancelActivity="false">
      <timerEventDefinition><timeCycle>${cycle}</timeCycle></timerEventDefinition>
    </boundaryEvent>
  </process></definitions>`;

onDatabase((database) => {
  const shop = useWorkshop(database);

  /** The first four at most, as month and day. The clock begins on Monday 7 January 2030, at 09:00. */
  async function firings(request) {
    const days = [];
    for (let [job] = await shop.jobsOf(request); job && days.length < 4; [job] = await shop.jobsOf(request)) {
      days.push(job.dueAt.toISOString().slice(5, 10));
      shop.clock.set(job.dueAt);
      await shop.engine.runDueJobs();
    }
    return days.join(" ");
  }

  test.each([
    ["Camunda 7.24", "0 0 9 * * 1", "01-14 01-21 01-28 02-04"],
    ["Camunda 7.24", "0 0 9 ? * 5-7", "01-11 01-12 01-13 01-18"],
    ["Camunda 7.24", "0 0 9 ? * 0-7", "01-08 01-09 01-10 01-11"],
    ["Camunda 7.24", "0 0 9 ? * 1#2", "01-14 02-11 03-11 04-08"],
    ["Camunda 7.24", "0 0 9 1-7 * MON", "02-04 03-04 04-01 05-06"],
    ["Camunda 7.23", "0 0 9 ? * 1", "01-13 01-20 01-27 02-03"],
    ["Camunda", "0 0 9 ? * MON#2", "01-14 02-11 03-11 04-08"],
    ["Camunda", "0 0 9 ? * 0", "01-13 01-20 01-27 02-03"],
    ["Camunda", "0 0 9 ? * 1 2030", "01-13 01-20 01-27 02-03"],
    ["Flowable", "0 0 9 ? * 1", "01-13 01-20 01-27 02-03"],
    ["Flowable", "0 0 9 L-2 * ?", "01-29 02-26 03-29 04-28"],
    ["Camunda 7.24", "0 0 9 L-2 * *", "01-29 02-26 03-29 04-28"],
    ["Flowable", "0 0 9 L-1 2 ?", "02-27 02-27 02-28 02-27"],
    ["Flowable", "0 0 9 L-30 * ?", "03-01 05-01 07-01 08-01"],
    ["Flowable", "0 0 9 L-1W * ?", "01-30 02-27 03-29 04-29"],
    ["Flowable", "0 0 9 ? * L", "01-12 01-19 01-26 02-02"],
    ["Flowable", "0 0 22-2 * * ?", "01-07 01-07 01-08 01-08"],
    ["Flowable", "0 0 22-2/3 * * ?", "01-07 01-08 01-08 01-09"],
    ["Flowable", "0 0 9 30-2 * ?", "01-30 01-31 02-01 02-02"],
    ["Flowable", "0 0 9 1 nov-feb ?", "02-01 11-01 12-01 01-01"],
    ["Camunda", "R3/P1D/2030-02-01T09:00Z", "01-29 01-30 01-31 02-01"],
    ["Camunda", "R3/P1D/2030-01-09T08:00Z", "01-08 01-09"],
    ["Camunda", "R/P1W/2030-01-25T09:00Z", "01-11 01-18 01-25"],
    ["Camunda", "R2/2030-02-01T09:00Z/P1D", "02-01 02-02 02-03"],
    ["Flowable", "R3/P1D/2030-02-01T09:00Z", "01-08 01-09 01-10"],
    ["ours", "R3/P1D/2030-02-01T09:00Z", "01-29 01-30 01-31"],
  ])("in a file for %s, %s fires on %s", async (engine, cycle, days) => {
    expect(await firings(await shop.start(reminded(engine, cycle)))).toBe(days);
  });

  test("a weekday's number that could mean two days is refused in favour of its name", async () => {
    for (const [engine, days] of [
      ["Camunda", "1"],
      ["Camunda", "2-6"],
      ["Camunda", "6L"],
      ["Camunda 7.24", "*/2"],
    ])
      expect((await refusalOf(shop.deploy(reminded(engine, `0 0 9 ? * ${days}`)))).message).toMatch(
        "Write their names",
      );
    const computed = shop.start(reminded("Camunda", "${when}"), { when: "0 0 9 * * 1" });
    expect((await refusalOf(computed)).message).toMatch("Write their names");
  });

  test("a stored version with such a number still runs as it did", async () => {
    const [{ definitionId }] = (await shop.deploy(reminded("Flowable", "0 0 9 ? * 1"))).processes;
    await database.sql`update resource set bytes = ${Buffer.from(reminded("Camunda", "0 0 9 ? * 1"))}
      where id = (select resource_id from definition where id = ${definitionId})`;
    expect(await firings(await shop.engine.start({ process: "claim" }))).toBe("01-13 01-20 01-27 02-03");
  });
});
