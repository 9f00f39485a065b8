import { expect, test } from "vitest";
import { onEachDatabase } from "../../support/databases.js";
import { committee, policy } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const anyOne = committee("budget", policy("count", { count: 1 }));
const variables = { users: ["ana", "ben"], salary: "ninety thousand" };

onEachDatabase((database) => {
  const office = useOffice(database, { now: () => new Date("2031-01-31T09:00:00Z") });

  test("history tells who did what, in one unbroken order, and only ever grows", async () => {
    const request = await office.start(anyOne, variables);
    const atStart = await office.engine.history(request.id);
    await request.approve("ben");
    await request.complete("clerk");
    const events = await office.engine.history(request.id);

    expect(events.slice(0, atStart.length)).toEqual(atStart);
    expect(events.map(({ sequence }) => sequence)).toEqual(events.map((_, index) => index + 1));
    expect(new Set(events.map(({ at }) => at))).toEqual(new Set(["2031-01-31T09:00:00.000Z"]));
    expect(
      events.filter(({ type }) => !/^(element|flow)-/.test(type)).map(({ actor, type }) => `${actor} ${type}`),
    ).toEqual([
      ...["rita request-started", "rita data-submitted", "rita round-opened", "rita task-opened", "rita task-opened"],
      ...["ben task-decided", "ben round-decided", "ben task-closed", "ben task-opened"],
      ...["clerk task-decided", "clerk request-ended"],
    ]);
  });

  test("events name a value by a salted hash, and never hold it", async () => {
    const hashes = new Set();
    for (const request of [await office.start(anyOne, variables), await office.start(anyOne, variables)]) {
      expect(JSON.stringify(await office.engine.history(request.id))).not.toContain(variables.salary);
      const [{ fields }] = await request.events("data-submitted");
      hashes.add(fields.find(({ name }) => name === "salary").hash);
    }
    expect(hashes.size).toBe(2);
  });

  test.each(["history", "revision"])("the database refuses to rewrite the table %s", async (table) => {
    await office.start(anyOne, variables);
    for (const statement of [`update ${table} set tenant = 'x'`, `delete from ${table}`, `truncate ${table}`]) {
      await expect(database.sql.unsafe(statement)).rejects.toThrow(/append-only/);
    }
  });

  test("a vote on data that has since changed is refused, with what changed", async () => {
    const request = await office.start(committee("budget", policy("all-pass")), variables);
    const { revision } = await request.read();
    await request.approve("ana", { variables: { salary: "a million" } });
    const stale = await refusalOf(request.approve("ben", { revision }));
    expect(stale).toMatchObject({ code: "stale-revision", changed: ["salary"] });
    await request.approve("ben", { revision: stale.revision });
    expect(await request.events("task-decided")).toMatchObject([{ actor: "ana" }, { revision: revision + 1 }]);
  });
});
