import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf, useApi } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import {
  approvers,
  bpmn,
  chain,
  committee,
  element,
  end,
  exclusive,
  extensions,
  field,
  flow,
  policy,
  start,
  stepSettings,
  straight,
  userTask,
} from "../../support/models.js";

onDatabase((database) => {
  const api = useApi(database, {
    chief: {},
    boss: { managerId: "chief" },
    rita: { managerId: "boss" },
    ana: { groups: ["desk"] },
    ben: {},
    "<r&d>": {},
    auditor: { roles: ["auditor"] },
    western: { roles: ["admin"], tenant: "west" },
  });
  const pages = () => servicesOver(api.context);
  const path = (key, step = "vote") => `/processes/${key}/step-settings?step=${step}`;
  const save = (key, settings, version = 1, by = "admin") => api.call(by, "PUT", path(key), { version, settings });
  const idOf = async (key) => (await api.context.prisma.process.findFirst({ where: { key } })).id;
  const fileOf = async (key, version) => {
    const { bytes } = await pages().downloadVersion(await api.viewer("admin"), { processId: await idOf(key), version });
    return Buffer.from(bytes).toString();
  };

  test("weights count in the next request, the open one keeps its own, and the file is otherwise as written", async () => {
    const file = committee("budget", policy("percentage", { share: "60%" }));
    await api.publish(file);
    const users = ["ana", "ben", "<r&d>"];
    const before = await api.start("budget", { users });
    const settings = { weights: [{ person: "<r&d>", weight: 3 }], actions: { transfer: false } };
    expect((await save("budget", settings)).body).toEqual({ version: 2 });
    const { body } = await api.get("admin", path("budget"));
    expect(body).toMatchObject({ version: 2, settings });
    expect(["return", "transfer", "add-parallel"].map((action) => body.offered.includes(action))).toEqual([
      true,
      false,
      false,
    ]);
    expect((await fileOf("budget", 2)).replace(/<countersign:step .*<\/countersign:step>/, "")).toBe(file);

    const after = await api.start("budget", { users });
    const steps = [];
    for (const request of [before, after]) {
      await api.post("<r&d>", `${request.task("<r&d>")}/approve`);
      steps.push((await api.get("admin", request.path)).body.tasks.at(-1).step);
    }
    expect(steps).toEqual(["vote", "pay"]);
    await save("budget", {}, 2);
    expect(await fileOf("budget", 3)).toBe(file);
  });

  test.each([
    ["empty", userTask("vote", "ana")],
    ["documented", userTask("vote", "ana", {}, element("documentation", {}, "Read it."))],
    ["hollow", userTask("vote", "ana", {}, extensions())],
  ])("a task with no policy takes settings: %s", async (key, task) => {
    await api.publish(straight(key, task));
    await save(key, { deadline: { due: { hours: 1.5 } } });
    const { deadline } = (await api.get("admin", path(key))).body.settings;
    expect(deadline).toEqual({ due: { hours: 1.5 }, reminders: [], whenDue: { kind: "remind" } });
  });

  test("bad settings and other callers are refused, and nothing is published", async () => {
    await api.publish(committee("first", policy("first-response")));
    const rows = await everyRow(database);
    const twice = [2, 3].map((weight) => ({ person: "ana", weight }));
    for (const [settings, problem] of [
      [{ weights: [{ person: "ana", weight: 0 }] }, "400 invalid-input"],
      [{ weights: twice }, "400 invalid-input"],
      [{ guards: ["amuont"] }, "400 invalid-input"],
      [{ deputies: [{ person: "ana", deputy: "ana" }] }, "400 invalid-input"],
      [{ whenNobody: { kind: "ask", person: "a\u0000" } }, "400 invalid-input"],
      [{ whenNobody: { kind: "ask", person: "western" } }, "400 unknown-person"],
      [{ veto: "anyone" }, "400 invalid-model"],
    ])
      expect(await problemOf(save("first", settings)), JSON.stringify(settings)).toBe(problem);
    expect(await problemOf(save("first", {}, 7))).toBe("409 stale-version");
    expect(await problemOf(api.get("admin", path("first", "start")))).toBe("404 not-found");
    for (const [by, problem] of [
      ["ana", "403 forbidden"],
      ["auditor", "403 forbidden"],
      ["western", "404 not-found"],
    ])
      expect([await problemOf(api.get(by, path("first"))), await problemOf(save("first", {}, 1, by))]).toEqual([
        problem,
        problem,
      ]);
    expect(await everyRow(database)).toEqual(rows);
  });

  test("trial votes use the step's weights, veto and hearing of everyone", async () => {
    const counting = { weights: [{ person: "ana", weight: 5 }], veto: ["ben"], hearEveryone: true };
    await api.publish(committee("trial", [policy("percentage", { share: "60%" }), stepSettings(counting)]));
    const draft = {
      processId: await idOf("trial"),
      step: "vote",
      policy: "percentage",
      settings: { share: "60%" },
      size: 3,
    };
    const admin = await api.viewer("admin");
    const tried = (...votes) =>
      pages().tryPolicy(admin, { ...draft, votes: votes.map((vote, position) => ({ vote, position })) });
    const verdictOf = async (...votes) => (await tried(...votes)).standing.verdict;
    expect((await tried()).seats).toMatchObject([{ weight: 5 }, { veto: true }, { holder: null }]);
    expect((await tried()).needed[4]).toEqual({ seats: 5, needed: 3 });
    expect([await verdictOf("approved"), await verdictOf("approved", "rejected")]).toEqual(["wait", "reject"]);
    expect([
      await verdictOf("approved", "approved", "rejected"),
      await verdictOf("rejected", "approved", "approved"),
    ]).toEqual(["accept", "reject"]);
    const edited = { weights: [{ person: "ben", weight: 2 }], veto: [], hearEveryone: false };
    const { seats } = await pages().tryPolicy(admin, { ...draft, counting: edited, votes: [] });
    expect(seats.map(({ weight, veto }) => [weight, Boolean(veto)])).toEqual([2, 1, 1].map((each) => [each, false]));
    const first = pages().tryPolicy(admin, { ...draft, policy: "first-response", settings: {}, votes: [] });
    await expect(first).rejects.toMatchObject({ details: { problems: [{ problem: "first-decides" }] } });
  });

  test("a policy asks the chain, a field and the requester's choice, as the preview said", async () => {
    await api.publish(committee("sources", policy("all-pass")), { everyoneMayStart: true });
    const change = { processId: await idOf("sources"), step: "vote", version: 1, policy: "all-pass", settings: {} };
    const admin = await api.viewer("admin");
    const ask = (...sources) =>
      pages().savePolicy(admin, { ...change, approvers: sources, sequential: false, rejectionEndsRequest: false });
    await expect(ask({ kind: "field", id: "usres" })).rejects.toThrow('no form has a field "usres"');
    await ask(
      { kind: "managers", levels: 3 },
      { kind: "field", id: "users" },
      { kind: "chosen" },
      { kind: "department-head" },
    );

    const variables = { users: ["ana"], voteApprovers: ["ben"] };
    const { steps } = (await api.post("rita", "/processes/sources/route-preview", { variables })).body;
    const expected = ["boss", "chief", "ana", "ben", null];
    expect(steps[0].people.map((person) => person?.id ?? null)).toEqual(expected);
    expect((await api.start("sources", variables, "rita")).tasks.map(({ assignee }) => assignee)).toEqual(expected);
  });

  const decided = (key, ...settings) =>
    bpmn(
      key,
      start(),
      userTask("vote", "rita", {}, extensions(settings)),
      end(),
      end("no"),
      chain("start", "vote"),
      flow("vote", "end", "${approved}"),
      flow("vote", "no", "${!approved}"),
    );
  const asking = (key, rule, sources, settings) =>
    straight(key, userTask("vote", undefined, {}, extensions(rule, approvers(...sources), stepSettings(settings))));
  const fallback = { whenNobody: { kind: "ask", person: "ana" } };

  test.each([
    ["recused", decided("recused"), [null]],
    ["upward", decided("upward", stepSettings({ whenRequester: "manager" })), ["boss"]],
    ["once", asking("once", policy("all-pass"), ["group:none", "group:empty"], fallback), ["ana", null]],
    ["reserved", asking("reserved", policy("designated", { people: ["rita"] }), ["ben"], fallback), ["ben", null]],
  ])("the preview names only those whom the request then asks: %s", async (key, file, expected) => {
    await api.publish(file, { everyoneMayStart: true, recuseRequester: true });
    const { steps } = (await api.post("rita", `/processes/${key}/route-preview`)).body;
    expect(steps[0].people.map((person) => person?.id ?? null)).toEqual(expected);
    expect((await api.start(key, {}, "rita")).tasks.map(({ assignee }) => assignee)).toEqual(expected);
  });

  test("the preview follows the form, stores nothing, and is for those who may start", async () => {
    const file = bpmn(
      "expense",
      start(field("amount", "long", { required: true })),
      userTask(
        "manager",
        undefined,
        {},
        extensions(policy("all-pass", {}, { rejectionEndsRequest: true }), approvers("manager")),
      ),
      exclusive("size", "size-pay"),
      userTask("large", "chief"),
      userTask("pay", undefined, { "flowable:candidateGroups": "desk" }),
      end(),
      chain("start", "manager", "size", "pay", "end"),
      flow("size", "large", "${amount >= 1000}"),
      chain("large", "pay"),
    );
    await api.publish(file, { starterPeople: ["rita"] });
    const rows = await everyRow(database);
    const preview = (variables, by = "rita") => api.post(by, "/processes/expense/route-preview", { variables });
    expect((await preview({ amount: 999 })).body.steps).toMatchObject([
      { step: "manager", people: [{ id: "boss" }] },
      { step: "pay", people: null, offeredTo: { groups: [{ id: "desk" }] } },
    ]);
    expect((await preview({ amount: 1000 })).body.steps.map(({ step }) => step)).toEqual(["manager", "large", "pay"]);
    expect(await problemOf(preview({}))).toBe("400 invalid-form");
    for (const by of ["ana", "auditor", "western"])
      expect(await problemOf(preview({ amount: 1 }, by))).toBe("404 not-found");
    expect(await everyRow(database)).toEqual(rows);
  });
});
