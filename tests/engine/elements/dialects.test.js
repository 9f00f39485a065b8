import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import {
  boundary,
  element,
  errorEvent,
  exclusive,
  executionListener,
  extensions,
  parallel,
  serviceTask,
  start,
  taskListener,
  timeCycle,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { errorsIn, read } from "../../support/reading.js";
import {
  call,
  compensate,
  dialects,
  endAt,
  escalation,
  file,
  handler,
  inclusive,
  message,
  model,
  node,
  passOut,
  path,
  process,
  signal,
  startAt,
  stepsAfter,
  stepsOf,
  task,
  throwEvent,
  times,
  undone,
} from "./drawing.js";

const noting = (text) => `\${execution.setVariable('log', log.concat(' ').concat(${text}))}`;
const note = (id) => serviceTask(id, noting(`'${id}'`));
const logOf = async (request) => (await request.variables()).log.trim();
const codeOf = (call) =>
  call.then(
    () => "runs",
    ({ code }) => code,
  );

const called = [
  process("failing", path(startAt("in"), endAt("out", errorEvent("failed")))),
  process(
    "triggered",
    startAt("first", signal("first"), extensions(executionListener("start", "${true}"))),
    startAt("second", signal("second")),
  ),
];

const remindedBy = (cycle) => [
  path(start(), task("ana")),
  boundary("remind", "ana", timeCycle(cycle), { interrupting: false }),
];
const isDueLate = async ({ id }, _, { sql }) =>
  (await sql`select from job where root_id = ${id} and due_at > '2098-01-01'`).length > 0;

/** For each row of the table: a model, what to look at, and what Flowable, Camunda and Countersign then show. */
const running = {
  finishesOnePathFirst: [
    [path(start(), parallel("fork"), note("a1"), note("a2")), path("fork", note("b1"))],
    logOf,
    ["a1 b1 a2", "a1 a2 b1", "a1 b1 a2"],
  ],
  assignmentBeforeCreate: [
    path(
      start(),
      task("ana", extensions(["create", "assignment"].map((event) => taskListener(event, noting(`'${event}'`))))),
    ),
    logOf,
    ["assignment create", "create assignment", "assignment create"],
  ],
  flowsBeforeEndListeners: [
    [
      path(
        start(),
        node("task", "work", extensions(executionListener("end", noting("'end'")))),
        "${log == ''}",
        task("before"),
      ),
      path("work", "${log != ''}", task("behind")),
    ],
    stepsOf,
    [["behind"], ["before"], ["behind"]],
  ],
  asyncHoldsEachInstance: [
    path(start(), element("task", { id: "work", "flowable:async": true }, times(3))),
    (_, { engine }) => engine.runDueJobs(),
    [3, 1, 3],
  ],
  listenersOnLoopAsWhole: [
    path(start(), node("task", "work", extensions(executionListener("start", noting("'x'"))), times(2))),
    logOf,
    ["x x x", "x x", "x x x"],
  ],
  completionSeesInstance: [
    path(start(), task("ana", times(2, { until: "${execution.hasVariable('loopCounter')}" }))),
    (request) => stepsAfter(request, "ana"),
    [["ana"], [], ["ana"]],
  ],
  inclusiveJoinFiresWhenFull: [
    [
      path(start(), parallel("fork"), inclusive("join"), task("next")),
      path("fork", exclusive("merge"), "join"),
      path("fork", task("ana"), "merge"),
    ],
    stepsOf,
    [["ana"], ["ana", "next"], ["ana", "next"]],
  ],
  startsAtFirstEvent: [
    path(start(), task("ana"), call("call", "triggered")),
    (request) => codeOf(request.complete("ana")),
    ["runs", "not-executable", "runs"],
  ],
  uncaughtErrorEndsPath: [
    path(start(), task("ana"), endAt("fail", errorEvent("lost"))),
    (request) => codeOf(request.complete("ana")),
    ["uncaught-error", "runs", "uncaught-error"],
  ],
  outMappingsOnThrow: [
    [
      path(start(), call("call", "failing", {}, extensions(passOut({ sourceExpression: "out", target: "log" })))),
      path(boundary("failed", "call", errorEvent()), task("next")),
    ],
    logOf,
    ["", "out", ""],
  ],
  eventSubProcessesStopWithMainPath: [
    [path(start(), task("ana")), handler("asking", message("ask"), [task("answer")], { interrupting: false })],
    async (request, { engine }) => {
      const ask = () => engine.message({ name: "ask", requestId: request.id });
      await ask();
      await request.complete("ana");
      return codeOf(ask());
    },
    ["no-receiver", "runs", "runs"],
  ],
  escalationSubProcessInterrupts: [
    [
      path(start(), throwEvent("raise", escalation("big")), task("ana")),
      handler("raised", escalation("big"), [task("boss")]),
    ],
    stepsOf,
    [["ana", "boss"], ["boss"], ["boss"]],
  ],
  compensationWaits: [
    [
      path(start(), node("task", "book"), throwEvent("undo", compensate()), task("next")),
      undone("book", task("refund")),
    ],
    stepsOf,
    [["next", "refund"], ["refund"], ["refund"]],
  ],
  retryWait: [
    path(start(), serviceTask("fail", "${unset}", { "flowable:async": true })),
    (_, { engine }) => engine.runDueJobs(),
    [1, 3, 1],
  ],
  cyclesCountBack: [remindedBy("R3/P1D/2099-02-01T09:00Z"), isDueLate, [false, true, true]],
  cyclesFireAtLastEnd: [remindedBy("R1/2000-01-01T09:00Z/P99Y"), isDueLate, [false, true, false]],
};

/** A model, and whether each of them refuses it. */
const deploying = {
  refusesRivalCatches: [
    [path(start(), task("ana")), ["one", "two"].map((id) => boundary(id, "ana", signal("stop")))],
    [false, true, true],
  ],
  refusesUnguardedChoices: [
    [path(start(), exclusive("choice"), task("ana")), path("choice", task("ben"))],
    [false, true, false],
  ],
  refusesLooseEnds: [
    [path(start(), node("task", "work")), boundary("raised", "work", escalation("big"))],
    [false, true, false],
  ],
};

onDatabase((database) => {
  const office = useOffice(database, { clock: movableClock() });

  test.each(Object.keys(running))("%s", async (row) => {
    const [parts, look, expected] = running[row];
    const xml = file(process(row, parts), ...called);
    const found = [];
    for (const inDialect of Object.values(dialects))
      found.push(await look(await office.start(inDialect(xml), { log: "" }), office, database));
    expect(found).toEqual(expected);
  });
});

test.each(Object.keys(deploying))("%s", (row) => {
  const [parts, expected] = deploying[row];
  expect(Object.values(dialects).map((inDialect) => errorsIn(inDialect(model(row, parts))).length > 0)).toEqual(
    expected,
  );
});

const dialectOf = (xml) => read(xml).processes[0].model.dialect;

test("every row of the table is tried here, and explained in the manual", () => {
  const { name, ...rows } = dialectOf(model("any", start()));
  const manual = readFileSync("docs/bpmn.md", "utf8");
  expect(Object.keys(rows)).toEqual([...Object.keys(running), ...Object.keys(deploying)]);
  expect(Object.keys(rows).filter((row) => !manual.includes(`\`${row}\``))).toEqual([]);
});

test("the namespace that a process uses decides, or else the one that its file declares", () => {
  const plain = model("plain", startAt("start"));
  const declaring = (...prefixes) =>
    plain.replace(/ xmlns:(\w+)="[^"]+"/g, (declaration, prefix) => (prefixes.includes(prefix) ? declaration : ""));
  const files = [
    model("old", start()).replaceAll("flowable:", "activiti:"),
    declaring("camunda"),
    declaring("camunda", "countersign"),
    declaring(),
  ];
  expect(files.map((xml) => dialectOf(xml).name)).toEqual(["flowable", "camunda", "countersign", "countersign"]);
});
