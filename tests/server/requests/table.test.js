import { parse } from "csv-parse/sync";
import { beforeAll, expect, test } from "vitest";
import { basic, problemOf } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { partsOf, sheetsOf } from "../../support/workbooks.js";
import { note, panel, process } from "../monitoring/models.js";
import { useCompany } from "../monitoring/support.js";

const options = (...values) => values.map((value) => ({ value, label: value.toUpperCase() }));

const claim = (amount, currency, ...more) =>
  process(
    "claim",
    [
      { name: "order", label: "Order", type: "text" },
      { name: "amount", label: "Amount", ...amount },
      { name: "kind", label: "Kind", type: "choice", options: options("travel", "meal") },
      { name: "on", label: "On", type: "date" },
      { name: "away", label: "Away", type: "date-range" },
      { name: "urgent", label: "Urgent", type: "boolean" },
      { name: "with", label: "With", type: "person" },
      {
        name: "items",
        label: "Items",
        type: "lines",
        columns: [
          { name: "what", label: "What", type: "choice", options: options("taxi", "hotel") },
          { name: "cost", label: "Cost", type: "money", currency },
        ],
      },
      ...more,
    ],
    panel("vote", ["ana"]),
  );

onEachDatabase((database) => {
  const { api, as, clock, adminOf, publish, start } = useCompany(database, { timeZone: "Asia/Shanghai" });
  let id;

  const path = (base, { where, ...query }) =>
    `${base}?${new URLSearchParams({ process: "claim", ...query, ...(where && { where: JSON.stringify(where) }) })}`;
  async function read(base, query) {
    const { status, body } = await api.get("audrey", path(base, query));
    expect(status, body.detail).toBe(200);
    return body;
  }
  const orders = async (query) =>
    (await read("/requests", { ...query, columns: "field.order" })).items.map(({ variables }) => variables.order);
  const totals = (query) => read("/reports/totals", query);
  const download = (base, query = {}) =>
    api.app.request(`/api/v1${path(base, query)}`, { headers: { authorization: basic("audrey") } });
  const workbook = async (...asked) => sheetsOf(await (await download(...asked)).arrayBuffer());

  beforeAll(async () => {
    const sales = await as.admin.createDepartment({ name: "Sales" });
    const east = await as.admin.createDepartment({ name: "East", parentId: sales.id });
    await as.admin.updatePerson({ id: "rita", departmentId: east.id });
    const file = async (values, by) => {
      clock.move("PT1M");
      return start("claim", values, by);
    };
    id = await publish(claim({ type: "text" }, "USD", { name: "old", label: "Old", type: "integer" }));
    await file({ order: "text", amount: "about 500", old: 7 });
    await publish(claim({ type: "money", currency: "USD" }, "USD"));
    await file({ order: "dollars", amount: "900.10", kind: "meal", items: [{ what: "taxi", cost: "5" }] }, "ben");
    await publish(claim({ type: "money", currency: "CNY" }, "CNY"));
    const items = [
      { what: "taxi", cost: "0.10" },
      { what: "hotel", cost: "300" },
      { what: "taxi", cost: "0.20" },
    ];
    const away = { start: "2030-01-30", end: "2030-02-02" };
    const small = {
      order: "00123",
      amount: "0.10",
      kind: "travel",
      on: "2030-01-31",
      away,
      urgent: true,
      with: "cy",
      items,
    };
    await (await file(small)).vote("ana");
    await file({ order: "=1+1", amount: "1000.20", kind: "travel", on: "2030-02-01", urgent: false });
    await file({ order: "huge", amount: "12345678901234567.89", kind: "meal" }, "ben");
    await file({ order: "none" });
  });

  test("each kind of field narrows the list, over versions that had it otherwise", async () => {
    for (const [where, expected] of [
      [{ "field.amount": { from: "900.10", to: 1000.2 } }, ["=1+1", "dollars"]],
      [{ "field.amount": { from: "900", to: "2000", currency: "CNY" } }, ["=1+1"]],
      [{ "field.amount": { from: "12345678901234567.89" } }, ["huge"]],
      [{ "field.amount": { from: "12345678901234567.9" } }, []],
      [{ "field.amount": { empty: true } }, ["none"]],
      [{ "field.old": { to: 7 } }, ["text"]],
      [{ "field.order": { contains: "012" } }, ["00123"]],
      [{ "field.order": { contains: "%" } }, []],
      [{ "field.kind": { is: ["meal"] }, "field.amount": { to: "901" } }, ["dollars"]],
      [{ "field.on": { to: "2030-01-31" } }, ["00123"]],
      [{ "field.on": { from: "2030-02-01" } }, ["=1+1"]],
      [{ "field.away": { from: "2030-02-02", to: "2030-03-01" } }, ["00123"]],
      [{ "field.away": { from: "2030-02-03" } }, []],
      [{ "field.urgent": { is: [false] } }, ["=1+1"]],
      [{ "field.with": { is: ["cy", "di"] } }, ["00123"]],
      [{ "field.items": { empty: false } }, ["00123", "dollars"]],
      // The hotel costs more than 1, but no taxi of that request does.
      [{ "field.items/what": { is: ["taxi"] }, "field.items/cost": { from: 1 } }, ["dollars"]],
    ]) {
      expect(await orders({ where, zone: "America/New_York" }), JSON.stringify(where)).toEqual(expected);
      expect((await totals({ where })).count).toBe(expected.length);
    }
    const [sales] = await as.audrey.searchDepartments({ search: "Sales" });
    expect(await orders({ department: sales.id })).toEqual(["none", "=1+1", "00123", "text"]);
  });

  test("a sort keeps currencies apart, and has what is empty last in both directions", async () => {
    const by = (sort, order) => orders({ sort, order });
    expect(await by("field.amount", "asc")).toEqual(["00123", "=1+1", "huge", "dollars", "text", "none"]);
    expect(await by("field.amount", "desc")).toEqual(["dollars", "huge", "=1+1", "00123", "none", "text"]);
    expect((await by("field.kind", "asc")).slice(0, 4)).toEqual(["00123", "=1+1", "dollars", "huge"]);
    for (const sort of ["field.away", "field.with", "field.items", "ended", "status"])
      expect((await by(sort, "desc"))[0], sort).toBe("00123");
    expect((await by("field.on", "desc")).slice(0, 2)).toEqual(["=1+1", "00123"]);
    expect((await by("requester", "asc")).slice(0, 2)).toEqual(["dollars", "huge"]);
    expect((await by("department", "desc")).slice(-2)).toEqual(["huge", "dollars"]);
    expect(await by("started", "asc")).toEqual((await by("number", "desc")).toReversed());
    expect(await orders({ sort: "field.amount", search: "dollars" })).toEqual(["dollars"]);
    expect(await orders({ sort: "field.amount", requester: "ben", holder: "ana" })).toEqual(["dollars", "huge"]);
  });

  test("sums are exact and by currency, and say what they leave out", async () => {
    const amounts = (sums) => sums.map((sum) => sum.amounts.map(({ currency, sum }) => `${sum} ${currency}`).join());
    const all = await totals({ sums: "field.amount,field.items/cost,field.away", by: "field.kind" });
    expect(amounts(all.sums)).toEqual(["12345678901235568.19 CNY,900.10 USD", "300.30 CNY,5.00 USD", "4 null"]);
    expect([all.count, all.sums.map(({ skipped }) => skipped)]).toEqual([6, [1, 0, 0]]);
    expect(all.groups.map(({ label, count, sums }) => [label, count, amounts(sums)[0]])).toEqual([
      [null, 2, ""],
      ["MEAL", 2, "12345678901234567.89 CNY,900.10 USD"],
      ["TRAVEL", 2, "1000.30 CNY"],
    ]);
    const where = { "field.items/what": { is: ["taxi"] } };
    expect(amounts((await totals({ sums: "field.items/cost", where })).sums)).toEqual(["0.30 CNY,5.00 USD"]);
    // A request's own amount is in no group of lines, where it would be added twice.
    const { groups } = await totals({ sums: "field.amount,field.items/cost", by: "field.items/what" });
    expect(groups.map(({ value, count, sums }) => [value, count, ...amounts(sums)])).toEqual([
      ["taxi", 2, "0.30 CNY,5.00 USD"],
      ["hotel", 1, "300.00 CNY"],
    ]);
    const counts = async (by, more) =>
      (await totals({ by, ...more })).groups.map(({ value, label, count }) => `${label ?? value} ${count}`);
    expect(await counts("department")).toEqual(["East 4", "null 2"]);
    expect(await counts("status")).toEqual(["running 5", "approved 1"]);
    expect(await counts("requester", { status: "approved" })).toEqual(["rita 1"]);
    expect(await counts("field.on")).toEqual(["2030-02 1", "2030-01 1", "null 4"]);
    expect([await counts("started"), await counts("process")]).toEqual([["2030-01 6"], ["claim 6"]]);
  });

  test("only the fields of a process that the viewer oversees can be asked about, and a wrong test says why", async () => {
    const asked = [
      ["listRequests", { where: '{"field.amount": {"from": 1}}' }],
      ["requestTable", { sort: "field.amount" }],
      ["requestTotals", { sums: "field.amount" }],
      ["requestTotals", { by: "field.kind" }],
      ["exportRequests", { sort: "field.amount" }],
    ];
    for (const [name, query] of asked) {
      await adminOf(id)[name]({ process: id, ...query });
      await expect(as.rita[name]({ process: id, ...query })).rejects.toMatchObject({ code: "forbidden" });
      for (const stranger of [as.western, adminOf("another")])
        await expect(stranger[name]({ process: id, ...query })).rejects.toThrow("is not a field of the chosen process");
    }
    for (const stranger of [as.western, adminOf("another")]) {
      expect(await stranger.listFields(id)).toEqual([]);
      expect(await stranger.requestTotals({ by: "department" })).toMatchObject({ count: 0, groups: [] });
    }
    for (const [query, reason] of [
      [{ where: { "field.nextSeqId": { empty: false } } }, "is not a field"],
      [{ where: { "field.amount": { from: "1,000" } } }, "written like 1234.56"],
      [{ where: { "field.amount": { from: 2, to: 1 } } }, "ends before it begins"],
      [{ where: { "field.on": { to: "2030-02-30" } } }, "written like 2030-01-31"],
      [{ where: { "field.kind": { from: "a" } } }, "It takes: is, empty"],
      [{ sort: "constructor" }, "must be a field's key"],
      [{ sort: "number", after: "1_a" }, "is not a value of `next`"],
    ]) {
      const call = api.get("audrey", path("/requests", query));
      expect([await problemOf(call), (await call).body.detail]).toEqual([
        "400 invalid-input",
        expect.stringContaining(reason),
      ]);
    }
  });

  test("the amount that is shown and summed unasked is the one that was asked for", async () => {
    const money = (name) => ({ name, label: name, type: "money", currency: "CNY" });
    const item = { name: "item", label: "Item", type: "text" };
    const buying = await publish(process("buying", [item, money("price"), money("budget")], panel("vote", ["ana"])));
    const { columns } = await as.admin.requestTable({ process: buying });
    expect(columns.filter((key) => key.startsWith("field."))).toEqual(["field.item", "field.price"]);
  });

  test("the workbook has the list's rows, order and columns as typed cells, and the lines on their own sheet", async () => {
    const query = {
      where: { "field.amount": { empty: false } },
      sort: "field.amount",
      order: "asc",
      columns: "field.order,field.amount,field.away,department,started",
      zone: "Europe/Berlin",
    };
    const bytes = await (await download("/requests.xlsx", query)).arrayBuffer();
    expect(Object.values(partsOf(bytes)).join()).not.toMatch(/<f[ >]/);
    const {
      "All requests": [header, ...rows],
      Items: lines,
    } = await sheetsOf(bytes);
    const column = (title) => rows.map((row) => row[header.indexOf(title)]);
    expect(header.slice(2)).toEqual([
      ...["Order", "Amount (CNY)", "Away: first day", "Away: last day", "Away: days", "Amount (USD)", "Amount"],
      ...["Requester’s department", "Started (Europe/Berlin)"],
    ]);
    expect(column("Order")).toEqual(["00123", "=1+1", "huge", "dollars", "text"]);
    expect(column("Amount (CNY)")).toEqual([0.1, 1000.2, "12345678901234567.89", null, null]);
    expect(column("Amount (USD)")[3]).toBe(900.1);
    expect(rows[0].slice(4, 7)).toEqual([new Date("2030-01-30"), new Date("2030-02-02"), 4]);
    expect(rows[0].at(-2)).toBe("East");
    expect(rows[0].at(-1) / 1000).toBeCloseTo(Date.parse("2030-01-07T10:03Z") / 1000, 0);
    expect(lines.map((line) => line.slice(1))).toEqual([
      ["Line", "What", "Cost (CNY)", "Cost (USD)"],
      [1, "TAXI", 0.1, null],
      [2, "HOTEL", 300, null],
      [3, "TAXI", 0.2, null],
      [1, "TAXI", null, 5],
    ]);
    expect(lines[1][0]).toBe(rows[0][0]);
    const { 全部申请: chinese } = await workbook("/requests.xlsx", { everyColumn: true, language: "zh-CN" });
    expect(chinese[0]).toEqual(expect.arrayContaining(["编号", "申请人部门", "Old", "Urgent"]));
  });

  test("the reports come as workbooks too, and every file has the department", async () => {
    const { Requests: requests, Items: lines } = await workbook("/reports/requests.xlsx");
    expect([requests[0][6], requests[1][6], lines.length]).toEqual(["Requester’s department", "East", 5]);
    expect(requests.map((row) => row[requests[0].indexOf("Order")])).toContain("00123");
    const { Votes: votes } = await workbook("/reports/votes.xlsx");
    expect(votes.map((row) => row.at(-1))).toEqual(["Requester’s department", "East"]);
    expect(Object.keys(await workbook("/reports/exceptions.xlsx"))).toEqual(["Control exceptions"]);
    const [header, first] = parse(await (await download("/reports/requests.csv")).text(), { bom: true });
    expect([header[6], header.at(-1), first.at(-1)]).toEqual([
      "Started (Asia/Shanghai)",
      "Requester’s department",
      "East",
    ]);
  });

  test("pages of a sorted list have each request once, and a workbook past the limit is refused before it is read", async () => {
    const many = await publish(
      process(
        "many",
        [...note, ...Array.from({ length: 99 }, (_, n) => ({ name: `f${n}`, type: "text" }))],
        panel("vote", ["ana"]),
      ),
    );
    const first = await start("many", { note: "b" });
    const copy = (from, to) => database.sql`with made as (
        insert into instance (id, tenant, definition_id, status, started_at, state)
        select 'copy' || n, tenant, definition_id, 'completed', started_at, '{}' from instance, generate_series(${from}::int, ${to}::int) n
        where id = ${first.id} returning id)
      insert into variable (tenant, root_id, instance_id, scope_id, name, type, text, live)
      select '', id, id, id, 'note', 'String', right(id, 1), true from made where id !~ '[05]$' and ${to}::int < 100`;
    await copy(1, 70);
    for (const order of ["asc", "desc"]) {
      const seen = [];
      for (let after; after !== null; ) {
        const page = await as.audrey.listRequests({
          process: many,
          sort: "field.note",
          order,
          columns: "field.note",
          after,
        });
        seen.push(...page.items);
        after = page.next;
      }
      const notes = seen.map(({ variables }) => variables.note);
      const sorted = notes.filter(Boolean).sort();
      expect(new Set(seen.map((row) => row.id)).size).toBe(71);
      expect(notes).toEqual([...(order === "asc" ? sorted : sorted.toReversed()), ...Array(14).fill(undefined)]);
    }
    // Their cells are empty, so the writer itself would not object.
    await copy(71, 7200);
    await database.sql`update instance set started_at = started_at + interval '1 millisecond' * substr(id, 5)::int where id ~ '^copy...'`;
    const rare = (after) => as.audrey.listRequests({ process: many, where: '{"field.note": {"empty": false}}', after });
    const newer = await rare();
    const older = await rare(newer.next);
    expect([newer.items.length, older.items.length, older.next]).toEqual([30, 27, null]);
    for (const base of ["/requests.xlsx?everyColumn=true&", "/reports/requests.xlsx?"])
      expect(await problemOf(api.get("audrey", `${base}process=many`))).toBe("413 workbook-too-large");
  });
});
