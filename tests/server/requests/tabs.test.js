import { beforeAll, expect, test } from "vitest";
import { knownMigrations } from "../../../engine/store/migrate.ts";
import { sweepLists } from "../../../server/requests/lists/sweep.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { expectEveryoneInATab, inboxOf } from "../../support/inbox.js";
import { bpmn, chain, end, form, policy, start, step, straight, userTask } from "../../support/models.js";

const claim = (key, ...steps) =>
  bpmn(
    key,
    start(form({ name: "amount", type: "money", currency: "CNY" }, { name: "users", type: "people" })),
    steps,
    end(),
    chain("start", ...steps.map((xml) => / id="([^"]+)"/.exec(xml)[1]), "end"),
  );

onDatabase((database) => {
  const desk = { groups: ["desk"] };
  const api = useApi(database, { ana: {}, ben: {}, cy: {}, di: desk, eve: desk, rita: {}, sam: {} });

  const begin = (process, users = ["ana", "ben"]) => api.start(process, { amount: 100, users }, "rita");

  const correct = ({ id }) =>
    api.post("admin", "/operations/interventions", {
      action: "correct",
      ids: [id],
      variables: { amount: 80 },
      reason: "A typo",
    });

  /** Acts on the open task that `of` holds. */
  async function act(person, request, action, body = {}, of = person) {
    const { tasks } = (await api.get("admin", request.path)).body;
    const { id } = tasks.find(({ assignee, state }) => assignee === of && state === "open");
    const { status, body: answer } = await api.post(person, `/tasks/${id}/${action}`, body);
    expect(status, answer.detail).toBe(200);
  }

  /** Like `["done transferred ben"]`. A search for its number must find the same. */
  async function rowsOf(person, { id }) {
    const viewer = await api.viewer(person);
    const rows = (await inboxOf(api.context, viewer)).filter(({ request }) => request.id === id);
    if (rows.length) expect(await inboxOf(api.context, viewer, { search: `#${rows[0].request.number}` })).toEqual(rows);
    return rows.map(({ tab, part }) => [tab, part?.fate ?? part?.kind, part?.person?.id].filter(Boolean).join(" "));
  }

  beforeAll(async () => {
    const access = { everyoneMayStart: true };
    await api.publish(claim("any", step("vote", policy("first-response"))), access);
    await api.publish(claim("all", step("vote", policy("all-pass"))), access);
    await api.publish(claim("in-turn", step("vote", policy("all-pass"), { sequential: true })), access);
    await api.publish(straight("desk", userTask("pay", undefined, { "flowable:candidateGroups": "desk" })), access);
  });

  test("someone who was not needed has it in Done, as has the one who decided", async () => {
    const request = await begin("any");
    expect(await rowsOf("ben", request)).toEqual(["todo"]);
    await act("ana", request, "approve");
    expect(await rowsOf("ana", request)).toEqual(["done approved"]);
    expect(await rowsOf("ben", request)).toEqual(["done not-needed"]);
    expect(await rowsOf("rita", request)).toEqual(["mine"]);
    expect(await rowsOf("cy", request)).toEqual([]);
  });

  test("so have those who transferred it, delegated it or gave it back, until it is theirs again", async () => {
    const request = await begin("all");
    await act("ana", request, "transfer", { to: "cy" });
    await act("ben", request, "delegate", { to: "sam" });
    expect(await rowsOf("ana", request)).toEqual(["done transferred cy"]);
    expect(await rowsOf("ben", request)).toEqual(["done delegated sam"]);
    await act("sam", request, "resolve");
    expect(await rowsOf("sam", request)).toEqual(["done gave-back ben"]);
    expect(await rowsOf("ben", request)).toEqual(["todo"]);
    await act("ben", request, "approve");
    expect(await rowsOf("ben", request)).toEqual(["done approved"]);
    await act("admin", request, "approve", { comment: "Agreed by phone" }, "cy");
    expect(await rowsOf("cy", request)).toEqual(["done decided-for admin"]);
  });

  test("and someone who was stood in for", async () => {
    const request = await begin("all", ["cy", "ben"]);
    const [startsAt, endsAt] = [-1, 1].map((days) => new Date(Date.now() + days * 86_400_000));
    const data = { id: "away", personId: "cy", standInId: "sam", startsAt, endsAt, createdBy: "cy" };
    await api.context.prisma.standIn.create({ data });
    await act("sam", request, "approve", {}, "cy");
    await api.context.prisma.standIn.delete({ where: { id: "away" } });
    expect(await rowsOf("cy", request)).toEqual(["done stood-in-for sam"]);
    expect(await rowsOf("sam", request)).toEqual(["done approved"]);
  });

  test("and those whose turn has not come, or never does", async () => {
    const request = await begin("in-turn");
    await act("ana", request, "add-signers", { users: ["cy"], position: "before" });
    for (const person of ["ana", "ben"]) expect(await rowsOf(person, request)).toEqual(["done later"]);
    await act("cy", request, "reject", { comment: "No" });
    for (const person of ["ana", "ben"]) expect(await rowsOf(person, request)).toEqual(["done not-needed"]);
  });

  test("and a group's other members, once a colleague has taken it", async () => {
    const request = await api.start("desk", {}, "rita");
    expect(await rowsOf("eve", request)).toEqual(["todo"]);
    await act("di", request, "claim", {}, null);
    expect(await rowsOf("eve", request)).toEqual(["done taken di"]);
    expect(await rowsOf("di", request)).toEqual(["todo"]);
  });

  test("a mention is in Copied to me, and an admin's comment in their Done for as long as they may read it", async () => {
    const request = await begin("all");
    await api.post("admin", `${request.path}/comment`, { comment: "@cy?", mentions: ["cy"] });
    expect(await rowsOf("cy", request)).toEqual(["copied mentioned admin"]);
    expect(await rowsOf("admin", request)).toEqual(["done commented"]);
    const demoted = await inboxOf(api.context, { ...(await api.viewer("admin")), roles: ["member"] });
    expect(demoted.map((row) => row.request.id)).not.toContain(request.id);
  });

  test("a vote on an earlier amount does not read as an approval, and the next takes its row", async () => {
    const request = await begin("all");
    await act("ana", request, "approve");
    await act("ben", request, "return", { to: "requester", comment: "Too much" });
    await act("rita", request, "complete", { variables: { amount: 90 } });
    expect(await rowsOf("ana", request)).toEqual(["todo", "done superseded"]);
    await act("ana", request, "approve");
    expect(await rowsOf("ana", request)).toEqual(["done approved"]);

    await correct(request);
    expect(await rowsOf("ana", request)).toEqual(["todo", "done superseded"]);
  });

  test("approving several says what has become of each", async () => {
    const requests = [];
    for (const process of ["all", "all", "all", "all", "any", "all"]) requests.push(await begin(process));
    const [resent, returned, changed, withdrawn, accepted, decided] = requests;
    for (const each of [resent, returned]) await act("ben", each, "return", { to: "requester", comment: "Why?" });
    await act("rita", resent, "complete");
    await correct(changed);
    await api.post("rita", `${withdrawn.path}/withdraw`, {});
    await act("ben", accepted, "approve");
    await act("ana", decided, "approve");
    const tasks = requests.map(({ task, revision }) => ({ id: task("ana").split("/")[2], revision }));
    const { results } = (await api.post("ana", "/inbox/approve", { tasks })).body;
    expect(results.map(({ approved, reason, asksAgain }) => [approved, reason, asksAgain])).toEqual([
      [false, "resent", true],
      [false, "returned", false],
      [false, "changed", true],
      [false, "withdrawn", false],
      [false, "not-needed", false],
      [false, "decided", false],
    ]);
  });

  test("the API narrows any tab by process, status and days", async () => {
    const listed = async (query) => (await api.get("ben", `/inbox/requests?${query}`)).body.items;
    expect(await listed("process=any")).toMatchObject(Array(2).fill({ tab: "done", status: "approved" }));
    expect(await listed("status=rejected")).toMatchObject([{ part: "not-needed" }]);
    expect(await listed("status=rejected&tab=todo")).toEqual([]);
    const today = new Date().toISOString().slice(0, 10);
    expect(await listed(`status=withdrawn&from=2020-01-01&until=${today}`)).toHaveLength(1);
    for (const days of ["until=2020-01-01", "from=2999-01-01"]) expect(await listed(days)).toEqual([]);
    const tasks = async (query) => (await api.get("ben", `/inbox?${query}`)).body.items.length;
    expect([(await tasks("process=all")) > 0, await tasks("process=any")]).toEqual([true, 0]);
    for (const query of ["status=lost", "tab=all", "after=done", "after=done:x", "from=2031-02-01&until=2031-01-01"])
      expect(await problemOf(api.get("ben", `/inbox/requests?${query}`)), query).toBe("400 invalid-input");
  });

  test("pages of Done have each request once, however often one took part in it", async () => {
    const ids = [];
    for (let count = 0; count < 33; count++) {
      const { id, tasks } = await api.context.engine.start({
        process: "any",
        actor: { id: "rita" },
        form: { users: ["eve"] },
      });
      await api.context.engine.actOnRequest({ requestId: id, actor: { id: "eve" }, action: "comment", comment: "Hm" });
      ids.push([id, tasks[0].id]);
    }
    for (const [, taskId] of ids) await api.context.engine.decide({ taskId, action: "approve", actor: { id: "eve" } });
    await sweepLists(api.context);
    for (const search of ["", "any"]) {
      const rows = await inboxOf(api.context, await api.viewer("eve"), { search, status: "approved" });
      expect(rows.map(({ request }) => request.id).sort()).toEqual(ids.map(([id]) => id).sort());
    }
  });

  test("everyone is in a tab, also where the requests were stored before there were such rows", async () => {
    await expectEveryoneInATab(api.context);
    const { sql } = database;
    const { script } = (await knownMigrations()).find(({ name }) => name.endsWith("_other_parts_and_search_labels"));
    const [backfill] = script.match(/-- Whoever was mentioned.*(?=-- Search\.)/s);
    await sql`delete from other_part`;
    await sql`delete from shortlist where list = 'copied'`;
    await sql`update admission set names = array(select name from unnest(names) name where not name ^@ 'c')`;
    await expect(expectEveryoneInATab(api.context)).rejects.toThrow();
    await sql.unsafe(backfill).simple();
    await expectEveryoneInATab(api.context);
    expect(await inboxOf(api.context, await api.viewer("cy"), { tab: "copied" })).toHaveLength(1);
  });
});
