import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { createServiceAccount } from "../../../server/directory/service-accounts.ts";
import { createToken } from "../../../server/directory/tokens.ts";
import { problemOf } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import {
  approvers,
  bpmn,
  chain,
  committee,
  element,
  end,
  extensions,
  flow,
  form,
  policy,
  start,
  stepSettings,
  straight,
  taskListener,
  userTask,
} from "../../support/models.js";
import { useDirectory } from "../directory/support.js";

const ending = { rejectionEndsRequest: true };
const performer = (role, text) =>
  element(role, {}, element("resourceAssignmentExpression", {}, element("formalExpression", {}, text)));

onDatabase((database) => {
  const api = useDirectory(database, {
    boss: {},
    lou: { managerId: "boss" },
    sam: { managerId: "lou" },
    rita: { managerId: "lou" },
    ana: {},
    pat: { groups: ["pay", "board", "club"] },
    quin: { groups: ["board"] },
    gus: {},
    hal: {},
    ivy: {},
    jo: {},
    kim: { roles: ["admin"] },
    old: {},
    mid: { managerId: "old" },
    low: { managerId: "mid", groups: ["legal"] },
    auditor: { roles: ["auditor"] },
    western: { roles: ["admin"], tenant: "west" },
  });
  const lines = ({ items }) =>
    items.map(({ kind, name, detail, refused }) => [kind, name, detail, refused].filter(Boolean).join(" "));
  const holders = async ({ path }) =>
    (await api.ok("GET", path)).tasks.map(({ assignee, state }) => `${assignee} ${state}`);
  const fileOf = async (key) => {
    const where = { process: { key } };
    const { id } = await api.context.prisma.definition.findFirst({ where, orderBy: { version: "desc" } });
    return Buffer.from((await api.context.engine.repository.source(id)).bytes).toString();
  };

  test("the preview changes nothing, and the handover does what it said", async () => {
    const budget = await api.publish(committee("budget", policy("all-pass")), { everyoneMayStart: true });
    const alone = await api.start(budget, { users: ["lou"] });
    const beside = await api.start(budget, { users: ["lou", "sam"] });
    const own = await api.start(budget, { users: ["lou"] }, "sam");
    const voted = await api.start(budget, { users: ["lou", "ana"] });
    await api.post("lou", `${voted.task("lou")}/approve`);
    const settings = stepSettings({
      veto: ["lou"],
      weights: [{ person: "lou", weight: 2 }],
      deputies: [{ person: "lou", deputy: "sam" }],
    });
    const rule = policy("percentage-and-designated", { share: "1/2", people: ["lou"] }, ending);
    await api.publish(
      straight(
        "contract",
        userTask(
          "vote",
          undefined,
          {},
          extensions(rule, approvers("ana", "lou"), settings),
          element("multiInstanceLoopCharacteristics"),
        ),
      ),
    );
    await api.ok("POST", "/departments", { name: "Legal", headId: "lou" });
    await api.post("ana", "/stand-ins", { standIn: "lou", from: "2999-01-01", until: "2999-01-02" });

    const rows = await everyRow(database);
    const preview = await api.ok("GET", "/users/lou/handover?to=sam");
    expect(lines(preview)).toEqual([
      "task budget vote",
      "task budget vote already-seated",
      "task budget vote transfer-to-requester",
      "rule contract vote",
      "stand-in ana 2999-01-01 – 2999-01-02",
      "report rita",
      "report sam",
      "department Legal",
    ]);
    expect((await api.ok("GET", "/users/lou/handover")).items.map(({ refused }) => refused)).toEqual(
      Array(8).fill(null),
    );
    for (const [by, to, problem] of [
      ["lou", "sam", "403 forbidden"],
      ["auditor", "sam", "403 forbidden"],
      ["western", "sam", "404 not-found"],
      ["admin", "western", "400 unknown-person"],
      ["admin", "lou", "400 invalid-input"],
    ]) {
      const calls = [api.get(by, `/users/lou/handover?to=${to}`), api.post(by, "/users/lou/handover", { to })];
      expect(await Promise.all(calls.map(problemOf))).toEqual([problem, problem]);
    }
    expect(await everyRow(database)).toEqual(rows);

    expect(await api.ok("POST", "/users/lou/handover", { to: "sam" })).toEqual(preview);
    expect(await Promise.all([alone, beside, own, voted].map(holders))).toEqual([
      ["sam open"],
      ["lou open", "sam open"],
      ["lou open"],
      ["lou approved", "ana open"],
    ]);
    expect([(await api.user("rita")).managerId, (await api.user("sam")).managerId]).toEqual(["sam", "boss"]);
    expect((await api.get("sam", "/stand-ins")).body.items).toMatchObject([{ person: "ana" }]);
    expect(await holders(await api.start("contract"))).toEqual(["ana open", "sam open"]);
    expect((await api.ok("GET", "/processes/contract/step-settings?step=vote")).settings).toMatchObject({
      veto: ["sam"],
      weights: [{ person: "sam", weight: 2 }],
      deputies: [],
    });
    expect(await fileOf("contract")).not.toMatch(/"lou"/);
    expect(lines(await api.ok("GET", "/users/lou/handover?to=sam"))).toEqual(lines(preview).slice(1, 3));
  });

  test("every way of naming someone moves, unless seats would merge or managers form a circle", async () => {
    const plain = (person) =>
      straight(
        "plain",
        userTask("assigned", person, { name: "old" }),
        userTask("offered", undefined, { "flowable:candidateUsers": `older, ${person}` }),
        userTask("performed", undefined, {}, performer("humanPerformer", person)),
        userTask("owned", undefined, {}, performer("potentialOwner", `user(${person}), old`)),
        userTask("worked", "${initiator == 'ana' ? 'old' : 'ana'}"),
      );
    await api.publish(plain("old"));
    const fields = { passPercent: "0.5", acceptAssignee: "old", accpetSeqId: "accept", rejectSeqId: "reject" };
    await api.publish(committee("alias", taskListener("complete", "a.PercAndSpecPassTaskListener", fields)));
    await api.publish(straight("bound", userTask("check", "${people.checker()}")));
    await api.ok("PATCH", "/processes/bound/bindings", {
      version: 1,
      bindings: { "people.checker": { kind: "people", people: ["old"] } },
    });
    await api.publish(
      straight(
        "pair",
        userTask("vote", undefined, {}, extensions(policy("all-pass", {}, ending), approvers("old", "group:legal"))),
      ),
    );

    expect(lines(await api.ok("POST", "/users/old/handover", { to: "low" }))).toEqual([
      "rule alias vote",
      "rule bound people.checker",
      "rule pair vote already-seated",
      ...["old", "offered", "performed", "owned", "worked in-expression"].map((step) => `rule plain ${step}`),
      "report mid own-manager",
    ]);
    expect(await fileOf("plain")).toBe(plain("low"));
    expect(await holders(await api.start("alias", { users: ["ana"] }))).toEqual(["ana open", "low open"]);
    expect(await holders(await api.start("bound"))).toEqual(["low open"]);
    expect((await api.user("mid")).managerId).toBe("old");
  });

  test("a deactivation by file passes tasks on, and the handover still finds them", async () => {
    const request = await api.start("budget", { users: ["rita"] });
    await api.ok("POST", "/users/import", "id,active\nrita,no");
    expect(await holders(request)).toEqual(["sam open"]);
    await api.ok("POST", "/users/rita/handover", { to: "ana" });
    expect(await holders(request)).toEqual(["ana open"]);
  });

  const asking = (id, ...people) =>
    userTask(id, undefined, {}, extensions(policy("all-pass", {}, ending), approvers(...people)));
  const copying = (id, person) =>
    element(
      "task",
      { id },
      extensions(element("countersign:copy", {}, element("countersign:person", { ref: person }))),
    );
  const withForm = (key, fields, ...steps) =>
    bpmn(
      key,
      element("startEvent", { id: "start" }, extensions(form(...fields))),
      steps,
      end(),
      chain("start", ...steps.map((step) => /id="(\w+)"/.exec(step)[1]), "end"),
    );
  const approveOpen = async ({ path }) => {
    for (const { id, assignee } of (await api.ok("GET", path)).tasks.filter(({ state }) => state === "open"))
      expect((await api.post(assignee, `/tasks/${id}/approve`)).status).toBe(200);
  };

  test("groups, copy cards and access move, with the tasks that nobody else could claim", async () => {
    const offering = (key, group) => straight(key, userTask("work", undefined, { "flowable:candidateGroups": group }));
    await api.publish(offering("paying", "pay"), { admins: ["pat"], starterPeople: ["pat", "quin"] });
    await api.publish(offering("sitting", "board"));
    await api.publish(straight("telling", copying("tell", "pat")));
    const [stranded, shared] = [await api.start("paying"), await api.start("sitting")];
    await api.ok("POST", "/users/pat/deactivate");

    const expected = [
      "task paying work",
      "rule telling tell",
      "group board already-member",
      "group club left-out",
      "group pay",
      "process-admin paying",
      "starter paying",
    ];
    const unchosen = expected.map((line) => line.replace(/ (already-member|left-out)/, ""));
    expect(lines(await api.ok("GET", "/users/pat/handover"))).toEqual(unchosen);
    const leaveOut = [{ kind: "group", id: "club" }];
    expect(lines(await api.ok("POST", "/users/pat/handover", { to: "quin", leaveOut }))).toEqual(expected);

    expect([await holders(stranded), await holders(shared)]).toEqual([["quin open"], ["null open"]]);
    expect([(await api.user("quin")).groups, (await api.user("pat")).groups]).toEqual([
      ["board", "pay"],
      ["board", "club"],
    ]);
    expect(await api.ok("GET", "/processes/paying/access")).toMatchObject({
      admins: ["quin"],
      starterPeople: ["quin"],
    });
    expect((await api.get("quin", (await api.start("telling")).path)).status).toBe(200);
    expect(lines(await api.ok("GET", "/users/pat/handover"))).toEqual(["group board", "group club"]);
  });

  test("later steps of a request in progress ask the successor, and then theirs", async () => {
    const designated = policy("percentage-and-designated", { share: "1/2", people: ["gus"] }, ending);
    const steps = [
      asking("first", "ana"),
      userTask("named", undefined, {}, extensions(designated, approvers("gus"))),
      userTask("picked", "${checker}"),
      asking("pair", "gus", "hal"),
      copying("tell", "gus"),
      userTask("offered", undefined, { "flowable:candidateUsers": "gus" }),
    ];
    const fields = [{ name: "checker", label: "Checker", type: "person" }];
    await api.publish(withForm("long", fields, ...steps), { everyoneMayStart: true });
    await api.publish(withForm("byData", fields, steps[0], steps[2]));
    const request = await api.start("long", { checker: "gus" });
    const own = await api.start("long", { checker: "ana" }, "hal");
    await api.start("byData", { checker: "gus" });
    await api.start("byData", { checker: "hal" });
    const later = ({ items }, { id }) =>
      lines({ items: items.filter((item) => item.id === id) }).map((line) => line.slice(16));

    const preview = await api.ok("GET", "/users/gus/handover?to=hal");
    expect(later(preview, request)).toEqual(["named", "picked", "pair already-seated", "tell", "offered"]);
    expect(later(preview, own)).toEqual([
      "named transfer-to-requester",
      "pair transfer-to-requester",
      "tell",
      "offered",
    ]);
    expect(lines(preview).filter((line) => line.includes("byData"))).toEqual(["later-step byData picked"]);
    expect(await api.ok("POST", "/users/gus/handover", { to: "hal" })).toEqual(preview);
    await api.ok("POST", "/users/gus/deactivate");
    expect(later(await api.ok("POST", "/users/gus/handover", { to: "ivy" }), request)).toEqual(["pair"]);
    expect(later(await api.ok("POST", "/users/hal/handover", { to: "jo" }), request)).toHaveLength(5);
    expect(later(await api.ok("GET", "/users/gus/handover"), request)).toEqual([]);

    const { ahead } = await servicesOver(api.context).requestDetail(await api.viewer("admin"), request.id);
    expect(ahead.find(({ step }) => step === "pair").asked.map(({ id }) => id)).toEqual(["ivy", "jo"]);
    await approveOpen(request);
    expect(await holders(request)).toEqual(["ana approved", "jo open"]);
    expect(later(await api.ok("GET", "/users/gus/handover"), request)).toEqual([]);
    await approveOpen(request);
    const picked = (await api.ok("GET", request.path)).tasks.at(-1);
    expect((await api.post("jo", `/tasks/${picked.id}/complete`)).status).toBe(200);
    expect((await holders(request)).slice(3)).toEqual(["ivy open", "jo open"]);
    await approveOpen(request);
    const offered = (await api.ok("GET", request.path)).tasks.at(-1);
    expect((await api.post("jo", `/tasks/${offered.id}/complete`)).status).toBe(200);
    expect((await api.ok("GET", request.path)).status).toBe("approved");
    const { items: exceptions } = await api.ok("GET", "/reports/exceptions?kind=reassigned");
    expect(exceptions.filter((each) => each.requestId === request.id)).toHaveLength(10);
  });

  test("what no handover can move is listed with its reason", async () => {
    await api.ok("PATCH", "/users/kim", { email: "Kim@example.com" });
    const component = (id, settings) =>
      element("serviceTask", { id }, extensions(element("countersign:component", {}, JSON.stringify(settings))));
    await api.publish(
      withForm(
        "written",
        [{ name: "owner", label: "Owner", type: "person", initial: "kim" }],
        component("script", { type: "script", source: "'kim'" }),
        component("mail", { type: "mail", to: "kim@example.com", text: "Hello" }),
        component("other", { type: "mail", to: "joakim@example.com", text: "Hello kim" }),
      ),
    );
    await api.publish(
      bpmn(
        "given",
        start(),
        userTask("check", "${checker}"),
        end(),
        flow("start", "check", "${checker != 'x'}"),
        chain("check", "end"),
      ),
    );
    const given = { "field:checker": { kind: "value", value: "kim" } };
    await api.ok("PATCH", "/processes/given/bindings", { version: 1, bindings: given });
    const kim = await api.viewer("kim");
    await createServiceAccount(api.context, kim, { id: "erp", name: "ERP" });
    await createToken(api.context, kim, { accountId: "erp", name: "Nightly", scope: "full" });

    expect(lines(await api.ok("POST", "/users/kim/handover", { to: "ana" }))).toEqual([
      "rule given Checker",
      "rule written start in-field",
      "rule written mail in-expression",
      "rule written script in-expression",
      "token Nightly ERP seen-secret",
    ]);
    expect(await holders(await api.start("given"))).toEqual(["ana open"]);
  });
});
