import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  approvers,
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  externalTask,
  flow,
  form,
  parallel,
  policy,
  start,
  straight,
  userTask,
} from "../../support/models.js";

const amount = form({ name: "amount", type: "money", currency: "EUR", required: true });
const task = (id) => userTask(id, "ana");
const asking = (id, ...sources) => userTask(id, undefined, {}, extensions(policy("all-pass"), approvers(...sources)));

onDatabase((database) => {
  const people = { chief: {}, boss: { managerId: "chief" }, rita: { managerId: "boss" }, ana: {}, ben: {}, cy: {} };
  const api = useApi(database, people, { now: () => new Date("2031-03-02T12:00Z") });

  /** In order, with `?` after a step that may be needed. */
  async function routeOf(key, variables) {
    const { id: processId } = await api.context.prisma.process.findFirstOrThrow({ where: { key } });
    const asked = { processId, variables, isUnfinished: true };
    const steps = await servicesOver(api.context).routeAhead(await api.viewer("rita"), asked);
    return steps.map(({ id, isCertain }) => (isCertain ? id : `${id}?`)).join(" ");
  }
  const publish = (key, ...parts) =>
    api.publish(bpmn(key, start(amount), externalTask("look", "budget"), end(), chain("start", "look"), parts), {
      everyoneMayStart: true,
    });

  test("the route goes on after a branch that a later value or an empty field decides", async () => {
    await publish(
      "purchase",
      [exclusive("size", "size-join"), exclusive("join"), ...["committee", "board", "order"].map(task)],
      [chain("look", "size", "join", "order", "end"), chain("committee", "board", "join")],
      flow("size", "committee", "${amount >= 1000 || left < 0}"),
    );
    expect(await routeOf("purchase", { amount: "5" })).toBe("committee? board? order");
    expect(await routeOf("purchase", { amount: "1,0?" })).toBe("committee? board? order");
    expect(await routeOf("purchase", { amount: "1000" })).toBe("committee board order");
    const { body } = await api.post("rita", "/processes/purchase/route-preview", { variables: { amount: 5 } });
    expect(body).toMatchObject({
      steps: [{ step: "order" }],
      possibleSteps: [{ step: "committee" }, { step: "board" }],
    });
  });

  test("a loop, an early end, an inclusive branch and a called process each say truly what will run", async () => {
    await publish(
      "loop",
      [exclusive("fits", "fits-pay"), task("mend"), task("pay"), chain("look", "fits", "pay", "end")],
      [flow("fits", "mend", "${left < 0}"), chain("mend", "look")],
    );
    expect((await routeOf("loop", { amount: "5" })).split(" ").sort()).toEqual(["mend?", "pay"]);
    await publish("early", exclusive("fits", "fits-pay"), task("pay"), chain("look", "fits", "pay", "end"), [
      flow("fits", "end", "${left < 0}"),
    ]);
    expect(await routeOf("early", { amount: "5" })).toBe("pay?");

    await api.publish(straight("shared", task("inner")));
    await publish(
      "several",
      ["fork", "join"].map((id) => element("inclusiveGateway", { id })),
      [...["large", "small", "risky"].map(task), element("callActivity", { id: "call", calledElement: "shared" })],
      [flow("fork", "large", "${amount > 1}"), flow("fork", "small", "${amount < 1}")],
      [flow("fork", "risky", "${left < 0}"), chain("look", "fork"), chain("join", "call", "end")],
      ["large", "small", "risky"].map((id) => flow(id, "join")),
    );
    expect(await routeOf("several", { amount: "5" })).toBe("large risky? call");
  });

  /** The same for a request on its way, as its page lists it. */
  async function toComeIn(key) {
    const { body } = await api.post("rita", "/requests", { process: key, variables: { amount: 5 } });
    const { ahead } = await servicesOver(api.context).requestDetail(await api.viewer("rita"), body.id);
    return ahead.map(({ step, isCertain }) => (isCertain ? step : `${step}?`)).join(" ");
  }
  const doubtful = (after, id, next) => [
    [exclusive(`${id}If`, `${id}If-${next}`), task(id), chain(after, `${id}If`, next)],
    [flow(`${id}If`, id, "${left < 0}"), chain(id, next)],
  ];

  test("a request's own list goes on after such a branch, from each of its tokens", async () => {
    const model = bpmn(
      "twoSides",
      [start(amount), end(), parallel("fork"), parallel("join"), ["a", "b", "sign", "file", "pay"].map(task)],
      [chain("start", "fork", "a"), chain("fork", "b"), chain("sign", "join", "pay", "end"), chain("file", "join")],
      [doubtful("a", "board", "sign"), doubtful("b", "audit", "file")],
    );
    await api.publish(model, { everyoneMayStart: true });
    expect(await toComeIn("twoSides")).toBe("board? sign audit? file pay");
  });

  test("a very long route promises nothing past its first choice", async () => {
    const gates = Array.from({ length: 3000 }, (_, index) => `g${index}`);
    await publish(
      "long",
      task("first"),
      task("pay"),
      gates.map((id) => exclusive(id)),
      [[chain("look", "first"), doubtful("first", "board", "g0"), chain(...gates, "pay", "end")]],
    );
    expect((await toComeIn("long")).split(" ")).toEqual(["first", "board?", "pay?"]);
  });

  test("it says who is away, and names a stand-in only if they could act", async () => {
    const model = straight("away", asking("one", "ana"), asking("both", "ana", "ben"), asking("up", "manager"));
    await api.publish(model, { everyoneMayStart: true });
    const days = { from: "2031-03-01", until: "2031-03-05" };
    await api.post("ana", "/stand-ins", { standIn: "ben", ...days });
    await api.post("boss", "/stand-ins", { standIn: "rita", ...days });
    await api.post("ben", "/stand-ins", { standIn: "cy", from: "2031-04-01", until: "2031-04-02" });
    const { steps } = (await api.post("rita", "/processes/away/route-preview")).body;
    expect(steps.map(({ away }) => away.map((each) => [each.person.id, each.until, each.standIn?.id]))).toEqual([
      [["ana", "2031-03-05", "ben"]],
      [["ana", "2031-03-05", undefined]],
      [["boss", "2031-03-05", "chief"]],
    ]);
  });
});
