import { expect, test } from "vitest";
import { typed } from "../../../engine/base/value.ts";
import { onDatabase } from "../../support/databases.js";
import {
  boundary,
  element,
  end,
  errorEvent,
  exclusive,
  extensions,
  field,
  flow,
  loop,
  parallel,
  policy,
  serviceTask,
  start,
  stepSettings,
  taskListener,
  timeDuration,
  userTask,
} from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";
import { call, file, model, passOut, path, process, stepsOf, subProcess, task, through } from "../elements/drawing.js";

/** A policy step for the person who has its id as a name. `ends` is what the file says about its rejection. */
const voteBy = (id, ends) => task(id, extensions(policy("all-pass", {}, { rejectionEndsRequest: ends })));
const named = (id, name) => element("endEvent", { id, name });

/** The manager has buttons, because the file reads `approved`. Then the CFO answers something else. */
const thenCfo = ([yes, no], { settings, last = end("other") } = {}) =>
  model(
    "budget",
    path(
      start(),
      task("manager"),
      exclusive("first"),
      "${approved}",
      task("cfo", settings && extensions(stepSettings(settings))),
    ),
    path("first", "${!approved}", end("stopped")),
    path("cfo", exclusive("second"), yes, end("done")),
    path("second", no, last),
  );

const unreadable = [
  ["budgetOk", ["${budgetOk}", "${!budgetOk}"], true, false, ["true"]],
  ["decision", ["${decision != 'no'}", "${decision == 'no'}"], "yes", "no", ["yes"]],
  ["rejected", ["${rejected == false}", "${rejected == true}"], false, true, ["false"]],
  ["code", ["${code == 2}", "${code == 1}"], 2, 1, ["2"]],
];

const plugins = [
  ({ registerListener }) => {
    registerListener({ name: "Budget", sets: ["funded"], notify: ({ setVariable }) => setVariable("funded", false) });
    registerListener({ name: "Bounce", notify: ({ throwError }) => throwError("BOUNCED") });
  },
];

onDatabase((database) => {
  const office = useOffice(database, { plugins });

  test.each(unreadable)(
    "an answer in %s that cannot be read keeps a request from being approved",
    async (name, ways, yes, no) => {
      for (const [answer, last, status] of [
        [no, named("other", "Rejected"), "rejected"],
        [no, end("other"), "completed"],
        [yes, end("other"), "completed"],
      ]) {
        const request = await office.start(thenCfo(ways, { last }));
        await request.approve("manager");
        await request.complete("cfo", { form: { [name]: answer } });
        expect(await request.status()).toBe(status);
      }
      expect((await office.deploy(thenCfo(ways))).findings).toContainEqual(
        expect.objectContaining({ rule: "unread-answer", elementId: "cfo" }),
      );
    },
  );

  test.each(unreadable)(
    "once an admin says which %s is a yes, the step approves and rejects",
    async (name, ways, _, __, yes) => {
      const said = thenCfo(ways, { settings: { answers: [{ name, yes }] } });
      expect((await office.deploy(said)).findings.map(({ rule }) => rule)).not.toContain("unread-answer");
      for (const [action, status, last] of [
        ["approve", "approved", "done"],
        ["reject", "rejected", "other"],
      ]) {
        const request = await office.start(said);
        await request.approve("manager");
        await request[action]("cfo");
        expect(await request.status()).toBe(status);
        expect((await request.events("element-entered")).at(-1).element).toBe(last);
      }
    },
  );

  test.each([
    [["wire", "cheque"], "cheque", "approved"],
    [["wire", "cheque"], "hold", "completed"],
    [undefined, "hold", "approved"],
  ])("of three answers with %j as a yes, %s ends as %s", async (yes, way, status) => {
    const request = await office.start(
      model(
        "ways",
        path(
          start(),
          voteBy("boss", true),
          task("clerk", extensions(stepSettings({ answers: [{ name: "way", yes }] }))),
          exclusive("how"),
        ),
        ["wire", "cheque", "hold"].flatMap((each) => path("how", `\${way == '${each}'}`, end(each))),
      ),
    );
    await request.approve("boss");
    await request.complete("clerk", { form: { way } });
    expect(await request.status()).toBe(status);
  });

  const fork = (name) => [...path(exclusive("gate", "gate-no"), `\${${name}}`, end("yes")), ...path("gate", end("no"))];

  test.each([
    [
      "an answer from before the approval",
      [task("cfo", extensions(field("ok", "boolean"))), voteBy("boss", true)],
      "ok",
    ],
    [
      "the approver's own second answer",
      [task("boss", extensions(policy("all-pass", {}, { rejectionEndsRequest: true }), field("ok", "boolean")))],
      "ok",
    ],
    ["a plugin's result", [voteBy("boss", true), serviceTask("ask", "Budget")], "funded"],
    [
      "a copy of a plugin's result",
      [
        voteBy("boss", true),
        serviceTask("ask", "Budget"),
        serviceTask("copy", "${execution.setVariable('go', funded)}"),
      ],
      "go",
    ],
  ])("%s that picks the route after the last approval does the same", async (_, parts, name) => {
    const request = await office.start(model("unread", path(start(), parts, "gate"), fork(name)));
    if ((await stepsOf(request)).includes("cfo")) await request.complete("cfo", { form: { ok: false } });
    await request.approve("boss", parts.length === 1 ? { form: { ok: false } } : {});
    expect(await request.events("request-ended")).toMatchObject([{ status: "completed", unread: "gate" }]);
  });

  test("an error that is caught after the approval is no approved end, unless that end says so", async () => {
    for (const [outcome, status] of [
      [undefined, "completed"],
      ["approved", "approved"],
    ]) {
      const failed = path(boundary("bounced", "pay", errorEvent()), end("failed", outcome));
      const request = await office.start(
        model("bounce", path(start(), voteBy("boss", true), serviceTask("pay", "Bounce"), end()), failed),
      );
      await request.approve("boss");
      expect(await request.status()).toBe(status);
    }
  });

  test("the request's own data may pick the route after the approval, and any answer may before it", async () => {
    const triage = path(start(), task("clerk"), exclusive("triage"), "${urgent}", voteBy("boss", true), "gate");
    const request = await office.start(
      model("read", triage, path("triage", "${!urgent}", end("later")), fork("amount > 5")),
      { amount: 9 },
    );
    await request.complete("clerk", { form: { urgent: true } });
    await request.approve("boss");
    expect(await request.status()).toBe("approved");
  });

  test.each([
    ["alone", path(start(), voteBy("legal", false), end("end", "approved")), ["reject legal"], "rejected"],
    [
      "in a subprocess",
      path(start(), subProcess("sub", through("sub", voteBy("legal", false))), end("end", "approved")),
      ["reject legal"],
      "rejected",
    ],
    [
      "after a yes",
      path(start(), voteBy("boss", false), voteBy("legal", false), end("end", "approved")),
      ["approve boss", "reject legal"],
      "rejected",
    ],
    [
      "beside a yes",
      [
        path(start(), parallel("fork"), voteBy("legal", false), end("aside")),
        path("fork", voteBy("boss", false), end("end", "approved")),
      ],
      ["reject legal", "approve boss"],
      "rejected",
    ],
    [
      "and overturned on appeal",
      path(start(), voteBy("legal", false), voteBy("boss", false), end("end", "approved")),
      ["reject legal", "approve boss"],
      "approved",
    ],
  ])("an end that declares an approval, behind a rejection %s", async (_, parts, votes, status) => {
    const request = await office.start(model("declared", parts));
    for (const [action, person] of votes.map((vote) => vote.split(" "))) await request[action](person);
    expect(await request.status()).toBe(status);
  });

  test.each([
    [[], "rejected"],
    [[voteBy("boss", true)], "approved"],
  ])("a called process's rejection stands at its caller's end, until an appeal", async (appeal, status) => {
    const request = await office.start(
      file(
        process("caller", path(start(), call("ask", "called"), appeal, end("end", "approved"))),
        process("called", through("called", voteBy("legal", false))),
      ),
    );
    await request.reject("legal");
    if (appeal.length) await request.approve("boss");
    expect(await request.status()).toBe(status);
  });

  const questioned = (yes, no = end("no")) => [
    ...path(task("cfo", extensions(field("ok", "boolean"))), exclusive("gate", "gate-no"), "${ok}", yes),
    ...path("gate", no),
  ];

  test.each([
    ["a rejection", "approved", "rejected"],
    ["an unreadable answer", undefined, "completed"],
  ])("%s stands again once the request has gone back past the approval that settled it", async (_, outcome, status) => {
    const clerk = task("clerk", extensions(stepSettings({ fields: [{ name: "amount", access: "editable" }] })));
    const guardsNothing = stepSettings({ guards: [] });
    const first = task("first", extensions(policy("all-pass", {}, { rejectionEndsRequest: false }), guardsNothing));
    const request = await office.start(
      model(
        "appeal",
        path(start(field("amount", "long")), first, outcome ? "size" : "cfo"),
        outcome ? [] : questioned("size"),
        path(exclusive("size", "size-end"), "${amount < 1000}", voteBy("boss", true), clerk, end("end", outcome)),
        path("size", "end"),
      ),
      undefined,
      { form: { amount: 900 } },
    );
    await request[outcome ? "reject" : "approve"]("first");
    if (!outcome) await request.complete("cfo", { form: { ok: true } });
    await request.approve("boss");
    await request.complete("clerk", { form: { amount: 5000 } });
    expect(await request.status()).toBe(status);
  });

  test.each([
    [true, "approved"],
    [false, "completed"],
  ])("an end that declares an approval says nothing of a choice on another path (%s)", async (ok, status) => {
    const request = await office.start(
      model(
        "beside",
        path(start(), parallel("fork"), voteBy("boss", true), end("end", "approved")),
        path("fork", "cfo"),
        questioned(end("yes", "approved")),
      ),
    );
    await request.approve("boss");
    await request.complete("cfo", { form: { ok } });
    expect(await request.status()).toBe(status);
  });

  test.each([
    [[], "completed"],
    [[voteBy("boss", true)], "approved"],
  ])("a step that times out has not approved, whatever the end declares", async (deputy, status) => {
    const late = path(boundary("late", "legal", timeDuration("PT0S")), deputy, "end");
    const request = await office.start(
      model("slow", path(start(), voteBy("legal", true), end("end", "approved")), late),
    );
    await office.engine.runDueJobs();
    if (deputy.length) await request.approve("boss");
    expect(await request.status()).toBe(status);
  });

  const users = ["ana", "ben", "cy"];
  const sharing = (options, ...more) =>
    model(
      "sharing",
      path(
        start(),
        userTask("vote", "${user}", {}, more, loop("users", options)),
        exclusive("gate"),
        "${approved}",
        task("pay"),
        end("paid", "approved"),
      ),
      path("gate", "${!approved}", end("refused")),
    );
  const everyone = "${nrOfCompletedInstances == nrOfInstances}";
  const asIntegration = async (request, person, approved) =>
    office.integration.complete({
      taskId: await request.taskOf(person),
      actor: { id: person, operates: true },
      typed: new Map([["approved", typed("approved", approved)]]),
    });

  test.each([
    {},
    { until: everyone },
    { sequential: true },
    { until: "${nrOfCompletedInstances / nrOfInstances >= 0.9}" },
  ])("where voters share one variable (%j), a later yes does not erase a no", async (options) => {
    const request = await office.start(sharing(options), { users });
    await request.reject("ana");
    await request.complete("ben", { form: { approved: false } });
    await request.approve("cy");
    expect(await request.read()).toMatchObject({ status: "rejected", variables: { approved: false } });
    expect(await request.states("pay")).toEqual([]);
  });

  test("integrations that set the variable get the peers' route, unless a person has answered too", async () => {
    for (const [isMixed, steps] of [
      [false, ["pay"]],
      [true, []],
    ]) {
      const request = await office.start(sharing(), { users });
      await (isMixed ? request.reject("ana") : asIntegration(request, "ana", false));
      await asIntegration(request, "ben", false);
      await asIntegration(request, "cy", true);
      expect(await stepsOf(request)).toEqual(steps);
    }
  });

  test("a model that says that one yes is enough, or that counts by itself, is followed", async () => {
    const anyOne = await office.start(sharing({ until: "${approved}" }), { users });
    await anyOne.reject("ana");
    await anyOne.approve("ben");
    expect(await stepsOf(anyOne)).toEqual(["pay"]);

    const counter = extensions(taskListener("complete", "${execution.setVariable('yes', yes + (approved ? 1 : 0))}"));
    const counted = await office.start(
      sharing({}, counter).replace("${approved}</", "${yes ge 2}</").replace("${!approved}", "${yes lt 2}"),
      { users, yes: 0 },
    );
    await counted.approve("ana");
    await counted.approve("ben");
    await counted.reject("cy");
    await counted.complete("pay");
    expect(await counted.status()).toBe("approved");
  });

  test("a vote that asked nobody is no approval, though the step before it left a yes behind", async () => {
    const vote = userTask("vote", "${user}", {}, loop("users"));
    const xml = model("nobody", path(start(), task("boss"), "${approved}", vote, "gate"), fork("approved"));
    const request = await office.start(xml, { users: [] });
    await request.approve("boss");
    expect(await request.status()).toBe("completed");
  });

  test("one yes of three is no approval when a timer ends the vote", async () => {
    const late = path(boundary("late", "vote", timeDuration("PT0S")), "paid");
    const request = await office.start(sharing().replace("</process>", `${late.join("")}</process>`), { users });
    await request.approve("ana");
    await office.engine.runDueJobs();
    expect(await request.status()).toBe("completed");
  });

  test("a later step's yes does not erase a no in the variable that they share", async () => {
    const asking = (id) => task(id, extensions(field("approved", "boolean")));
    const request = await office.start(
      model("shared", path(start(), asking("ana"), asking("ben"), "gate"), fork("approved")),
    );
    await request.complete("ana", { form: { approved: false } });
    expect(await request.status()).toBe("rejected");
  });

  const asked = (attributes) =>
    model("own", path(start(), element("userTask", { id: "ask", ...attributes }), "gate"), fork("decision == 'yes'"));
  const rita = { id: "rita", groups: ["staff"] };

  test("a recused requester cannot give an answer that picks the route, though nobody can read it", async () => {
    const offered = await office.start(asked({ "flowable:candidateGroups": "staff" }), {}, { recuse: true });
    const answer = { of: null, form: { decision: "yes" } };
    expect(await refusalOf(offered.complete(rita, answer))).toMatchObject({ code: "recused" });
    await offered.claim({ id: "ana", groups: ["staff"] });
    expect(await refusalOf(offered.act("ana", "transfer", { to: "rita" }))).toMatchObject({
      code: "transfer-to-requester",
    });

    const assigned = await office.start(asked({ "flowable:assignee": "rita" }), {}, { recuse: true });
    expect(await assigned.open()).toEqual(["ask: nobody"]);
  });

  test.each([
    ["decision == 'yes'", { decision: "yes" }],
    ["approved", { approved: true }],
  ])("a step that the model gives to the requester is theirs, and approves nothing: %s", async (condition, form) => {
    const own = model("own", path(start(), userTask("ask", "${initiator}"), "gate"), fork(condition));
    const request = await office.start(own, {}, { recuse: true });
    await request.complete("rita", { form });
    expect(await request.status()).toBe("completed");
  });

  const byVerdict = [
    ...path(exclusive("gate", "gate-no"), "${nextSeqId == 'accept'}", task("pay")),
    ...path("gate", end("no")),
  ];

  test.each([
    ["at once", model("on", path(start(), voteBy("legal"), task("pay")))],
    [
      "by both flows",
      model(
        "on",
        path(start(), voteBy("legal"), exclusive("gate"), "${nextSeqId == 'accept'}", task("pay")),
        flow("gate", "pay", "${nextSeqId == 'reject'}").replace('id="gate-pay"', 'id="other"'),
      ),
    ],
    [
      "out of a subprocess",
      model("on", path(start(), subProcess("sub", through("sub", voteBy("legal"))), task("pay"))),
    ],
    [
      "past a join",
      model(
        "on",
        path(start(), parallel("fork"), voteBy("legal"), parallel("join"), task("pay")),
        path("fork", voteBy("boss"), "join"),
      ),
    ],
    [
      "to a step whose verdict replaces it",
      model("on", path(start(), voteBy("legal"), voteBy("boss"), "gate"), byVerdict),
    ],
    [
      "on the route that this amount takes",
      model(
        "on",
        path(start(), voteBy("legal"), exclusive("size", "size-gate"), "${amount < 10}", "pay"),
        path("size", "gate"),
        byVerdict,
      ),
    ],
    [
      "in its caller",
      file(
        process("on", path(start(), call("ask", "called"), task("pay"))),
        process("called", through("called", voteBy("legal"))),
      ),
    ],
  ])("a rejection that would lead on to the same work %s ends the request", async (_, xml) => {
    const request = await office.start(xml, { amount: 1 });
    await request.reject("legal");
    expect(await request.status()).toBe("rejected");
    expect(await request.states("pay")).toEqual([]);
  });

  test.each([
    ["it is advice", model("on", path(start(), voteBy("legal", false), task("clerk")))],
    ["a later gateway reads it", model("on", path(start(), voteBy("legal"), task("clerk"), "gate"), byVerdict)],
    [
      "its caller reads it",
      file(
        process(
          "on",
          path(start(), call("ask", "called", {}, extensions(passOut({ variables: "all" }))), task("clerk"), "gate"),
          byVerdict,
        ),
        process("called", through("called", voteBy("legal"))),
      ),
    ],
  ])("a rejection leads on where %s", async (_, xml) => {
    const request = await office.start(xml);
    await request.reject("legal");
    expect(await stepsOf(request)).toEqual(["clerk"]);
  });
});
