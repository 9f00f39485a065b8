import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  flow,
  parallel,
  policy,
  start,
  step,
  straight,
  userTask,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";

/** A step for one person, who has its name. */
const review = (id, attributes) => userTask(id, id, {}, extensions(policy("all-pass", {}, attributes)));

/** From `from`, to the task `<id>Yes` or `<id>No`. */
const choice = (id, from, condition = "${nextSeqId == 'accept'}") => [
  exclusive(id, `${id}-${id}No`),
  flow(from, id),
  ...["Yes", "No"].map((answer) => userTask(id + answer, "clerk")),
  flow(id, `${id}Yes`, condition),
  flow(id, `${id}No`),
];

const bothReviews = (condition) => [
  ...[parallel("fork"), review("legal"), review("finance"), parallel("join")],
  ...[chain("fork", "legal", "join"), chain("fork", "finance", "join"), choice("pay", "join", condition)],
];

onDatabase((database) => {
  const office = useOffice(database);

  test("coming back to a step starts a new round from zero", async () => {
    const model = bpmn(
      "rework",
      ...[start(), step("vote", policy("count", { count: 2 })), userTask("amend", "rita"), end()],
      chain("start", "vote"),
      flow("vote", "end", "${nextSeqId == 'accept'}"),
      flow("vote", "amend", "${nextSeqId == 'reject'}"),
      chain("amend", "vote"),
    );
    const request = await office.start(model, { users: ["ana", "ben"] });
    await request.approve("ana");
    await request.reject("ben");
    await request.complete("rita", { variables: { users: ["ana", "cy"] } });
    await request.approve("cy");
    expect(await request.open()).toEqual(["vote: ana"]);
    await request.approve("ana");

    expect(await request.events("round-decided")).toMatchObject([
      { round: 1, verdict: "rejected" },
      { round: 2, verdict: "accepted", tally: { approved: 2, rejected: 0 } },
    ]);
    expect(await request.status()).toBe("approved");
  });

  test("a gateway sees its own branch's verdict, though a parallel step decided later", async () => {
    const model = bpmn(
      "contract",
      ...[start(), parallel("fork"), review("legal"), review("finance"), userTask("file", "fay")],
      ...[chain("start", "fork", "legal", "file"), chain("fork", "finance"), choice("sign", "file")],
    );
    const request = await office.start(model);
    await request.reject("legal");
    await request.approve("finance");
    await request.complete("fay");
    expect(await request.open()).toEqual(["signNo: clerk"]);
  });

  test.each([
    ["approve legal", "approve finance", "payYes"],
    ["reject legal", "approve finance", "payNo"],
    ["approve legal", "reject finance", "payNo"],
    ["reject finance", "approve legal", "payNo"],
    ["approve finance", "reject legal", "payNo"],
  ])("after a join, %s and %s lead to %s", async (first, second, next) => {
    const named = "${countersign:verdict('legal') == 'accepted' && countersign:verdict('finance') == 'accepted'}";
    for (const condition of [undefined, named]) {
      const request = await office.start(bpmn("contract", start(), chain("start", "fork"), bothReviews(condition)));
      for (const [action, person] of [first.split(" "), second.split(" ")]) await request[action](person);
      expect(await request.open()).toEqual([`${next}: clerk`]);
    }
  });

  test.each([
    ["approve", "reject", "payNo"],
    ["reject", "approve", "payYes"],
  ])("a verdict from before the fork (%s) gives way to one inside it (%s)", async (before, inside, next) => {
    const model = bpmn(
      "contract",
      ...[start(), review("boss"), parallel("fork"), review("legal"), parallel("join"), choice("pay", "join")],
      ...[chain("start", "boss", "fork", "legal", "join"), chain("fork", "join")],
    );
    const request = await office.start(model);
    await request[before]("boss");
    await request[inside]("legal");
    expect(await request.open()).toEqual([`${next}: clerk`]);
  });

  test.each(["end", "join"])("a rejection survives a second fork whose other branch goes to the %s", async (target) => {
    const model = bpmn(
      "contract",
      ...[start(), parallel("fork"), review("legal"), review("finance"), parallel("again"), parallel("join")],
      ...[element("task", { id: "notify" }), end(), choice("pay", "join")],
      ...[chain("start", "fork", "legal", "again", "join"), chain("again", "notify", target)],
      chain("fork", "finance", "join"),
    );
    const request = await office.start(model);
    await request.reject("legal");
    await request.approve("finance");
    expect(await request.open()).toEqual(["payNo: clerk"]);
  });

  test("an earlier round's rejection does not reach the join of a later one", async () => {
    const model = bpmn(
      "contract",
      ...[start(), exclusive("merge"), chain("start", "merge", "fork"), bothReviews(), chain("payNo", "merge")],
    );
    const request = await office.start(model);
    await request.reject("legal");
    await request.approve("finance");
    await request.complete("clerk");
    await request.approve("legal");
    await request.approve("finance");
    expect(await request.open()).toEqual(["payYes: clerk"]);
  });

  test("a step's verdict is unset while it is open again", async () => {
    const model = bpmn(
      "contract",
      ...[start(), parallel("fork"), review("legal"), userTask("file", "fay"), chain("start", "fork", "legal")],
      ...[
        flow("legal", "legal"),
        chain("fork", "file"),
        choice("sign", "file", "${empty countersign:verdict('legal')}"),
      ],
    );
    const request = await office.start(model);
    await request.approve("legal");
    await request.complete("fay");
    expect(await request.open()).toEqual(["legal: legal", "signYes: clerk"]);
  });

  test("a rejection that ends the request closes the other branches too", async () => {
    const model = bpmn(
      "contract",
      ...[start(), parallel("fork"), review("legal", { rejectionEndsRequest: true }), step("vote", policy("all-pass"))],
      ...[userTask("file", "fay"), userTask("pay", "clerk"), chain("start", "fork", "legal", "pay")],
      ...[chain("fork", "vote"), chain("fork", "file")],
    );
    const request = await office.start(model, { users: ["ana", "ben"] });
    await request.approve("ana");
    await request.reject("legal");
    expect(await request.status()).toBe("rejected");
    expect(await request.states()).toEqual(["ana approved", "ben not-needed"]);
    expect(await request.states("file")).toEqual(["fay not-needed"]);
    expect(await request.states("pay")).toEqual([]);
  });

  test.each([
    ["approve", "approve", "approved"],
    ["reject", "approve", "rejected"],
    ["approve", "reject", "rejected"],
  ])("two steps that %s and %s make a request %s", async (first, second, status) => {
    const request = await office.start(
      straight("contract", review("legal", { rejectionEndsRequest: false }), review("finance")),
    );
    await request[first]("legal");
    await request[second]("finance");
    expect(await request.status()).toBe(status);
  });

  test("a request that entered no approval step is completed, not approved", async () => {
    const request = await office.start(straight("errand", userTask("post", "ana")));
    await request.approve("ana");
    expect(await request.status()).toBe("completed");
  });

  test.each([
    ["approve", "rejected"],
    ["reject", "completed"],
    ["approve", "completed"],
  ])("after %s, an end event that declares %s has the last word", async (action, outcome) => {
    const model = bpmn(
      "contract",
      start(),
      review("legal", { rejectionEndsRequest: false }),
      end("end", outcome),
      chain("start", "legal", "end"),
    );
    const request = await office.start(model);
    await request[action]("legal");
    expect(await request.status()).toBe(outcome);
  });
});
