import { subscribe, unsubscribe } from "node:diagnostics_channel";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { DataSources } from "../../../engine/connectors/data-sources.ts";
import { runStatement } from "../../../engine/connectors/sql.ts";
import { createEngine, Decimal } from "../../../engine/index.ts";
import { onPostgres } from "../../support/databases.js";
import { refusalOf } from "../../support/office.js";
import { freePort } from "../../support/postgres.js";
import { awkward, logic, sql, table, usePlant, write } from "../logic/plant.js";

const password = "hunter2-hunter2";

onPostgres((database) => {
  const plant = usePlant(database, async ({ books }) => ({
    dataSources: {
      own: database.url.replace("127.0.0.1", "localhost"),
      "own-pool": database.sql,
      closed: `postgres://clerk:${password}@127.0.0.1:${await freePort()}/books`,
      stranger: books.url.replace("postgres@", `nobody_here:${password}@`),
    },
  }));
  const resultOf = async (statement, variables, more) =>
    (await plant.run(logic([sql("ask", statement, { outputs: { got: "${result}" }, ...more })]), variables)).got;
  const failureOf = (component, variables) => refusalOf(plant.run(logic([component]), variables));

  test("a source's own style of dates changes no value, and still decides how it reads the statement's text", async () => {
    const { sql: books, url } = plant.books;
    const name = books(new URL(url).pathname.slice(1));
    await books`alter database ${name} set datestyle = 'SQL, DMY'`;
    onTestFinished(() => books`alter database ${name} reset datestyle`);
    const engine = createEngine({ sql: database.sql, dataSources: { books: url } });
    const statement = "select '04/03/2030'::date as day, '04/03/2030 05:00+00'::timestamptz as at";
    await engine.deploy({ bytes: Buffer.from(logic([sql("ask", statement, { outputs: { got: "${result.rows}" } })])) });
    const { variables } = await engine.start({ process: "logic" });
    expect(JSON.stringify(variables.got)).toMatch(/"day":"2030-03-04"/);
    expect(JSON.stringify(variables.got)).toMatch(/"at":"2030-03-04T05:00/);
  });

  test("any text stays one value, in a statement and in a table's values and filters", async () => {
    const filters = [{ column: "note", operator: "=", value: "${note}" }];
    const xml = logic([
      write("bySql", { note: "${note}" }),
      table("byTable", { operation: "insert", values: { note: "${note}" } }),
      table("remove", { operation: "delete", filters, columns: ["note"], outputs: { removed: "${result.rows}" } }),
    ]);
    await plant.deploy(xml);
    await plant.books.sql`insert into ledger (note) values ('a bystander')`;
    const roundTrip = async (note) => {
      const { variables } = await plant.engine.start({ process: "logic", variables: { note } });
      expect(variables.removed).toEqual([{ note }, { note }]);
    };
    const pieces = fc.constantFrom(..."'\";\\$%{}?-", "--", "/*", "$1", "${x}", " or 1=1", "审批");
    await fc.assert(fc.asyncProperty(fc.string({ unit: pieces }), roundTrip), {
      seed: 7,
      numRuns: 15,
      examples: [[awkward]],
    });
    expect(await plant.books.notes()).toEqual(["a bystander"]);
  });

  test("numbers keep every digit, on the way in and out", async () => {
    const [money, long] = [new Decimal("12345678901234567890.01"), 9007199254740993n];
    const statement = `insert into ledger (amount, data) values (\${money}, \${data})
      returning amount, data, data->'money' = to_jsonb(amount) as same, \${long}::int8 as long, 5::int8 as small,
      date '2030-01-31' as day, 'NaN'::numeric as nan, null as nothing, array[\${money}::numeric] as monies, array[\${long}::int8] as longs`;
    const { row } = await resultOf(statement, { money, long, data: { money, long } });
    expect(row).toEqual({
      ...{ amount: money, data: { money, long }, same: true, long, small: 5 },
      ...{ day: "2030-01-31", nan: "NaN", nothing: null, monies: [money], longs: [long] },
    });
  });

  test("a write counts its rows, and a select with none has no row", async () => {
    expect(await resultOf("insert into ledger (note) select 'n' from generate_series(1, 3)")).toEqual({
      rows: [],
      row: null,
      count: 3,
    });
    expect(await resultOf("select * from ledger where note = any(${notes})", { notes: ["x", "y"] })).toEqual({
      rows: [],
      row: null,
      count: 0,
    });
    expect((await resultOf("select generate_series(1, 400)")).count).toBe(400);
  });

  test("more rows or bytes than the limit are an error, and undo the statement", async () => {
    const insert = (count) => `insert into ledger (note) select 'n' from generate_series(1, ${count}) returning id`;
    expect(await failureOf(sql("many", insert(4), { maxRows: 3 }))).toMatchObject({ errorCode: "too-many-rows" });
    expect(await plant.books.notes()).toEqual([]);
    expect((await resultOf(insert(3), {}, { maxRows: 3 })).count).toBe(3);
    expect(await failureOf(sql("endless", "select generate_series(1, 1e12)"))).toMatchObject({
      reason: "it gives more than 1000 rows",
    });
    expect(await failureOf(sql("wide", "select repeat('x', 1100000)"))).toMatchObject({ errorCode: "too-large" });
    expect(
      await failureOf(sql("spaced", "select ('[' || repeat(' ', 900000) || ']')::json from generate_series(1, 9)")),
    ).toMatchObject({ errorCode: "too-large" });
  });

  test.each([
    ["a cell", "select repeat('x', 40000000)"],
    ["a row", `select ${Array(40).fill("repeat('x', 1000000)")}`],
    ["an error that quotes a value", "select repeat('x', 40000000)::int"],
  ])("%s of many megabytes is given up unread, and the source goes on", async (_, statement) => {
    let read = 0;
    const count = ({ socket }) => socket.once("close", () => (read += socket.bytesRead));
    subscribe("net.client.socket", count);
    onTestFinished(() => unsubscribe("net.client.socket", count));
    const dataSources = new DataSources({ books: plant.books.url });
    const component = { dataSource: "books", statement, maxRows: 1 };
    const signal = AbortSignal.timeout(20_000);
    const connection = await dataSources.reserve("books", signal);
    const outcome = await runStatement(connection, component, [], signal).catch((error) => error);
    connection.release();
    await dataSources.close();
    await expect.poll(() => read).toBeGreaterThan(0);
    expect(read).toBeLessThan(1_000_000);
    expect(outcome.failure.code).toBe("too-large");

    expect(await failureOf(sql("huge", statement))).toMatchObject({ errorCode: "too-large" });
    expect((await resultOf("select repeat('x', 900000) as long")).row.long).toHaveLength(900_000);
  });

  test("a number with too many digits comes as text, alone or in JSON", async () => {
    const { row } = await resultOf(`select '[1e999999999]'::json as listed, 1e200::numeric as alone`);
    expect(row).toEqual({ listed: ["1e999999999"], alone: `1${"0".repeat(200)}` });
  });

  test("a statement whose outputs cannot be evaluated is undone", async () => {
    const failure = await failureOf(write("row", { outputs: { n: "${missing}" } }));
    expect(failure).toMatchObject({
      code: "component-failed",
      errorCode: "expression-failed",
      reason: expect.stringContaining("missing"),
    });
    expect(await plant.books.notes()).toEqual([]);
  });

  test("a table is filtered, ordered and changed without SQL, whatever its columns are called", async () => {
    await plant.books.sql.unsafe(`create schema "a b"; create table "a b"."Odd" ("say ""x""" text, n int);
      insert into "a b"."Odd" values ('one', 1), ('two', 2), ('three', 3), (null, 4)`);
    const column = 'say "x"';
    const on = async (given) =>
      (
        await plant.run(logic([table("t", { table: "a b.Odd", outputs: { got: "${result}" }, ...given })]), {
          some: [1, 3],
        })
      ).got;
    const numbersWhere = async (...filters) => {
      const given = filters.map(([column, operator, value]) => ({ column, operator, value }));
      const { rows } = await on({
        operation: "select",
        columns: ["n"],
        filters: given,
        orderBy: [{ column: "n", descending: true }],
      });
      return rows.map(({ n }) => n);
    };
    expect(await numbersWhere()).toEqual([4, 3, 2, 1]);
    expect(await numbersWhere(["n", "in", "${some}"])).toEqual([3, 1]);
    expect(await numbersWhere([column, "like", "t%"], ["n", "<>", "3"])).toEqual([2]);
    expect(await numbersWhere([column, "is null"])).toEqual([4]);
    const filters = [{ column: "n", operator: ">=", value: "${3}" }];
    expect(await on({ operation: "update", values: { [column]: "big" }, filters })).toMatchObject({ count: 2 });
    expect(await numbersWhere([column, "=", "big"])).toEqual([4, 3]);
  });

  test("a data source is never the engine's own database, by any address", async () => {
    for (const dataSource of ["own", "own-pool"]) {
      const { reason } = await failureOf(sql("peek", "delete from job", { dataSource }));
      expect(reason).toMatch(/is Countersign's own database/);
    }
  });

  test("a data source that is unknown or cannot be reached is named, and nothing of its address is", async () => {
    const reasonFor = async (dataSource) => (await failureOf(sql("ask", "select 1", { dataSource }))).reason;
    expect(await reasonFor("nowhere")).toBe('there is no data source "nowhere"');
    expect(await reasonFor("closed")).toBe('the data source "closed" cannot be reached (ECONNREFUSED)');
    expect(await reasonFor("stranger")).toBe('the data source "stranger" cannot be reached (28000)');
    expect(() => createEngine({ sql: database.sql, dataSources: { bad: `mysql://a:${password}@db/b` } })).toThrow(
      'The data source "bad" is not a URL like postgres://user:password@host/database.',
    );
  });

  test("each run leaves its inputs, outputs and time, cut to size, and history has none of its values", async () => {
    const note = `${"机".repeat(1998)}😀${"x".repeat(5000)}`;
    const statement = "insert into ledger (note) values (${text}) returning id";
    const request = await plant.start(
      logic([sql("row", statement, { inputs: { text: "${note}" }, outputs: { id: "${result.row.id}" } })]),
      { note },
    );
    const [run] = await plant.engine.componentRuns(request.id);
    const entered = (await request.events("element-entered")).find(({ element }) => element === "row");
    expect(run).toMatchObject({
      type: "sql",
      status: "done",
      error: null,
      startedAt: plant.clock.now(),
      tokenId: entered.token,
    });
    expect(run.inputs.map(({ name }) => name)).toEqual(["text", "dataSource", "statement", "$1"]);
    expect(run.inputs[3].text).toBe(`"${"机".repeat(1998)}\uFFFD…`);
    expect(run.outputs).toEqual([
      { name: "id", text: "1" },
      { name: "result", text: '{"count":1,"row":{"id":1},"rows":[{"id":1}]}' },
    ]);
    expect(JSON.stringify(await plant.engine.history(request.id))).not.toContain("机");
  });
});
