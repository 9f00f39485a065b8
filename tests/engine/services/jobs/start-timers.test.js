import { expect, test } from "vitest";
import { onDatabase, onPostgres } from "../../../support/databases.js";
import { timeCycle, timeDate, timeDuration } from "../../../support/models.js";
import { refusalOf } from "../../../support/office.js";
import { lineOf } from "../../../support/reading.js";
import { changePolicy } from "../publishing.js";
import { anyOne, scheduled } from "./models.js";
import { gate, until, useWorkshop } from "./workshop.js";

const hourly = timeCycle("R/PT1H");

/** Like `["v1 10:00"]`. */
async function startsOf(shop, key, tenant) {
  return (await shop.requestsOf(key, tenant)).map(({ version, startedAt }) => `v${version} ${startedAt.slice(11, 16)}`);
}

onDatabase((database) => {
  const shop = useWorkshop(database);
  const pass = async (halfHours) => {
    for (let count = 0; count < halfHours; count++) await shop.after("PT30M");
  };

  test.each([
    ["date", timeDate("2030-01-07T10:30"), ["v1 10:30"]],
    ["duration", timeDuration("PT30M"), ["v1 09:30"]],
    ["cycle", timeCycle("R2/PT1H"), ["v1 10:00", "v1 11:00"]],
    ["cron", timeCycle("0 30 9,11 * * ?"), ["v1 09:30", "v1 11:30"]],
  ])("a %s starts requests", async (key, timer, starts) => {
    await shop.deploy(scheduled(key, timer));
    await pass(7);
    expect(await startsOf(shop, key)).toEqual(starts);
    expect(await (await shop.requestsOf(key))[0].open()).toEqual(["vote: ana", "vote: ben"]);
  });

  test("a timer that needs a variable is refused, since no request has one yet", async () => {
    const model = scheduled("needy", timeDate("${when}"));
    expect(await refusalOf(shop.deploy(model))).toMatchObject({ findings: [{ line: lineOf(model, "<timeDate") }] });
  });

  test("a new version replaces the schedule, and one with no timer ends it", async () => {
    await shop.deploy(scheduled("audit", hourly));
    await pass(3);
    await shop.deploy(scheduled("audit", hourly));
    await pass(3);
    await shop.deploy(scheduled("audit"));
    await pass(3);
    expect(await startsOf(shop, "audit")).toEqual(["v1 10:00", "v2 11:30"]);
  });

  test("a new policy takes the schedule over where it stands", async () => {
    const { processes } = await shop.deploy(scheduled("review", timeCycle("R2/PT1H")));
    await pass(3);
    await changePolicy(shop, processes[0].definitionId, "vote", anyOne);
    await pass(5);
    expect(await startsOf(shop, "review")).toEqual(["v1 10:00", "v2 11:00"]);
  });

  test("deleting a version gives the schedule back to the one before, and deleting that ends it", async () => {
    const first = await shop.deploy(scheduled("stock", timeCycle("0 * * * *")));
    const second = await shop.deploy(scheduled("stock", timeCycle("30 * * * *")));
    await pass(2);
    await shop.definitions.deleteDeployment({ ...second, cascade: true });
    await pass(2);
    await shop.definitions.deleteDeployment({ ...first, cascade: true });
    await pass(2);
    expect(await startsOf(shop, "stock")).toEqual(["v2 09:30", "v1 11:00"]);
  });

  test("a date that has had its request has no other when a later version is deleted", async () => {
    const key = "bonus";
    await shop.deploy(scheduled(key, timeDate("2030-01-07T09:30")));
    await pass(2);
    await shop.definitions.deleteDeployment({ ...(await shop.deploy(scheduled(key))), cascade: false });
    await pass(2);
    expect(await startsOf(shop, key)).toEqual(["v1 09:30"]);
  });

  test.each([
    ["grant", timeDuration("PT30M")],
    ["stipend", timeCycle("R1/PT30M")],
  ])("the %s is not paid again when a later version is deleted", async (key, timer) => {
    await shop.deploy(scheduled(key, timer));
    await pass(2);
    await shop.definitions.deleteDeployment({ ...(await shop.deploy(scheduled(key))), cascade: false });
    await pass(2);
    expect(await startsOf(shop, key)).toEqual(["v1 09:30"]);
  });

  test("deleting a change of policy does not begin the schedule again either", async () => {
    const { processes } = await shop.deploy(scheduled("rent", timeCycle("R2/PT1H")));
    await pass(3);
    const changed = await changePolicy(shop, processes[0].definitionId, "vote", anyOne);
    await shop.definitions.deleteDeployment({ ...changed, cascade: false });
    await pass(6);
    expect(await startsOf(shop, "rent")).toEqual(["v1 10:00", "v1 11:00"]);
  });

  test("a suspended version starts nothing, and once resumed starts one request for all it missed", async () => {
    const [{ definitionId }] = (await shop.deploy(scheduled("paused", hourly))).processes;
    await shop.definitions.setSuspended({ definitionId, suspended: true, includeRequests: false });
    expect(await shop.after("PT3H30M")).toBe(0);
    await shop.definitions.setSuspended({ definitionId, suspended: false, includeRequests: false });
    await shop.engine.runDueJobs();
    await pass(1);
    expect(await startsOf(shop, "paused")).toEqual(["v1 12:30", "v1 13:00"]);
  });

  test("each tenant keeps its own schedule", async () => {
    await shop.deploy(scheduled("close", hourly), { tenant: "acme" });
    await shop.deploy(scheduled("close", timeCycle("R1/PT30M")), { tenant: "globex" });
    await shop.deploy(scheduled("close"));
    await pass(2);
    const starts = await Promise.all(["acme", "globex", ""].map((tenant) => startsOf(shop, "close", tenant)));
    expect(starts).toEqual([["v1 10:00"], ["v1 09:30"], []]);
  });

  test("a start that fails leaves no request, and its retry keeps the schedule", async () => {
    await shop.deploy(scheduled("flaky", hourly));
    shop.work = () => Promise.reject(new Error("The ledger is closed."));
    await shop.after("PT1H");
    shop.work = () => {};
    await pass(2);
    expect(await startsOf(shop, "flaky")).toEqual(["v1 10:30", "v1 11:00"]);
  });

  const byWorker = () => shop.engine.runDueJobs();
  const byHand = async () => {
    const [{ id }] = await database.sql`select id from job`;
    await shop.jobs.execute({ jobId: id }).catch(({ code }) => expect(code).toBe("not-found"));
  };
  const newVersion = ({ key }) => shop.deploy(scheduled(key, timeCycle("R/PT30M")));
  const newPolicy = ({ definitionId }) => changePolicy(shop, definitionId, "vote", anyOne);

  test.each([
    ["a new version", byWorker, newVersion, ["v2 10:30", "v2 11:00"]],
    ["a new policy", byWorker, newPolicy, ["v2 10:00", "v2 11:00"]],
    ["a new policy, when it was fired by hand,", byHand, newPolicy, ["v2 10:00", "v2 11:00"]],
  ])("a firing that is overtaken by %s never starts the old one", async (_, fire, overtake, starts) => {
    const [published] = (await shop.deploy(scheduled(`p${crypto.randomUUID()}`, hourly))).processes;
    const starting = gate();
    shop.work = starting.pass;
    shop.clock.move("PT1H");
    const firing = fire();
    await starting.reached();
    await overtake(published);
    starting.open();
    await firing;
    await shop.engine.runDueJobs();
    await pass(2);
    expect(await startsOf(shop, published.key)).toEqual(starts);
  });
});

onPostgres((database) => {
  const shop = useWorkshop(database);

  test("a cycle fires once, however many nodes deploy it and run it", async () => {
    const nodes = [shop, await shop.node(), await shop.node()];
    await Promise.all(nodes.map(({ engine }) => engine.deploy({ bytes: Buffer.from(scheduled("audit", hourly)) })));
    for (const node of nodes) shop.startWorker({}, node);
    const expected = [];
    for (let hour = 10; hour < 20; hour++) {
      await shop.asleep({ workers: 3 });
      shop.clock.move("PT1H");
      expected.push(`v3 ${hour}:00`);
      await until(async () => expect(await startsOf(shop, "audit")).toEqual(expected));
    }
    expect(await database.sql`select from job`).toHaveLength(1);
  });
});
