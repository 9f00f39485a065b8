import { expect, test } from "vitest";
import { problemOf } from "../../support/api.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import {
  approvers,
  committee,
  element,
  extensions,
  policy,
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
});
