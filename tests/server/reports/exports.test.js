import { createHash } from "node:crypto";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { basic } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { policy } from "../../support/models.js";
import { note, panel, process } from "../monitoring/models.js";
import { useCompany } from "../monitoring/support.js";

const rowsOf = async (response) =>
  parse(Buffer.from(await (await response).arrayBuffer()), { bom: true, columns: true });

onEachDatabase((database) => {
  const { api, as, clock, adminOf, publish, start } = useCompany(database, { timeZone: "Asia/Shanghai" });
  const download = (path) =>
    api.app.request(`/api/v1/reports/${path}`, { headers: { authorization: basic("audrey") } });

  test("text stays text and numbers stay exact, in a file that says it is UTF-8", async () => {
    const fields = [...note, { name: "金额", type: "money", currency: "CNY" }, { name: "count", type: "integer" }];
    await publish(process("cells", fields, panel("vote", ["ana"])));
    const marked = [
      "=1+1",
      "+1",
      "-x",
      "@SUM(A1)",
      "＝1",
      "\u200b=1",
      "'quoted",
      "007",
      "1E5",
      "2/3",
      "Mar 1",
      "3月1日",
      "TRUE",
      "#N/A",
    ];
    const plain = ["差旅费，含“税”", 'a "b", c;\nd', "CC-210", "a=b", "12 chairs"];
    const numbers = [
      ["-1234.50", "-1234.50", "99999999999", "99999999999"],
      ["9999999999999.99", "9999999999999.99", "123456789012", "'123456789012"],
      ["12345678901234567.89", "'12345678901234567.89", "9007199254740993", "'9007199254740993"],
    ];
    for (const text of [...marked, ...plain]) await start("cells", { note: text });
    for (const [金额, , count] of numbers) await start("cells", { 金额, count });

    const response = await download("requests.csv?process=cells");
    expect(response.headers.get("content-disposition")).toBe(
      'attachment; filename="requests-2029-12-09-2030-01-07.csv"',
    );
    expect([...new Uint8Array(await response.clone().arrayBuffer()).slice(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
    const rows = await rowsOf(response);
    expect(rows.slice(0, -3).map((row) => row.note)).toEqual([...marked.map((text) => `'${text}`), ...plain]);
    expect(rows.slice(-3).map((row) => [row["金额 (CNY)"], row.count])).toEqual(
      numbers.map((each) => [each[1], each[3]]),
    );
    expect(rows[0]).toMatchObject({ Status: "In progress", "Started (Asia/Shanghai)": "2030-01-07 17:00:00" });
    expect((await rowsOf(download("requests.csv?process=cells&language=zh-CN")))[0].状态).toBe("审批中");
  });

  test("no formula begins where a spreadsheet that expects semicolons would split a text", async () => {
    await publish(process("split", note, panel("vote", ["ana"])));
    await start("split", { note: "a;=1+1;b\n+SUM(A1)\n- a list; -5" });
    expect((await rowsOf(download("requests.csv?process=split")))[0].note).toBe("a;'=1+1;b\n'+SUM(A1)\n- a list; -5");
  });

  test("a value too long for a cell is cut, so that it cannot spill into the next", async () => {
    await publish(process("long", note, panel("vote", ["ana"])));
    await api.context.engine.start({ process: "long", variables: { note: `${"a".repeat(32_767)}=1+1` } });
    expect((await rowsOf(download("requests.csv?process=long")))[0].note).toBe(`${"a".repeat(32_000)}…`);
  });

  test("an export reads its rows as they are taken, and holds no connection meanwhile", async () => {
    const id = await publish(process("plenty", note, panel("vote", ["ana"])));
    const last = await start("plenty");
    // Copies with no tasks, whose empty batches of votes must not end the file.
    await database.sql`insert into instance (id, tenant, definition_id, status, started_at, state)
      select 'copy' || n, tenant, definition_id, 'completed', started_at - interval '1 hour', state
      from instance, generate_series(1, 2000) n where id = ${last.id}`;
    const unread = await as.audrey.exportCsv({ sheet: "requests", process: id });
    await last.vote("ana");
    const rows = await rowsOf(unread);
    expect([new Set(rows.map((row) => row.Number)).size, rows.length, rows.at(-1).Status]).toEqual([
      2001,
      2001,
      "Approved",
    ]);
    expect(await rowsOf(adminOf(id).exportCsv({ sheet: "votes" }))).toMatchObject([{ By: "ana" }]);
    for (const sheet of ["requests", "votes", "exceptions"])
      for (const stranger of [as.western, adminOf("another")])
        expect(await rowsOf(stranger.exportCsv({ sheet }))).toEqual([]);
  });

  test("an export holds fewer requests at a time when they are large", async () => {
    const id = await publish(process("bulky", note, panel("vote", ["ana"])));
    const ids = [];
    for (const _ of [1, 2, 3]) ids.push((await start("bulky", { note: "bulky" })).id);
    await database.sql`update variable set text = repeat('x', 1500000) where root_id = any(${ids}::text[]) and name = 'note'`;
    const rowsInEach = [];
    for await (const piece of (await as.audrey.exportCsv({ sheet: "requests", process: id })).body)
      rowsInEach.push(Buffer.from(piece).toString().split("In progress").length - 1);
    expect(rowsInEach.filter(Boolean)).toEqual([2, 1]);
  });

  test("the votes' file and the record have every vote, and the record hides what its reader may not see", async () => {
    const fields = [
      ...note,
      { name: "salary", type: "text" },
      { name: "payslip", type: "files" },
      { name: "offer", type: "files" },
    ];
    const hidden = ["salary", "payslip"].map((name) => ({ name, access: "hidden" }));
    const rule = policy("percentage", { share: "2/3" });
    await publish(process("hire", fields, panel("vote", ["ana", "ben", "cy"], { rule, fields: hidden })));
    const file = async (by, name) => [await as[by].uploadFile({ name, bytes: Buffer.from(name) })];
    const files = { payslip: await file("rita", "secret.pdf"), offer: await file("rita", "first.pdf") };
    const request = await start("hire", { salary: "secret one", ...files });
    await as.rita.performRequestAction({ requestId: request.id, action: "copy", users: ["di"] });
    const taskId = await request.taskOf("ana");
    await request.vote("ana", "reject", { comment: "=No" });
    await as.ana.performTaskAction({ taskId, action: "take-back" });
    await request.vote("ana");
    const variables = { salary: "secret two", offer: await file("admin", "second.pdf") };
    await as.admin.intervene({ action: "correct", ids: [request.id], variables, reason: "New offer" });
    clock.move("PT1M");
    await request.vote("ben");
    await as.admin.decideTask({
      taskId: await request.taskOf("cy"),
      action: "approve",
      override: true,
      comment: "Away",
    });

    const votes = await rowsOf(download("votes.csv?process=hire"));
    expect(
      votes.map((row) =>
        ["Round", "By", "For", "Decision", "Override", "Revision", "Afterwards"].map((name) => row[name]),
      ),
    ).toEqual([
      ["1", "ana", "", "Rejected", "", "1", "Taken back"],
      ["1", "ana", "", "Approved", "", "1", "No longer counts"],
      ["2", "ben", "", "Approved", "", "2", ""],
      ["2", "admin", "cy", "Approved", "Yes", "2", ""],
    ]);
    expect(votes[0]).toMatchObject({ Rule: "At least 2/3 must approve", Comment: "'=No", Weight: "1" });
    expect(await rowsOf(download("exceptions.csv?process=hire"))).toMatchObject([
      { Exception: "Override", By: "admin", Assignee: "cy" },
      { Exception: "Correction", Fields: "salary; offer", Comment: "New offer" },
    ]);

    const { body } = await api.get("audrey", `/requests/${request.id}/record`);
    expect(body.votes.map(({ fate }) => fate)).toEqual(["taken-back", "superseded", null, null]);
    expect(body.rounds).toMatchObject([
      { state: "outdated" },
      { state: "accepted", share: "2/3", approved: 2, seats: 3 },
    ]);
    expect(body.revisions).toMatchObject([
      { actor: "rita", variables: { salary: "secret one" } },
      { actor: "admin", reason: "New offer", variables: { salary: "secret two" } },
    ]);
    const hashOf = (name) => createHash("sha256").update(name).digest("hex");
    expect(body.files.map(({ sha256 }) => sha256)).toEqual(["secret.pdf", "first.pdf", "second.pdf"].map(hashOf));
    for (const reader of [as.di, as.ana]) {
      const record = await reader.requestRecord(request.id);
      expect(JSON.stringify(record)).not.toMatch(new RegExp(`secret|salary|payslip|${hashOf("secret.pdf")}`));
      expect(record.files.map(({ name }) => name)).toEqual(["first.pdf", "second.pdf"]);
    }
  });
});
