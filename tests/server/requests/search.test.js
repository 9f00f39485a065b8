import { beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { searchFor } from "../../../server/requests/lists/search.ts";
import { sweepLists } from "../../../server/requests/lists/sweep.ts";
import { useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onEachDatabase } from "../../support/databases.js";
import { bpmn, chain, end, field, start, stepSettings, straight, userTask } from "../../support/models.js";

const purchase = bpmn(
  "purchase",
  start(field("what"), field("secret")),
  userTask(
    "check",
    "ana",
    {},
    `<extensionElements>${stepSettings({ fields: [{ name: "secret", access: "hidden" }] })}</extensionElements>`,
  ),
  end(),
  chain("start", "check", "end"),
);

const texts = {
  chinese: "采购笔记本电脑",
  invoice: "Invoice INV-2031-004711",
  odd: "100% o'clock a\\b_c & (d|e):*",
  emoji: "Lunch 🍜",
};

onEachDatabase((database) => {
  const clock = movableClock();
  const api = useApi(database, { ana: { groups: ["stores", "audit"] }, rita: {}, wang: {} }, { clock });
  const viewers = {};
  const requests = {};
  const reams = [];
  let pages;

  /** Every page. */
  async function found(list, idOf) {
    const ids = [];
    for (let page = await list(undefined); ; page = await list(page.next)) {
      ids.push(...page.items.map(idOf));
      if (!page.next) return ids;
    }
  }
  const inAll = (search, filters) =>
    found(
      (after) => pages.listRequests(viewers.admin, { search, after, ...filters }),
      ({ id }) => id,
    );
  const inTab = (person, tab, search) =>
    found(
      (after) => pages.listInbox(viewers[person], { tab, search, after }),
      ({ request }) => request.id,
    );
  const candidates = async (term) => (await (await searchFor(api.context, term)).index.under(["ana"])).requestIds;
  const begin = (variables, by = "rita") =>
    api.context.engine.start({ process: "purchase", actor: { id: by }, variables });

  beforeAll(async () => {
    pages = servicesOver(api.context);
    for (const person of ["admin", "ana", "rita"]) viewers[person] = await api.viewer(person);
    await api.publish(purchase, { everyoneMayStart: true });
    for (const [name, what] of Object.entries(texts)) requests[name] = (await begin({ what, secret: "zebra" })).id;
    requests.wangs = (await begin({ what: "Chair" }, "wang")).id;
    await api.publish(
      straight("streams", userTask("count", undefined, { "flowable:candidateGroups": "stores,audit" })),
    );
    requests.offered = (await api.start("streams")).id;
    // More than the index gives at once, over three years, and all newer than those above.
    for (let number = 0; number < 205; number++) {
      clock.move(number < 40 ? "P25D" : "PT13H");
      reams.unshift((await begin({ what: "A ream" })).id);
    }
    await sweepLists(api.context);
  });

  test.each([
    ["chinese", ["采", "脑", "电脑", "购笔", "笔记本电"]],
    ["invoice", ["nvoi", "INVOICE inv", "4711", "31-00", "47"]],
    ["odd", ["%", "0% o'", "'", "\\", "a\\b_", "_", "(d|e):*", "&"]],
    ["emoji", ["🍜", "h 🍜"]],
  ])("the index finds any part of a value: %s", async (name, terms) => {
    for (const term of terms) {
      const expected = [requests[name]];
      if (!/^\d+$/.test(term)) expect(await inAll(term), term).toEqual(expected);
      expect(await candidates(term), term).toContain(requests[name]);
    }
    for (const [person, tab] of [
      ["ana", "todo"],
      ["rita", "mine"],
    ])
      expect(await inTab(person, tab, terms[1])).toEqual([requests[name]]);
  });

  test("a term that nothing has leaves no request to compare", async () => {
    for (const term of ["桌", "电笔", "reamer"]) expect(await candidates(term)).toEqual([]);
  });

  test("a common term gives every request once, in order, also between two days", async () => {
    expect(await inAll("ream")).toEqual([...reams, requests.offered]);
    expect(await inTab("rita", "mine", "ream")).toEqual(reams);
    const days = { from: "2031-01-01", until: "2032-12-31" };
    const between = await inAll("", days);
    expect(between.length).toBeGreaterThan(60);
    expect(await inAll("ream", days)).toEqual(between);
  });

  test("a task of one's group is found among one's own, and once", async () => {
    expect(await inTab("ana", "todo", "streams")).toEqual([requests.offered]);
    expect(await inTab("ana", "todo", "ream")).toEqual([...reams, requests.offered]);
  });

  test("nobody finds a request by what is hidden from them", async () => {
    expect(await inTab("ana", "todo", "zebra")).toEqual([]);
    expect(await inTab("rita", "mine", "zebra")).toHaveLength(4);
  });

  test("nor by the name of someone in another tenant, whose id it merely has", async () => {
    await api.context.prisma.person.create({ data: { id: "x9", name: "Quentin", tenant: "other", roles: ["member"] } });
    await api.publish(straight("named", userTask("read", "x9")), { everyoneMayStart: true });
    const { id } = await api.start("named", {}, "ana");
    expect(await inTab("ana", "mine", "named")).toEqual([id]);
    expect(await inTab("ana", "mine", "quentin")).toEqual([]);
  });

  test("a new name, a number and a changed value count at once, and after the sweep", async () => {
    await api.context.prisma.person.update({ where: { id: "wang" }, data: { name: "王芳" } });
    await database.sql`update variable set text = 'Standing desk' where root_id = ${requests.wangs} and name = 'what'`;
    for (const sweep of [() => {}, sweepLists]) {
      await sweep(api.context);
      for (const term of ["芳", "#5", "ing des"]) expect(await inAll(term), term).toEqual([requests.wangs]);
      expect(await inAll("chair")).toEqual([]);
    }
  });

  test("so does the end of a value that is too long for the index", async () => {
    const { id } = await begin({ what: "Contract" });
    await database.sql`update variable set text = repeat('条款', 60000) || '附录' where root_id = ${id} and name = 'what'`;
    await sweepLists(api.context);
    expect(await inAll("附录")).toEqual([id]);
  });
});
