import { beforeAll, beforeEach, expect, test } from "vitest";
import { directory } from "../../../server/directory/for-engine.ts";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  element,
  end,
  extensions,
  field,
  policy,
  start,
  step,
  stepSettings,
  straight,
  userTask,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { codeOf, review, voting } from "./support.js";

const monday = "2030-01-07T09:00:00.000Z";

/** Each source is an element's name, with its attributes. */
const asking = (sources, step = {}, rule = policy("all-pass")) => {
  const written = sources.map(([name, attributes]) => element(`countersign:${name}`, attributes));
  const task = userTask(
    "vote",
    undefined,
    {},
    extensions(rule, element("countersign:approvers", {}, written), stepSettings(step)),
    element("multiInstanceLoopCharacteristics"),
  );
  return bpmn("asking", start(field("buyer", "user")), task, end(), chain("start", "vote", "end"));
};

onDatabase((database) => {
  const clock = movableClock(monday);
  const office = useOffice(database, { clock, directory });
  const holdersOf = async (request) => (await request.open()).map((each) => each.split(": ")[1]);
  const after = (duration) => {
    clock.move(duration);
    return office.engine.runDueJobs();
  };

  // Rita reports to Max, Max to Vic, and Vic to the CEO. Hal heads her department, and Lee has left.
  beforeAll(async () => {
    const { sql } = database;
    const managers = { ceo: null, vic: "ceo", max: "vic", rita: "max", hal: null, lee: "vic", sam: null };
    for (const [id, manager] of Object.entries(managers))
      await sql`insert into person (id, name, roles, manager_id, active) values (${id}, ${id}, '{member}', ${manager}, ${id !== "lee"})`;
    await sql`insert into department (id, tenant, name, head_id) values ('sales', '', 'Sales', 'hal')`;
    await sql`update person set department_id = 'sales' where id = 'rita'`;
  });
  beforeEach(async () => {
    clock.set(monday);
    for (const table of ["job", "stand_in", "calendar_day"]) await database.sql`delete from ${database.sql(table)}`;
  });
  const standIn = (person, by) =>
    database.sql`insert into stand_in values (${person}, ${person}, ${by}, '2030-01-01Z', '2030-02-01Z', ${person})`;

  test.each([
    ["two managers up", [["managers", { levels: 2 }]], {}, ["max", "vic"]],
    ["a chain that ends at the top", [["managers", { levels: 9 }]], {}, ["max", "vic", "ceo"]],
    ["the department's head", [["department-head"]], {}, ["hal"]],
    ["a field", [["field", { ref: "buyer" }]], { buyer: "sam" }, ["sam"]],
    ["a field that is empty", [["field", { ref: "buyer" }], ["manager"]], {}, ["nobody", "max"]],
    ["the requester's choice", [["chosen"]], { voteApprovers: ["vic", "hal"] }, ["vic", "hal"]],
    [
      "the first place of someone named twice",
      [
        ["person", { ref: "vic" }],
        ["managers", { levels: 2 }],
      ],
      {},
      ["vic", "max"],
    ],
    ["the manager of someone who has left", [["person", { ref: "lee" }]], {}, ["vic"]],
  ])("a step asks %s, as its preview says", async (_, sources, form, people) => {
    expect(await holdersOf(await office.start(asking(sources), undefined, { form }))).toEqual(people);
    const [preview] = await office.previews.route({ tenant: "", key: "asking" }, { id: "rita" }, form);
    expect(preview.people.map((person) => person ?? "nobody")).toEqual(people);
  });

  test("a leaver's seat goes to their stand-in first, and a stand-in's own request goes up the chain", async () => {
    await standIn("lee", "sam");
    await standIn("max", "rita");
    expect(await holdersOf(await office.start(asking([["person", { ref: "lee" }], ["manager"]])))).toEqual([
      "sam",
      "vic",
    ]);
  });

  test("with nobody to ask, a step waits, asks its fallback, or is skipped on the record", async () => {
    const start = (whenNobody, sources = [["group", { ref: "empty" }]], rule = undefined) =>
      office.start(asking(sources, { whenNobody }, rule));
    expect(await holdersOf(await start({ kind: "wait" }))).toEqual(["nobody"]);
    expect(await holdersOf(await start({ kind: "ask", person: "hal" }))).toEqual(["hal"]);
    const skipped = await start({ kind: "skip" });
    expect(await skipped.events("task-decided")).toMatchObject([{ automatic: "nobody", decision: "approved" }]);
    const partly = await start(
      { kind: "skip" },
      [["group", { ref: "empty" }], ["manager"]],
      policy("count", { count: 1 }),
    );
    expect(await holdersOf(partly)).toEqual(["max"]);
  });

  test.each([
    ["process", ["rita", "hal"]],
    ["recuse", ["hal"]],
    ["manager", ["max", "hal"]],
  ])("a requester among the approvers: %s", async (whenRequester, people) => {
    expect(
      await holdersOf(await office.start(voting("all-pass", {}, { whenRequester }), { users: ["rita", "hal"] })),
    ).toEqual(people);
  });

  test("the same person twice in a row approves once if the step says so, but not for a designated seat", async () => {
    const second = (settings, rule = policy("all-pass")) =>
      userTask("second", "max", {}, extensions(rule, stepSettings(settings)));
    const again = { whenRepeated: "approve" };
    for (const [step, open] of [
      [second({}), ["second: max"]],
      [second(again), []],
      [second(again, policy("designated", { people: ["max"] })), ["second: max"]],
    ]) {
      const request = await office.start(straight("twice", review("first", {}, "max"), step));
      await request.approve("max");
      expect(await request.open()).toEqual(open);
    }
  });

  test("in order, an automatic approval hands on to the next seat", async () => {
    const vote = step("vote", [policy("all-pass"), stepSettings({ whenRepeated: "approve" })], { sequential: true });
    const request = await office.start(straight("queue", review("first", {}, "max"), vote), {
      users: ["hal", "max", "vic"],
    });
    await request.approve("max");
    await request.approve("hal");
    expect(await request.open()).toEqual(["vote: vic"]);
  });

  const due = (deadline, users = ["max"], rule = ["all-pass"]) =>
    office.start(voting(rule[0], rule[1], { deadline }), { users });

  test.each([
    ["a plain week", monday, {}, "2030-01-09T09:00:00.000Z"],
    ["a weekend", "2030-01-11T15:00Z", {}, "2030-01-15T15:00:00.000Z"],
    ["a holiday", monday, { "2030-01-08": false }, "2030-01-10T09:00:00.000Z"],
    ["a make-up day", "2030-01-11T15:00Z", { "2030-01-12": true }, "2030-01-14T15:00:00.000Z"],
    ["a start on a Sunday", "2030-01-13T10:00Z", {}, "2030-01-15T23:59:59.000Z"],
  ])("two working days over %s", async (_, now, days, expected) => {
    clock.set(now);
    for (const [day, working] of Object.entries(days))
      await database.sql`insert into calendar_day values ('', ${day}, ${working}, '')`;
    const { tasks } = await office.reader.whole((await due({ due: { workingDays: 2 } })).id);
    expect(tasks[0].dueAt.toISOString()).toBe(expected);
  });

  test("those who have not voted are reminded, and then their seats go up the chain", async () => {
    const request = await due({ due: { hours: 8 }, reminders: [2], whenDue: { kind: "escalate" } }, ["max", "hal"]);
    await request.approve("hal");
    await after("PT6H");
    expect(await request.events("deadline-near")).toMatchObject([{ assignee: "max" }]);
    for (const [wait, holder] of [
      ["PT1H", "max"],
      ["PT1H", "vic"],
      ["PT8H", "ceo"],
      ["PT8H", "ceo"],
    ]) {
      await after(wait);
      expect(await holdersOf(request)).toEqual([holder]);
    }
  });

  test("whoever gets an overdue task gets its whole time, and a task that is not yet due keeps its date", async () => {
    const hoursLeft = async ({ id }) => ((await office.reader.whole(id)).tasks[0].dueAt - clock.now()) / 3_600_000;
    const dated = (dueDate) => office.start(straight("dated", userTask("pay", "max", { "flowable:dueDate": dueDate })));
    const moved = [
      await due({ due: { hours: 8 }, reminders: [2] }),
      await dated("PT8H"),
      await dated("2030-01-07T10:00:00Z"),
      await due({ due: { hours: 20 } }),
    ];
    const passedOn = await due({ due: { hours: 9 }, whenDue: { kind: "reassign", to: "hal" } });
    await after("PT9H");
    for (const request of moved) await request.transfer("max", "hal");
    expect(await Promise.all([...moved, passedOn].map(hoursLeft))).toEqual([8, 8, -8, 11, 9]);

    await after("PT9H");
    expect(await moved[0].events("deadline-passed")).toMatchObject([{ assignee: "max" }, { assignee: "hal" }]);
    expect([await hoursLeft(passedOn), await holdersOf(passedOn)]).toEqual([0, ["hal"]]);
  });

  test("a deadline never gives anyone a second seat", async () => {
    const request = await due({ due: { hours: 1 }, whenDue: { kind: "reassign", to: "hal" } }, ["max", "vic"]);
    await after("PT1H");
    expect(await holdersOf(request)).toEqual(["hal", "vic"]);
  });

  test("an automatic decision is recorded as one, and fills neither a designated seat nor a vacant one", async () => {
    const approve = { due: { hours: 1 }, whenDue: { kind: "approve" } };
    const designated = await due(
      approve,
      ["max", "ceo"],
      ["percentage-and-designated", { share: "1/2", people: ["ceo"] }],
    );
    const vacant = await due(approve, []);
    const rejected = await due({ ...approve, whenDue: { kind: "reject" } });
    await after("PT1H");
    expect(await designated.events("task-decided")).toMatchObject([{ automatic: "deadline", actor: null, for: "max" }]);
    expect([await holdersOf(designated), await holdersOf(vacant), await rejected.status()]).toEqual([
      ["ceo"],
      ["nobody"],
      "rejected",
    ]);
  });

  test("the requester can remind once an hour", async () => {
    const request = await office.start(voting("all-pass"), { users: ["max", "hal"] });
    await request.approve("hal");
    await request.actOnRequest("rita", "remind");
    expect(await codeOf(request.actOnRequest("rita", "remind"))).toBe("too-soon");
    await after("PT1H");
    await request.actOnRequest("rita", "remind");
    expect(await request.events("reminded")).toMatchObject([{ people: ["max"] }, { people: ["max"] }]);
  });

  test("no deadline approves for a leaver, a stranger or an empty group, or for a designated seat's signer", async () => {
    const deadline = { due: { hours: 1 }, whenDue: { kind: "approve" } };
    const offered = (attributes) =>
      office.start(
        straight("offered", userTask("vote", undefined, attributes, extensions(stepSettings({ deadline })))),
      );
    const waiting = [
      await due(deadline, ["lee", "vic"]),
      await due(deadline, ["stranger"]),
      await offered({ "flowable:candidateGroups": "empty" }),
      await due(deadline, ["ceo"], ["designated", { people: ["ceo"] }]),
    ];
    await waiting[3].act("ceo", "add-signers", { position: "after", people: ["hal"] });
    await waiting[3].approve("ceo");
    const overlooked = await offered({ "flowable:candidateUsers": "hal" });
    await after("PT1H");
    expect(await Promise.all(waiting.map(holdersOf))).toEqual([["lee"], ["stranger"], ["nobody"], ["hal"]]);
    expect(await overlooked.status()).toBe("completed");
  });
});
