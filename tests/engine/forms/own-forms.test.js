import { expect, test } from "vitest";
import { Decimal } from "../../../engine/index.ts";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  exclusive,
  extensions,
  flow,
  form,
  policy,
  start,
  stepSettings,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const money = { type: "money", currency: "EUR" };
const options = ["trip", "meal"].map((value) => ({ value, label: value }));
const fields = [
  { name: "kind", type: "choice", options, initial: "meal" },
  { name: "period", type: "date-range", required: true, max: 30, when: { field: "kind", is: ["trip"] } },
  {
    ...{ name: "lines", type: "lines", required: true, max: 4 },
    columns: [
      { name: "price", ...money, required: true, min: "0.01" },
      { name: "count", type: "number", initial: 1, required: true },
      { name: "amount", ...money, product: ["price", "count"] },
    ],
  },
  { name: "total", type: "total", of: "lines", column: "amount", max: "1000000000000000" },
  { name: "why", type: "text", required: true, when: { field: "total", atLeast: "100" } },
];
const editing = (...names) => extensions(stepSettings({ fields: names.map((name) => ({ name, access: "editable" })) }));
const claim = (declared = fields, access = editing("lines", "kind")) =>
  bpmn(
    "claim",
    [start(form(...declared)), userTask("check", "ana", {}, access), exclusive("size", "size-end")],
    [userTask("sign", "cfo"), end(), chain("start", "check", "size", "end"), flow("size", "sign", "${total > 0.3}")],
  );
const lines = (...prices) => prices.map((price) => ({ price }));
const trip = (start, end) => ({ kind: "trip", period: { start, end } });

onDatabase((database) => {
  const office = useOffice(database);
  const begin = (entries) => office.start(claim(), undefined, { form: { lines: lines("1"), ...entries } });
  const problemsOf = async (call) =>
    (await refusalOf(call)).problems.map(({ field, problem }) => `${field} ${problem}`);

  test.each([
    [lines("0.1", 0.2), "0.3", []],
    [lines("0.1", "0.21"), "0.31", ["sign: cfo"]],
    [
      [
        { price: "0.01", count: "0.5" },
        { price: "", count: "1" },
        { price: "0.05", count: "0.3" },
      ],
      "0.03",
      [],
    ],
    [[{ price: "5", amount: "0.01" }], "5", ["sign: cfo"]],
    [lines("90071992547409.93", "0.01"), "90071992547409.94", ["sign: cfo"]],
  ])("the lines %j total exactly %s, which the route reads", async (lines, total, next) => {
    const request = await begin({ lines, why: "needed" });
    await request.complete("ana", { form: {} });
    expect((await request.variables()).total).toEqual(new Decimal(total));
    expect(await request.open()).toEqual(next);
  });

  test("a field that is not shown is neither checked nor stored, and a range counts its own days", async () => {
    const meal = await begin({ period: "never", why: "private" });
    expect(await meal.variables()).toMatchObject({ period: null, why: null });
    const leap = await begin({ kind: "trip", period: { start: "2032-02-28", end: "2032-03-01", days: 1 } });
    expect((await leap.variables()).period).toEqual({ start: "2032-02-28", end: "2032-03-01", days: 3 });
  });

  test.each([
    [{ total: "1" }, "total unknown"],
    [{ lines: [{ price: "1", paid: true }] }, "lines.0.paid unknown"],
    [{ lines: [{}, { price: "1.001" }] }, "lines.1.price too-precise"],
    [{ lines: [{ count: "2" }] }, "lines.0.price required"],
    [{ lines: lines("-5") }, "lines.0.price too-small"],
    [{ lines: [{}] }, "lines required"],
    [{ lines: ["5"] }, "lines not-object"],
    [{ lines: lines(1, 2, 3, 4, 5) }, "lines too-many"],
    [{ lines: lines("1000000000000000", "0.01") }, "total too-big"],
    [{ lines: lines("60", "40") }, "why required"],
    [{ kind: "trip" }, "period required"],
    [trip("2031-03-01", ""), "period not-date-range"],
    [trip("2031-02-29", "2031-03-01"), "period not-date-range"],
    [trip("2031-03-02", "2031-03-01"), "period ends-before-start"],
    [trip("2031-03-01", "2031-03-31"), "period too-many-days"],
  ])("%j is refused: %s", async (entries, problem) => {
    expect(await problemsOf(begin(entries))).toEqual([problem]);
  });

  test("a step edits what it lists, and totals and conditional fields follow", async () => {
    const request = await begin({ lines: lines("150"), why: "a hotel", ...trip("2031-03-01", "2031-03-02") });
    for (const name of ["why", "total"])
      expect(await problemsOf(request.complete("ana", { form: { [name]: "1" } }))).toEqual([`${name} unknown`]);
    await request.complete("ana", { form: { lines: lines("99.99") } });
    expect(await request.variables()).toMatchObject({ total: new Decimal("99.99"), why: null, period: { days: 2 } });
  });

  test("a rejection cannot part lines from the total that the step guards", async () => {
    const settings = stepSettings({ guards: ["total"], fields: [{ name: "lines", access: "editable" }] });
    const model = claim(fields, extensions(policy("all-pass", {}, { rejectionEndsRequest: true }), settings));
    const request = await office.start(model, undefined, { form: { lines: lines("5") } });
    await request.reject("ana", { form: { lines: lines("7") } });
    expect(await request.variables()).toMatchObject({ lines: [{ amount: 5 }], total: new Decimal(5) });
  });

  test.each([
    [[{ name: "a", type: "colour" }], "fields[0].type"],
    [[{ name: "a", type: "text", requierd: true }], "requierd"],
    [[fields[0], fields[0]], '"kind" is declared twice'],
    [[fields[1], fields[0]], "not an earlier field"],
    [[fields[0], { ...fields[1], when: { field: "kind", is: ["tirp"] } }], '"kind" cannot have'],
    [[fields[2], { ...fields[3], column: "cost" }], "total of a number"],
    [[{ ...fields[0], initial: "taxi" }], "initial value"],
    [fields, '"total" is not one that the start form asks for', editing("total")],
  ])("a mistake in a form stops its publishing: %#", async (declared, words, access = editing()) => {
    const { findings } = await refusalOf(office.deploy(claim(declared, access)));
    expect(findings.map(({ message }) => message).join()).toContain(words);
  });
});
