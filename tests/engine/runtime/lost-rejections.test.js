import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  exclusive,
  extensions,
  flow,
  loop,
  parallel,
  policy,
  start,
  step,
  userTask,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";

const payIfApproved = (from) => [
  ...[exclusive("gate", "gate-end"), userTask("pay", "clerk"), end()],
  ...[flow(from, "gate"), flow("gate", "pay", "${approved}"), flow("gate", "end"), flow("pay", "end")],
];

onDatabase((database) => {
  const office = useOffice(database);

  test.each([
    ["plain tasks", (id) => userTask(id, id)],
    ["steps with a policy", (id) => userTask(id, id, {}, extensions(policy("all-pass")))],
  ])("parallel %s that share a variable: a later yes does not overwrite a no", async (_, review) => {
    const model = bpmn(
      "contract",
      ...[start(), parallel("fork"), review("legal"), review("finance"), parallel("join"), payIfApproved("join")],
      ...[chain("start", "fork", "legal", "join"), chain("fork", "finance", "join")],
    );
    for (const [no, yes] of [
      ["legal", "finance"],
      ["finance", "legal"],
    ]) {
      const request = await office.start(model);
      await request.reject(no);
      await request.approve(yes);
      expect(await request.read()).toMatchObject({ status: "rejected", variables: { approved: false } });
      expect(await request.states("pay")).toEqual([]);
    }
  });

  test("a no that is put right on its own path stops counting", async () => {
    const model = bpmn(
      "rework",
      ...[start(), userTask("check", "ana"), exclusive("gate", "gate-amend"), userTask("amend", "rita"), end()],
      ...[chain("start", "check", "gate", "amend", "check"), flow("gate", "end", "${approved}")],
    );
    const request = await office.start(model);
    await request.reject("ana");
    await request.complete("rita");
    await request.approve("ana");
    expect(await request.status()).toBe("approved");
  });

  test("without a policy a no stands too, whoever votes last", async () => {
    const model = bpmn(
      "plain",
      start(),
      userTask("vote", "${user}", {}, loop("users")),
      flow("start", "vote"),
      payIfApproved("vote"),
    );
    expect((await office.deploy(model)).findings).toMatchObject([{ rule: "last-vote-decides", elementId: "vote" }]);
    const request = await office.start(model, { users: ["ana", "ben"] });
    await request.reject("ana");
    await request.approve("ben");
    expect(await request.status()).toBe("rejected");
  });

  test("two rounds of one step that overlap each keep their verdict", async () => {
    const model = bpmn(
      "twice",
      ...[start(), parallel("fork"), userTask("wait", "wes"), step("vote", policy("all-pass")), end()],
      ...[chain("start", "fork", "vote", "end"), chain("fork", "wait", "vote")],
    );
    const request = await office.start(model, { users: ["ana"] });
    await request.complete("wes", { variables: { users: ["ben"] } });
    await request.reject("ana");
    await request.approve("ben");
    expect(await request.verdicts()).toEqual(["rejected", "accepted"]);
    expect(await request.status()).toBe("rejected");
  });
});
