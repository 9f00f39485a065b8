import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { fillCompany } from "../../../bench/support/company/company.ts";
import { bufferCounter } from "../../../bench/support/sizes/buffers.ts";
import { engineLooks, isReport, placesIn, v1Looks } from "../../../bench/support/sizes/looks.ts";
import { createApi } from "../../../server/api/api.ts";
import { createContext } from "../../../server/boot/context.ts";
import { forgetOldNotifications } from "../../../server/notifications/list.ts";
import { serverPool } from "../../../server/platform/database/pool.ts";
import { basic, password } from "../../support/api.js";
import { cheapCost, cheapHash } from "../../support/passwords.js";
import { startPostgres } from "../../support/postgres.js";

const adminLists = /^\/api\/v1\/(operations\/(log|items\?view=(\w+|work&.*)$)|audit-log|failed-deliveries)/;

/** Their matches are read and sorted while they are at most some hundreds, as they are at both of these sizes. */
const sortedWhileFew = /startedBy=busy|SubscriptionName=settlement|items\?.*process=/;

const looks = [
  ...engineLooks(5),
  ...v1Looks().filter(({ who, path }) => (who === "admin" ? adminLists.test(path) : path.endsWith("/notifications"))),
].filter((look) => !isReport(look) && !sortedWhileFew.test(look.path));

describe.runIf(inject("postgresUrl"))("with eight times the requests", () => {
  const stops = [];
  let small;
  let large;
  let before;

  async function companyOf(server, requests) {
    const url = await server.createDatabase();
    const sql = postgres(url, { max: 2, onnotice() {} });
    stops.push(() => sql.end());
    await fillCompany({ url, sql }, { people: 100, processes: 10, requests });
    await sql`update person set password_hash = ${cheapHash(password)}`;
    const [place, buffersOf] = [await placesIn(sql), await bufferCounter(sql)];
    const database = { sql: serverPool(url), embedded: false };
    const context = createContext({ database, secret: "a secret for tests", passwordCost: cheapCost });
    stops.push(async () => context.live.close(), database.sql.end);
    const app = createApi(context);
    async function costOf(look) {
      let body;
      const buffers = await buffersOf(async () => {
        const response = await app.request(place(look), { headers: { authorization: basic(look.who) } });
        body = await response.text();
        expect(response.status, `${look.path}: ${body}`).toBe(200);
      });
      return { buffers, items: body.match(/"id":/g)?.length ?? 0 };
    }
    async function costs() {
      const all = [];
      for (const look of looks) all.push(await costOf(look));
      return all;
    }
    return { sql, context, buffersOf, costOf, costs };
  }

  beforeAll(async () => {
    const server = await startPostgres({ countsBuffers: true });
    stops.push(server.stop);
    small = await companyOf(server, 1000);
    large = await companyOf(server, 8000);
    before = await small.costs();
  });
  afterAll(async () => {
    for (const stop of stops.reverse()) await stop();
  });

  /** An index gains a level, rows lie further apart, and a page that was not full has more on it. */
  const grown = (costs) =>
    costs.flatMap(({ buffers, items }, index) => {
      const was = before[index];
      const allowed = 1.5 * was.buffers + 40 + 25 * Math.max(0, items - was.items);
      return buffers > allowed ? `${looks[index].path}: from ${was.buffers} to ${buffers} buffers` : [];
    });

  test("no list's first page reads much more, on a database that was never analysed", async () => {
    expect(await large.sql`select relname from pg_stat_user_tables where last_analyze is not null`).toEqual([]);
    expect(Math.min(...before.map(({ buffers }) => buffers))).toBeGreaterThan(0);
    expect(grown(await large.costs())).toEqual([]);
  });

  test("nor on one that was", async () => {
    await large.sql`vacuum analyze`;
    expect(grown(await large.costs())).toEqual([]);
  });

  test("a report or an export reads its period, and not what came after it", async () => {
    const period = "from=2020-01-01&until=2020-01-31&process=purchase-000";
    for (const report of ["exceptions", "requests.csv", "votes.csv", "exceptions.csv"]) {
      const look = { who: "admin", path: `/api/v1/reports/${report}?${period}` };
      expect((await large.costOf(look)).buffers, report).toBeLessThan(60);
    }
  });

  test("housekeeping with nothing to clear reads next to nothing, and clears a backlog of any length", async () => {
    const { sql, context, buffersOf } = large;
    expect(await buffersOf(() => forgetOldNotifications(context))).toBeLessThan(20);
    const [{ id }] = await sql`select max(id) as id from notification`;
    const { count } = await sql`update notification set at = '2020-01-01' where id <> ${id}`;
    expect(count).toBeGreaterThan(5000);
    await forgetOldNotifications(context);
    expect(await sql`select id from notification`).toEqual([{ id }]);
  });
});
