import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { knownMigrations } from "../../../engine/store/migrate.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { basic, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, end, exclusive, flow, form, showing, start, userTask } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { component } from "../logic-flows/models.js";

const euros = { type: "money", currency: "EUR" };
const fields = [
  { name: "title", type: "text" },
  { name: "amount", ...euros },
  { name: "papers", type: "files" },
];
const model = (key, asked = fields, ...parts) =>
  bpmn(
    key,
    ...parts,
    [start(form(...asked)), userTask("check", "ana"), exclusive("size", "size-end"), userTask("large", "sam"), end()],
    [chain("start", "check", "size", "end"), flow("size", "large", "${amount >= 1000}"), chain("large", "end")],
  );

onDatabase((database) => {
  let bookings = 0;
  const ledger = createServer((_, response) => response.end(String(++bookings)));
  const options = {};
  beforeAll(async () => {
    await once(ledger.listen(0, "127.0.0.1"), "listening");
    options.allowedHosts = [`127.0.0.1:${ledger.address().port}`];
  });
  afterAll(() => ledger.close().closeAllConnections());
  const api = useApi(database, { rita: {}, ana: {}, sam: {} }, options);
  const call = async (name, input, person = "rita") => servicesOver(api.context)[name](await api.viewer(person), input);
  const upload = async (bytes = "%PDF", person = "rita") => (await api.post(person, "/files?name=a.pdf", bytes)).body;
  const download = (person, { id }) =>
    api.app.request(`/api/v1/files/${id}`, { headers: { authorization: basic(person) } });

  /** Publishes a version, and gives what its page would call. */
  async function published(process, ...rest) {
    await api.publish(model(process, ...rest), { everyoneMayStart: true });
    const { id: definitionId, processId } = await api.context.prisma.definition.findFirstOrThrow({
      where: { process: { key: process } },
      orderBy: { version: "desc" },
    });
    const form = { processId, definitionId };
    return {
      processId,
      save: (id, seen, stamp, variables, { key = id, person } = {}) =>
        call("saveDraft", { form, key, draft: { id, seen }, stamp, variables }, person),
      read: (draftId, person) => call("readDraft", { form, draftId, key: draftId }, person),
      submit: (variables, { key = randomUUID(), draft, person } = {}) =>
        call("submitStartForm", { process, definitionId, key, draft, variables }, person),
      count: () => api.context.prisma.instance.count({ where: { definition: { processId } } }),
      drafts: async (person) =>
        (await call("listDrafts", undefined, person)).filter((each) => each.processId === processId),
    };
  }

  test("a draft is its author's alone, and no tab overwrites what it has not seen", async () => {
    const { save, read, submit, drafts } = await published("tabs");
    await save("d", [], "a1", { title: "Taxi", amount: "1,2?" });
    expect([await drafts("admin"), (await read("d", "admin")).saved]).toEqual([[], undefined]);
    expect(await save("d", ["a1"], "x", { title: "Mine" }, { person: "admin" })).toMatchObject({ isOvertaken: true });
    await call("deleteDraft", "d", "admin");
    await submit({ amount: "1" }, { key: "d", draft: { id: "d", seen: ["a1"] }, person: "admin" });
    expect(await read("d")).toEqual({ saved: expect.objectContaining({ values: { title: "Taxi", amount: "1,2?" } }) });

    expect(await save("d", ["a1"], "b1", { title: "Train" })).toMatchObject({ isOvertaken: false });
    expect(await save("d", ["a1"], "a2", { title: "Tram" })).toMatchObject({ isOvertaken: true });
    const { requestId } = await submit({ title: "Taxi", amount: "1" }, { key: "d", draft: { id: "d", seen: ["a1"] } });
    expect(await read("d")).toMatchObject({
      saved: { values: { title: "Train" } },
      filed: { id: requestId, differing: ["title", "amount"] },
    });
  });

  test("a draft that a release stored gets its id as its key, opens, and is saved over", async () => {
    const { script } = (await knownMigrations()).find(({ name }) => name.endsWith("_filed_once"));
    const [migrated] = await database.sql.begin(async (sql) => {
      await sql.unsafe("set local search_path = pg_temp; create table draft as select 'old' as id").simple();
      await sql.unsafe(script).simple();
      const rows = await sql`select * from draft`;
      await sql`drop table draft, submission`;
      return rows;
    });
    const { processId, read, save } = await published("stored");
    const stored = { author_id: "rita", process_id: processId, entries: '{"title":"Taxi"}', saved_at: new Date() };
    await database.sql`insert into draft ${database.sql({ ...migrated, ...stored })}`;
    const { saved } = await read("old");
    expect(saved).toMatchObject({ key: "old", values: { title: "Taxi" } });
    expect(await save("old", [saved.stamp], "next", { title: "Tram" })).toMatchObject({ isOvertaken: false });
  });

  test("a key files once, however it is sent again, and names the values that differ", async () => {
    const { save, submit, count, drafts } = await published("once");
    const variables = { title: "Taxi", amount: "12.5", papers: [await upload()] };
    await save("k", [], "s", variables);
    const sending = { key: "k", draft: { id: "k", seen: ["s"] } };
    expect(await refusalOf(submit({ amount: "x" }, sending))).toMatchObject({ code: "invalid-form" });
    const answers = await Promise.all([1, 2, 3].map(() => submit(variables, sending)));
    expect(new Set(answers.map(({ requestId }) => requestId)).size).toBe(1);
    expect(answers.map(({ earlier }) => earlier?.differing).sort()).toEqual([[], [], undefined]);
    await save("k", ["s"], "late", variables);
    expect(await drafts()).toEqual([]);
    expect((await submit({ ...variables, amount: "13", papers: [] }, sending)).earlier.differing).toEqual([
      "amount",
      "papers",
    ]);
    expect(await count()).toBe(1);
    expect(await api.context.prisma.upload.count({ where: { rootId: null } })).toBe(0);
  });

  test("a form that three tabs send at once calls another system once", async () => {
    const book = component("book", { type: "http", method: "POST", url: `http://${options.allowedHosts[0]}/book` });
    const booked = bpmn("booked", start(), book, userTask("check", "ana"), chain("start", "book", "check"));
    const process = await api.publish(booked, { everyoneMayStart: true });
    await Promise.all([1, 2, 3].map(() => call("submitStartForm", { process, key: "booking" })));
    expect(bookings).toBe(1);
  });

  test("a request is filed again with copies of its files, by its requester alone", async () => {
    const { processId, submit } = await published("again");
    const bytes = randomBytes(700_000);
    const file = await upload(bytes);
    const { requestId } = await submit({ title: "Taxi", amount: "12.5", papers: [file] });
    const { values, left } = await call("entriesToFileAgain", { processId, requestId });
    expect([values, left]).toEqual([{ title: "Taxi", amount: "12.5", papers: [file] }, []]);
    for (const person of ["ana", "admin"]) {
      const asking = call("entriesToFileAgain", { processId, requestId }, person);
      expect(await refusalOf(asking)).toMatchObject({ code: "not-found" });
      expect(await refusalOf(submit(values, { person }))).toMatchObject({ code: "file-unavailable" });
    }
    await refusalOf(submit({ ...values, amount: "x" }));
    expect(await api.context.prisma.upload.count({ where: { rootId: null } })).toBe(0);

    const second = await submit(values);
    const [copy] = (await api.get("ana", `/requests/${second.requestId}`)).body.variables.papers;
    expect(copy).toEqual({ ...file, id: expect.not.stringMatching(file.id) });
    for (const each of [file, copy])
      expect(bytes.equals(Buffer.from(await (await download("ana", each)).arrayBuffer()))).toBe(true);
  });

  test("what its requester is not shown is not filed again, neither a value nor a file", async () => {
    const hidden = ["title", "papers"].map((name) => ({ name, label: name, to: "holders" }));
    const { processId, submit } = await published("hidden", fields, showing(...hidden));
    const papers = [await upload()];
    const { requestId } = await submit({ title: "Secret", amount: "5", papers });
    expect(await call("entriesToFileAgain", { processId, requestId })).toMatchObject({ left: [] });
    expect((await call("entriesToFileAgain", { processId, requestId })).values).toEqual({ amount: "5" });
    expect(await refusalOf(submit({ amount: "5", papers }))).toMatchObject({ code: "file-unavailable" });
  });

  test("a newer form takes what still means the same, names the rest, and refuses the older one's page", async () => {
    const choice = (...values) => ({
      type: "choice",
      options: values.map((value) => ({ value, label: value.toUpperCase() })),
    });
    const lines = (...columns) => ({ name: "lines", label: "Costs", type: "lines", columns });
    const what = { name: "what", type: "text" };
    const old = await published("newer", [
      ...fields,
      { name: "kind", label: "Kind", ...choice("taxi", "bus") },
      lines(what, { name: "centre", label: "Centre", type: "text" }),
    ]);
    const variables = { title: "Fair", amount: "5", kind: "taxi", lines: [{ what: "Ride", centre: "C1" }] };
    const { requestId } = await old.submit(variables);
    await old.save("n", [], "s", variables);
    const { processId, read } = await published("newer", [
      { name: "title", type: "long-text" },
      { name: "amount", ...euros, currency: "USD" },
      { name: "kind", label: "Kind", ...choice("bus") },
      lines(what),
    ]);
    for (const { values, left } of [
      await call("entriesToFileAgain", { processId, requestId }),
      (await read("n")).saved,
    ]) {
      expect(values).toEqual({ title: "Fair", lines: [{ what: "Ride" }] });
      expect(left.map(({ label, value }) => [label, value.text ?? value.currency])).toEqual([
        ["amount", "EUR"],
        ["Kind", "TAXI"],
        ["Costs 1 · Centre", "C1"],
      ]);
    }
    expect((await refusalOf(old.submit({ amount: "5" }))).problems).toMatchObject([{ problem: "unknown" }]);
  });

  test("a returned request has a draft and a route in its own version, and is resubmitted once", async () => {
    const { submit, drafts } = await published("returned");
    const { requestId } = await submit({ amount: "5" });
    const taskOf = async () =>
      (await api.get("rita", `/requests/${requestId}`)).body.tasks.find(({ state }) => state === "open");
    await api.post("ana", `/tasks/${(await taskOf()).id}/return`, { to: "requester", comment: "Too little" });
    await published("returned", [{ name: "amount", type: "integer" }]);
    const { id: taskId } = await taskOf();
    const routeOf = async (amount, person) =>
      (await call("routeAfterResubmitting", { taskId, variables: { amount } }, person)).map(({ id }) => id);
    expect([await routeOf("5"), await routeOf("1000")]).toEqual([["check"], ["check", "large"]]);
    expect(await refusalOf(routeOf("5", "admin"))).toMatchObject({ code: "not-found" });

    const variables = { title: "More", amount: "1000.5" };
    const draft = { id: "r", seen: ["s"] };
    await call("saveDraft", { form: { taskId }, key: taskId, draft, stamp: "s", variables, comment: "Mended" });
    expect(await drafts()).toMatchObject([{ revises: requestId }]);
    const { saved } = await call("readDraft", { form: { taskId }, key: taskId });
    expect(saved).toMatchObject({ values: variables, comment: "Mended" });
    const corrected = async () => (await call("requestDetail", requestId)).changes.map(({ name }) => name);
    expect(await corrected()).toEqual([]);
    await call(
      "intervene",
      { action: "correct", ids: [requestId], variables: { amount: "7" }, reason: "Invoice" },
      "admin",
    );
    expect(await corrected()).toEqual(["amount"]);
    const answers = await Promise.all([1, 2].map(() => call("resubmitForm", { taskId, draft, variables })));
    expect(answers.map(({ earlier }) => earlier?.differing).sort()).toEqual([[], undefined]);
    expect([(await taskOf()).step, await drafts()]).toEqual(["check", []]);
  });
});
