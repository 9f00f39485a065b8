import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  approvers,
  bpmn,
  chain,
  element,
  end,
  extensions,
  flow,
  form,
  inCamunda,
  loop,
  policy,
  straight,
  userTask,
} from "../../support/models.js";
import { useDirectory } from "../directory/support.js";

onDatabase((database) => {
  const many = Array.from({ length: 50 }, (_, index) => `other${index}`);
  const api = useDirectory(database, {
    ...Object.fromEntries(many.map((id) => [id, {}])),
    boss: {},
    ana: {},
    gone: { managerId: "boss" },
    lou: {},
    max: {},
    sam: { groups: ["legal"] },
    pat: { groups: ["finance", "audit", "club"] },
  });
  const lines = ({ items }) =>
    items.map(({ kind, name, detail, refused }) => [kind, name, detail, refused].filter(Boolean).join(" "));
  const openTasks = async ({ path }) => (await api.ok("GET", path)).tasks.filter(({ state }) => state === "open");
  const holders = async (request) => (await openTasks(request)).map(({ assignee }) => assignee);
  const asking = (id, ...sources) =>
    userTask(
      id,
      undefined,
      {},
      extensions(policy("all-pass", {}, { rejectionEndsRequest: true }), approvers(...sources)),
    );

  const listing = extensions(form({ name: "users", label: "Users", type: "people" }));
  /** After Ana's work, a step with no policy, whose answer is `approved`. */
  const afterAna = (key, vote) =>
    bpmn(
      key,
      element("startEvent", { id: "start" }, listing),
      userTask("first", "ana", {}, listing),
      vote,
      element("exclusiveGateway", { id: "answer" }),
      end("yes"),
      end("no", "rejected"),
      chain("start", "first", "vote", "answer"),
      flow("answer", "yes", "${approved}"),
      flow("answer", "no", "${!approved}"),
    );
  const together = userTask("vote", "${user}", {}, loop("users"));
  const pastAna = async (request, variables) => {
    expect((await api.post("ana", `${request.task("ana")}/complete`, { variables })).status).toBe(200);
    return holders(request);
  };

  test("a task of a parallel loop is not passed on to someone further down its list", async () => {
    await api.publish(afterAna("flowable", together));
    await api.publish(inCamunda(afterAna("camunda", together)));
    const requests = [
      await api.start("flowable", { users: ["gone", "boss"] }),
      await api.start("camunda", { users: ["gone", "boss"] }),
      await api.start("camunda", { users: ["boss", "gone"] }),
      await api.start("flowable", { users: ["gone", ...many, "boss"] }),
    ];
    const free = await api.start("flowable", { users: ["gone", "ana"] });
    await api.ok("POST", "/users/gone/deactivate");

    for (const request of requests)
      expect((await pastAna(request)).filter((id) => !many.includes(id)).sort()).toEqual(["boss", "gone"]);
    expect(await pastAna(free)).toEqual(["boss", "ana"]);
  });

  test("nor to a successor who has joined that list since the handover", async () => {
    const request = await api.start("flowable", { users: ["lou"] });
    expect(lines(await api.ok("POST", "/users/lou/handover", { to: "sam" }))).toEqual(["later-step flowable vote"]);
    expect(await pastAna(request, { users: ["lou", "sam"] })).toEqual(["lou", "sam"]);
  });

  test("a turn in a subprocess for each person does not go to a successor who has one of their own", async () => {
    const inside = [
      element("startEvent", { id: "in" }),
      userTask("own", "${user}", {}, extensions(form({ name: "approved", label: "Approved", type: "boolean" }))),
      end("out"),
      chain("in", "own", "out"),
    ];
    await api.publish(afterAna("each", element("subProcess", { id: "vote" }, loop("users"), inside)));
    const request = await api.start("each", { users: ["max", "sam"] });
    const previews = async () => [
      ...lines(await api.ok("GET", "/users/max/handover?to=sam")),
      ...lines(await api.ok("GET", "/users/max/handover?to=boss")),
    ];
    expect(await previews()).toEqual(["later-step each own already-seated", "later-step each own"]);
    await pastAna(request);
    expect(await previews()).toEqual(["task each own already-seated", "task each own"]);

    const pathOf = async (person) =>
      `/tasks/${(await openTasks(request)).find(({ assignee }) => assignee === person).id}`;
    const transfer = async (from, to) => (await api.post(from, `${await pathOf(from)}/transfer`, { to })).body.code;
    expect(await transfer("max", "sam")).toBe("already-seated");
    await transfer("max", "boss");
    expect(await transfer("sam", "boss")).toBe("already-seated");
    await transfer("boss", "max");
    expect(await holders(request)).toEqual(["max", "sam"]);
    await transfer("max", "boss");
    expect((await api.post("boss", `${await pathOf("boss")}/approve`)).status).toBe(200);
    expect(await transfer("sam", "boss")).toBe("already-seated");
  });

  test("a group stays if a step asks it beside the successor, in a new request or in one under way", async () => {
    await api.publish(straight("contract", asking("both", "group:finance", "group:legal")));
    await api.publish(straight("review", userTask("first", "ana"), asking("both", "group:audit", "sam")));
    await api.start("review");
    await api.publish(straight("review", userTask("first", "ana")));
    await api.publish(straight("outing", asking("one", "group:club"), asking("two", "sam")));

    const expected = [
      "group audit review · both asked-together",
      "group club",
      "group finance contract · both asked-together",
    ];
    expect(lines(await api.ok("GET", "/users/pat/handover?to=sam"))).toEqual(expected);
    expect(lines(await api.ok("POST", "/users/pat/handover", { to: "sam" }))).toEqual(expected);
    expect(await holders(await api.start("contract"))).toEqual(["pat", "sam"]);
  });
});
