import { beforeAll, describe, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { sweepLists } from "../../../server/requests/lists/sweep.ts";
import { useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  extensions,
  form,
  start,
  stepSettings,
  translating,
  userTask,
} from "../../support/models.js";

const options = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));
const money = (name, label = name) => ({ name, label, type: "money", currency: "CNY" });
const chinese = { Trip: "出差", "Annual leave": "年假", Taxi: "出租车", "Line manager": "直属领导", Sensitive: "敏感" };

const trip = bpmn(
  { id: "trip", name: "Trip" },
  translating({ "zh-CN": Object.entries(chinese).map(([of, text]) => ({ of, text })) }),
  start(
    form(
      { name: "purpose", type: "text" },
      money("amount", "Budget"),
      { name: "kind", type: "choice", options: options({ a: "Annual leave", s: "Sick leave" }) },
      { name: "period", type: "date-range" },
      { name: "due", type: "date" },
      { name: "host", type: "person" },
      {
        name: "costs",
        type: "lines",
        columns: [money("paid"), { name: "by", type: "choice", options: options({ t: "Taxi", r: "Rail" }) }],
      },
      { name: "grade", type: "choice", options: options({ x: "Sensitive" }) },
      { name: "witness", type: "person" },
      money("salary"),
    ),
  ),
  userTask(
    "check",
    "ana",
    { name: "Line manager" },
    extensions(stepSettings({ fields: ["grade", "witness", "salary"].map((name) => ({ name, access: "hidden" })) })),
  ),
  userTask("pay", "ana", { name: "Treasury" }),
  end(),
  chain("start", "check", "pay", "end"),
);

const wanted = {
  purpose: "Café in Zürich, ＡＢＣ-7",
  amount: 29900,
  kind: "a",
  period: { start: "2031-01-05", end: "2031-01-07" },
  due: "2031-03-14T20:30:00Z",
  host: "jm",
  costs: [{ paid: 1200.5, by: "t" }],
  grade: "x",
  witness: "qx",
  salary: 77700,
};
const other = { purpose: "Zurich office", amount: 129901, kind: "s", costs: [{ paid: 1200.55, by: "r" }] };

const found = {
  labels: ["Annual leave", "年假", "annual", "taxi", "出租车"],
  amounts: ["29,900", "29900.00", "29,900.00", "２９，９００", "¥29,900.00", "CN¥29,900.00", "CNY 29,900", "29900元"],
  "amounts from abroad": ["29.900,00", "29 900.00", "2.99万", "29900。00", "Budget: CN¥29,900.00"],
  "a line's amount": ["1,200.50", "1200.50", "¥1,200.5"],
  dates: ["2031-01-05", "2031/1/5", "2031年1月7日", "1月5日", "Jan 5, 2031", "5 January", "1/5/2031", "20310105"],
  "months and ranges": ["January 2031", "2031年1月", "2031/3", "Jan 5 – 7, 2031 (3 days)", "2031年1月5日至7日（3 天）"],
  "the day on which it was made": ["2030-06-01", "Jun 1"],
  "several words": ["zurich annual", "年假 29,900", "rita cafe", "出差 taxi Jan 5, 2031", "直属领导 cafe", '"cafe in"'],
  "accents and width": ["CAFÉ", "cafe", "abc-7", "jose", "Martín"],
  "its status": ["in progress cafe", "审批中 年假"],
  "its number": ["#1", "＃１", "trip #1"],
};
const notFound = [
  "annual rail",
  "rejected",
  "cafe 已通过",
  "29,901.00",
  "299.00",
  "1,200.00",
  "2031-01-06",
  "Feb 2031",
  "treasury",
  '"in cafe"',
  "14.00",
];
const hidden = ["sensitive", "敏感", "77,700", "quentin", "cafe 77700.00"];

onDatabase((database) => {
  let now = new Date("2030-06-01T10:00Z");
  const api = useApi(database, { ana: {}, rita: {}, jm: {}, qx: {} }, { now: () => now });
  const viewers = {};
  let pages;
  let id;

  const idsOf = ({ items }) => items.map((row) => (row.request ?? row).id);
  const inToDo = async (search, zone) => idsOf(await pages.listInbox(viewers.ana, { tab: "todo", search, zone }));
  const inAll = async (search) => idsOf(await pages.listRequests(viewers.admin, { search }));

  beforeAll(async () => {
    pages = servicesOver(api.context);
    // What is stored for search must not depend on the language of whoever searches first.
    for (const person of ["admin", "ana", "rita"])
      viewers[person] = { ...(await api.viewer(person)), language: "zh-CN" };
    for (const [id, name] of Object.entries({ jm: "José Martín", qx: "Quentin" }))
      await api.context.prisma.person.update({ where: { id }, data: { name } });
    await api.publish(trip, { everyoneMayStart: true });
    ({ id } = await api.start("trip", wanted, "rita"));
    now = new Date("2030-08-20T10:00Z");
    await api.start("trip", other, "rita");
  });

  describe.each(["before", "after"])("%s the sweep", (when) => {
    beforeAll(() => (when === "after" ? sweepLists(api.context) : undefined));

    test.each(Object.keys(found))("a member and an admin find a request by %s", async (kind) => {
      for (const search of found[kind])
        expect([await inToDo(search), await inAll(search)], search).toEqual([[id], [id]]);
    });

    test("nothing is found by what it lacks", async () => {
      for (const search of notFound) expect([await inToDo(search), await inAll(search)], search).toEqual([[], []]);
    });

    test("nor by a hidden value's label, spelling or person", async () => {
      for (const search of hidden) expect([await inToDo(search), await inAll(search)], search).toEqual([[], [id]]);
    });
  });

  test("a moment is found by its day in the reader's zone", async () => {
    expect([await inToDo("2031-03-15", "Asia/Shanghai"), await inToDo("2031-03-15", "UTC")]).toEqual([[id], []]);
  });

  test("a search from any tab says in which other one a request is", async () => {
    const { items, elsewhere } = await pages.listInbox(viewers.rita, { tab: "todo", search: "年假" });
    expect(items).toEqual([]);
    expect(elsewhere.filter(({ count }) => count)).toMatchObject([{ tab: "mine", items: [{ request: { id } }] }]);
    expect((await api.get("rita", "/inbox/requests?search=annual")).body.items).toMatchObject([{ id, tab: "mine" }]);
  });

  test("odd input finds nothing, and breaks nothing", async () => {
    const many = Array.from({ length: 60 }, (_, index) => `w${index}`)
      .join(" ")
      .slice(0, 200);
    for (const search of [
      "\u0301",
      "(((",
      "[a-",
      "\\",
      '""',
      "9".repeat(200),
      "9999-12-31",
      "0/0",
      "1,".repeat(99),
      many,
    ])
      expect([await inToDo(search), await inAll(search)], search).toEqual([[], []]);
  });
});
