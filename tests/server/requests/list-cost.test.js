import { beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { sweepLists } from "../../../server/requests/lists/sweep.ts";
import { useApi } from "../../support/api.js";
import { onEmbedded } from "../../support/databases.js";
import { committee, policy, straight, userTask } from "../../support/models.js";

// The embedded database has one connection, whose own counters tell exactly what a page has read. It is never analysed.

onEmbedded((database) => {
  const api = useApi(database, { ana: {}, ben: { groups: ["desk"] }, cy: { groups: ["desk"] }, dee: {} });
  const viewers = {};
  const costs = [];
  let pages;

  const looks = {
    "the count of requests that need an owner": () => pages.countNeedingOwner(viewers.admin),
    async "that count, just after someone has left the tasks' group"() {
      const membership = { tenant: "", groupId: "desk", personId: "dee" };
      await api.context.prisma.membership.create({ data: membership });
      await api.context.prisma.membership.deleteMany({ where: membership });
      await pages.countNeedingOwner(viewers.admin);
    },
    "their list": () => pages.listRequests(viewers.admin, { status: "needs-owner" }),
    "cancelled requests": () => pages.listRequests(viewers.admin, { status: "cancelled" }),
    "a search of all requests with no hit": () => pages.listRequests(viewers.admin, { search: "无" }),
    "a member's Done": () => pages.listInbox(viewers.ana, { tab: "done" }),
    "a member's search of Done with no hit": () => pages.listInbox(viewers.ana, { tab: "done", search: "nothing" }),
    "the tasks that are offered to one's group": () => pages.listInbox(viewers.ben, { tab: "todo" }),
  };

  async function rowsRead() {
    await database.sql`select pg_stat_force_next_flush()`;
    const [{ rows }] = await database.sql`select sum(seq_tup_read + coalesce(idx_tup_fetch, 0))::int as rows
      from pg_stat_user_tables where relname in ('instance', 'task', 'variable', 'participant', 'search_entry')`;
    return rows;
  }

  beforeAll(async () => {
    pages = servicesOver(api.context);
    for (const person of ["admin", "ana", "ben"]) viewers[person] = await api.viewer(person);
    const { engine } = api.context;
    await api.publish(
      straight("order", userTask("check", "ana"), userTask("pay", undefined, { "flowable:candidateGroups": "desk" })),
    );
    await api.start(await api.publish(straight("lost", userTask("check", "nobody"))));
    for (const more of [35, 105]) {
      for (let count = 0; count < more; count++) {
        const { tasks } = await engine.start({
          process: "order",
          actor: { id: "admin" },
          variables: { what: "Paper" },
        });
        await engine.decide({ taskId: tasks[0].id, action: "complete", actor: { id: "ana" } });
      }
      await sweepLists(api.context);
      const cost = {};
      for (const [name, look] of Object.entries(looks)) {
        const before = await rowsRead();
        await look();
        cost[name] = (await rowsRead()) - before;
      }
      costs.push(cost);
    }
  });

  test("a vote that decides nothing leaves nothing to sweep", async () => {
    const { task } = await api.start(await api.publish(committee("budget", policy("all-pass"))), {
      users: ["ana", "ben"],
    });
    await sweepLists(api.context);
    const notes = () =>
      database.sql`select (select count(*) from shortlist) + (select count(*) from search_backlog) as count`;
    const before = await notes();
    expect((await api.post("ana", `${task("ana")}/approve`)).status).toBe(200);
    expect(await notes()).toEqual(before);
  });

  test("a row's request is read by its id, also where its requester seems to have only one", async () => {
    const { sql } = database;
    const [startsAt, endsAt] = [-1, 1].map((days) => new Date(Date.now() + days * 86_400_000));
    await api.context.prisma.standIn.create({
      data: { id: "away", personId: "ana", standInId: "dee", startsAt, endsAt, createdBy: "admin" },
    });
    await api.context.engine.start({ process: "order", actor: { id: "cy" } });
    const dee = await api.viewer("dee");
    // With fewer, any index is small enough to read whole.
    await sql`insert into instance (id, tenant, definition_id, requester, status, started_at, ended_at, state)
      select id || copy, tenant, definition_id, requester, 'completed', '2000-01-01', '2000-01-02', state
      from instance, generate_series(1, 50) copy`;
    await sql`alter table instance alter requester set (n_distinct = -1)`;
    await sql`vacuum analyze instance`;
    async function scans() {
      await sql`select pg_stat_force_next_flush()`;
      return Number(
        (await sql`select pg_stat_get_numscans('instance_requester_started_at_id_idx'::regclass) as n`)[0].n,
      );
    }
    const before = await scans();
    expect((await pages.listRequests(viewers.admin, { requester: "admin" })).items).toHaveLength(30);
    expect(await pages.countToDo(dee)).toBe(1);
    expect((await scans()) - before).toBe(1);
  });

  test.each(Object.keys(looks))("with four times the requests, no more rows are read for %s", (name) => {
    const [few, many] = costs;
    expect(few["the tasks that are offered to one's group"]).toBeGreaterThan(30);
    expect(many[name]).toBeLessThanOrEqual(1.2 * few[name]);
  });
});
