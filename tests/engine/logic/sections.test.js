// One test for each thing that a service needs: variables, choices, loops, errors, events, calls and time limits.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { onPostgres } from "../../support/databases.js";
import {
  catchEvent,
  element,
  errorEvent,
  exclusive,
  extensions,
  parallel,
  timeDuration,
} from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import {
  call,
  endAt,
  file,
  inclusive,
  passIn,
  passOut,
  path,
  signal,
  startAt,
  subProcess,
  terminate,
  text,
  through,
  throwEvent,
} from "../elements/drawing.js";
import { changeBindings } from "../services/publishing.js";
import {
  assign,
  broken,
  catching,
  each,
  flowOf,
  http,
  logic,
  mark,
  script,
  settings,
  sql,
  table,
  transaction,
  usePlant,
  write,
} from "./plant.js";

onPostgres((database) => {
  const plant = usePlant(database);
  const trailOf = async (xml, variables) => (await plant.run(xml, variables)).trail.trim();

  test("变量 variables: constants, the time, expressions and joined text, each seeing the last", async () => {
    const xml = logic([
      assign("set", { a: "123", joined: "${a}1", sum: "${a + 1}", at: "${now()}", yes: "${true}", none: "" }),
      assign("again", { a: "${doubled}" }, { inputs: { doubled: "${sum * 2}" } }),
      sql("store", "insert into ledger (note, amount, at) values (${joined}, ${a}, ${at})"),
    ]);
    const variables = await plant.run(xml);
    const at = plant.clock.now();
    expect(variables).toMatchObject({ a: 248n, joined: "1231", sum: 124n, at, yes: true, none: "" });
    expect(variables).not.toHaveProperty("doubled");
    expect(await plant.books.sql`select note, amount, at from ledger`).toEqual([{ note: "1231", amount: "248", at }]);
  });

  test("跳过条件 a skip condition needs no switch, on a component, a block or a call", async () => {
    const skip = "${amount < 100}";
    const parts = [write("own", { skip }), subProcess("block", settings({ skip }), through("block", write("inner")))];
    const xml = file(flowOf("logic", [parts, call("other", "callee", {}, settings({ skip })), write("last")].flat()));
    await plant.deploy(file(flowOf("callee", [write("called")])));
    expect(await plant.runsOf(await plant.start(xml, { amount: 99 }))).toEqual(["own skipped", "last done"]);
    await plant.run(xml, { amount: 100 });
    expect(await plant.books.notes()).toEqual(["last", "own", "inner", "called", "last"]);
  });

  test("排他网关 an exclusive gateway takes the first branch that holds, or the default", async () => {
    const beside = [path("choose", "${n > 0}", mark("b"), "end"), path("choose", mark("other"), "end")];
    const count = sql("count", "select ${n}::int as n", { outputs: { n: "${result.row.n}" } });
    const xml = logic([count, exclusive("choose", "choose-other"), "${n > 5}", mark("a")], { beside });
    expect([await trailOf(xml, { n: 9 }), await trailOf(xml, { n: 3 }), await trailOf(xml, { n: 0 })]).toEqual([
      "a",
      "b",
      "other",
    ]);
  });

  test("并行网关 a parallel gateway goes on once, when every branch is done", async () => {
    const beside = path("fork", write("b1"), write("b2"), "join");
    await plant.run(logic([parallel("fork"), write("a"), parallel("join"), write("after")], { beside }));
    expect(await plant.books.notes()).toEqual(["a", "b1", "b2", "after"]);
  });

  test("包容网关 an inclusive gateway takes every branch that holds, and joins just those", async () => {
    const beside = [path("fork", "${b}", mark("b"), "join"), path("fork", mark("neither"), "join")];
    const xml = logic([inclusive("fork", "fork-neither"), "${a}", mark("a"), inclusive("join"), mark("after")], {
      beside,
    });
    expect(await trailOf(xml, { a: true, b: true })).toBe("a b after");
    expect(await trailOf(xml, { a: false, b: true })).toBe("b after");
    expect(await trailOf(xml, { a: false, b: false })).toBe("neither after");
  });

  test("循环 in a component's loop, the skip condition is continue and the completion condition is break", async () => {
    const loop = each("items", { until: "${last == 'd'}" });
    const row = write("row", { note: "${item}", skip: "${item == 'b'}", outputs: { last: "${item}" } }, loop);
    await plant.run(logic([row, write("after")]), { items: [..."abcde"], last: "" });
    expect(await plant.books.notes()).toEqual(["a", "c", "d", "after"]);
  });

  const breaking = (work) => [
    each("items"),
    path(startAt("in"), exclusive("test", "test-work"), work, endAt("out")),
    path("test", "${item == 'b'}", endAt("continue")),
    path("test", "${item == 'd'}", endAt("break", terminate())),
  ];

  test("循环 in a block's loop, an end event is continue and a terminate end event is break", async () => {
    const loop = subProcess("loop", breaking(write("work", { note: "${item}" })));
    await plant.run(logic([loop, write("after")]), { items: [..."abcde"] });
    expect(await plant.books.notes()).toEqual(["a", "c", "after"]);
  });

  test("a file with none of our settings still ends only the one instance", async () => {
    const work = element("serviceTask", {
      id: "work",
      "countersign:expression": "${trail.concat(item)}",
      "countersign:resultVariable": "trail",
    });
    const xml = file(element("process", { id: "plain" }, through("all", subProcess("loop", breaking(work)))));
    expect(await trailOf(xml, { items: [..."abcde"] })).toBe("ace");
  });

  test("代码块 a block combines components for each item, and what it was given stays inside", async () => {
    const enable = script("enable", "execution.setVariable('list', [...list, { ...item, disabled: false }])");
    const block = subProcess("block", each("items"), through("block", enable, write("row", { note: "${item.name}" })));
    const variables = await plant.run(logic([block]), { items: [{ name: "a" }, { name: "b" }], list: [] });
    expect(variables.list).toEqual([
      { name: "a", disabled: false },
      { name: "b", disabled: false },
    ]);
    expect(variables).not.toHaveProperty("item");
    expect(await plant.books.notes()).toEqual(["a", "b"]);
  });

  test("返回 a terminate end event returns, whatever other branches have left to do, and commits", async () => {
    const beside = path("fork", write("early"), endAt("return", terminate()));
    const slow = ["a", "b", "c", "d"].map((id) => write(id));
    const request = await plant.start(logic([parallel("fork"), ...slow], { beside, transactional: true }));
    expect(await request.status()).toBe("completed");
    expect(await plant.books.notes()).toEqual(["a", "early", "b"]);
  });

  test("异常 a component's failure takes its error boundary event, or else fails the call", async () => {
    const parts = [broken("divide"), write("after")];
    const caught = await plant.run(logic(parts, { beside: catching("divide", "sql-failed", mark("handled")) }));
    expect(caught).toMatchObject({ trail: "handled ", code: "sql-failed", reason: "division by zero (22012)" });
    for (const beside of [[], catching("divide", "another-code")]) {
      expect(await refusalOf(plant.run(logic(parts, { beside })))).toMatchObject({
        code: "component-failed",
        errorCode: "sql-failed",
        message: '"divide" failed: division by zero (22012).',
      });
    }
    expect(await plant.books.notes()).toEqual([]);
  });

  test("异常 an error end event, or a script, throws an error of the model's own", async () => {
    const ending = subProcess("check", path(startAt("in"), endAt("tooMuch", errorEvent("OVER_BUDGET"))));
    const throwing = script("check", "throw new BpmnError('OVER_BUDGET', 'by 5')");
    for (const check of [ending, throwing]) {
      expect(await plant.run(logic([check], { beside: catching("check", "OVER_BUDGET") }))).toMatchObject({
        code: "OVER_BUDGET",
      });
      expect(await refusalOf(plant.run(logic([check])))).toMatchObject({
        code: "uncaught-error",
        errorCode: "OVER_BUDGET",
      });
    }
  });

  test("事件 a signal reaches every flow that listens, unless its scope is its own instance", async () => {
    for (const name of ["ready", "localReady"])
      await plant.start(file(flowOf(`on-${name}`, [catchEvent("wait", signal(name)), write(name)])));
    const beside = path("fork", catchEvent("own", signal("localReady")), write("own-listener"), "end");
    const throws = [mark("first"), throwEvent("tellOwn", signal("localReady")), throwEvent("tellAll", signal("ready"))];
    await plant.run(logic([parallel("fork"), ...throws], { beside }));
    await plant.engine.runDueJobs();
    expect(await plant.books.notes()).toEqual(["own-listener", "ready"]);
  });

  test("延时执行 a timer holds the flow for its delay", async () => {
    const request = await plant.start(
      logic([write("before"), catchEvent("sleep", timeDuration("PT1S")), write("after")]),
    );
    await plant.after("PT0.999S");
    expect(await plant.books.notes()).toEqual(["before"]);
    await plant.after("PT0.001S");
    expect([await plant.books.notes(), await request.status()]).toEqual([["before", "after"], "completed"]);
  });

  test("调用API an HTTP component sends JSON and reads the answer", async () => {
    plant.service.answer = ({ body }) => ({ id: 7, echo: JSON.parse(body) });
    const json = { amount: "${amount}", title: "Order ${no}" };
    const post = http("post", "${base}/orders/${no}", {
      method: "POST",
      json,
      outputs: { id: "${result.body.id}", sent: "${result.body.echo}" },
    });
    expect(await plant.run(logic([post]), { no: "A1", amount: 12.5 })).toMatchObject({
      id: 7,
      sent: { amount: 12.5, title: "Order A1" },
    });
    expect(plant.service.calls).toMatchObject([
      { method: "POST", url: "/orders/A1", headers: { "content-type": "application/json" } },
    ]);
  });

  test("调用其他Service a call activity runs another flow, and gets its outputs or its failure", async () => {
    await plant.deploy(
      file(flowOf("share", [sql("divide", "select 100 / ${by}::int as n", { outputs: { n: "${result.row.n}" } })])),
    );
    const mappings = extensions(passIn({ source: "people", target: "by" }), passOut({ source: "n", target: "each" }));
    const xml = logic([call("ask", "share", {}, mappings)], { beside: catching("ask") });
    expect(await plant.run(xml, { people: 4 })).toMatchObject({ each: 25 });
    expect(await plant.run(xml, { people: 0 })).toMatchObject({ code: "sql-failed" });
  });

  test("事务 a flow is one transaction, and a transaction subprocess in it is an independent one", async () => {
    const parts = [write("first"), transaction("audit", [write("audited")]), write("second")];
    await refusalOf(plant.run(logic([...parts, broken("fails")], { transactional: true })));
    expect(await plant.books.notes()).toEqual(["audited"]);
    await plant.run(logic(parts, { transactional: true }));
    expect(await plant.books.notes()).toEqual(["audited", "first", "audited", "second"]);
  });

  test("超时 a flow's, a component's and a loop's timeout each stop the work, and nothing further runs", async () => {
    // Each answer takes 400 ms.
    plant.service.answer = async ({ closed }) => {
      plant.clock.move("PT0.4S");
      return plant.clock.now() - began < 1000 ? {} : void (await closed);
    };
    const get = (id, more, ...children) => http(id, "${base}", more, children);
    let began;
    for (const [xml, element, calls] of [
      [logic([...[..."abcd"].map((id) => get(id)), write("after")], { timeoutMs: 1000 }), '"logic"', 3],
      [logic([get("a"), get("b"), get("c", { timeoutMs: 400 }), get("d"), write("after")]), '"c"', 3],
      [logic([get("all", { timeoutMs: 1000 }, each("items")), write("after")]), '"all"', 3],
    ]) {
      began = plant.clock.now();
      expect(await refusalOf(plant.run(xml, { items: [..."abcde"] }))).toMatchObject({ code: "timed-out", element });
      expect(plant.service.calls.splice(0)).toHaveLength(calls);
    }
    expect(await plant.books.notes()).toEqual([]);
  });

  test("XML定义 SQLTask, TableTask, APITask and GroovyTask are read, as elements and as types", async () => {
    plant.service.answer = () => ({ rate: 3 });
    for (const draw of [
      (name, id, ...children) => element(name, { id, "flowable:skipExpression": `\${skipped == '${id}'}` }, children),
      (name, id, ...children) =>
        element(
          "serviceTask",
          { id, "flowable:type": name, "flowable:skipExpression": `\${skipped == '${id}'}` },
          children,
        ),
    ]) {
      const key = `named-${crypto.randomUUID()}`;
      const parts = [
        draw("APITask", "rate", settings({ url: "${base}", outputs: { rate: "${result.body.rate}" } })),
        draw("GroovyTask", "total", text("script", "def total = rate * 2")),
        draw(
          "TableTask",
          "insert",
          settings({ dataSource: "books", table: "ledger", operation: "insert", values: { note: "${total}" } }),
        ),
        draw("SQLTask", "wipe", settings({ dataSource: "books", statement: "delete from ledger" })),
      ];
      const xml = file(flowOf(key, parts));
      const { unbound, processes } = await plant.deploy(xml);
      expect(unbound).toEqual(["script:total"]);
      const binding = { kind: "script", source: "execution.setVariable('total', rate * 2)" };
      await changeBindings(plant, processes[0].definitionId, new Map([["script:total", binding]]));
      const request = await plant.start(xml, { base: plant.service.url, skipped: "wipe" });
      expect(await plant.runsOf(request)).toEqual(["rate done", "total done", "insert done", "wipe skipped"]);
    }
    expect(await plant.books.notes()).toEqual(["6", "6"]);
  });

  test("进程的定义 the component in the manual runs as it is written", async () => {
    const [, example] = /```xml\n(.*?)```/s.exec(readFileSync("docs/flows.md", "utf8"));
    await plant.books.sql`create table budget as select 'legal' as team, 500 as remaining`;
    expect(await plant.run(logic([example]), { team: "legal" })).toMatchObject({ remaining: 500 });
  });

  describe("逻辑编排场景分析 a record's states", () => {
    const move = (id, values) =>
      table(id, { operation: "update", values, filters: [{ column: "id", operator: "=", value: "${id}" }] });
    const read = table("read", {
      operation: "select",
      filters: [{ column: "id", operator: "=", value: "${id}" }],
      outputs: { amount: "${result.row.amount}" },
    });
    const machine = (returning) =>
      logic(
        [read, exclusive("action"), "${action == 'approve' && amount <= 100}", move("approve", { note: "approved" })],
        {
          beside: [
            path(
              "action",
              "${action == 'approve' && amount > 100}",
              move("escalate", { note: "with the board" }),
              "end",
            ),
            path("action", "${action == 'return'}", move("return", returning), "end"),
          ],
        },
      );
    const stateAfter = async (action, amount, returning = { note: "returned" }) => {
      const [{ id }] = await plant.books
        .sql`insert into ledger (note, amount) values ('submitted', ${amount}) returning id`;
      await plant.run(machine(returning), { id, action });
      return (await plant.books.sql`select note, data from ledger where id = ${id}`)[0];
    };

    test("顺序执行 components run in their order", async () => {
      expect(await trailOf(logic([mark("a"), mark("b"), mark("c")]))).toBe("a b c");
    });

    test("分支 and 退回1: each action leads to a state of its own", async () => {
      expect([(await stateAfter("approve", 5)).note, (await stateAfter("return", 5)).note]).toEqual([
        "approved",
        "returned",
      ]);
    });

    test("带条件的转移 one action leads to different states by a condition", async () => {
      expect([(await stateAfter("approve", 100)).note, (await stateAfter("approve", 100.01)).note]).toEqual([
        "approved",
        "with the board",
      ]);
    });

    test("退回2: a return goes back to an earlier state, with a flag", async () => {
      expect(await stateAfter("return", 5, { note: "draft", data: "${true}" })).toEqual({ note: "draft", data: true });
    });
  });
});
