import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, element, end, exclusive, flow, loop, start, straight, userTask } from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { admin, codeOf, review, voting } from "./support.js";

const five = { users: ["ana", "ben", "cy", "dee", "cfo"] };
const three = { users: ["ana", "ben", "cy"] };

onDatabase((database) => {
  const office = useOffice(database);
  const progressOf = async ({ id }) => {
    const { tally, standing } = (await office.reader.whole(id)).rounds.at(-1);
    return `${tally.approved} of ${tally.seats}, ${standing.progress.needed} needed`;
  };
  const add = (request, person, position, ...people) => request.act(person, "add-signers", { position, people });

  test("the committee changes: a seat is added, moved to a deputy and removed", async () => {
    const step = { actions: { "add-parallel": true }, deputies: [{ person: "cfo", deputy: "deputy" }] };
    const request = await office.start(
      voting("percentage-and-designated", { share: "60%", people: ["cfo"] }, step),
      five,
    );
    await request.approve("ana");
    await request.approve("ben");
    await request.reject("cy");
    await add(request, "dee", "parallel", "legal");
    expect(await progressOf(request)).toBe("2 of 6, 4 needed");
    expect(await codeOf(request.act("dee", "transfer", { to: "ana" }))).toBe("already-seated");
    expect(await codeOf(request.act("dee", "transfer", { to: "rita" }))).toBe("transfer-to-requester");
    expect(await codeOf(request.act("cfo", "transfer", { to: "friend" }))).toBe("not-a-deputy");
    await request.act("cfo", "transfer", { to: "deputy" });
    expect(await codeOf(request.act("ana", "remove", { of: "legal", comment: "no" }))).toBe("forbidden");
    expect(await codeOf(request.act(admin, "remove", { of: "deputy", comment: "no" }))).toBe("cannot-remove");
    await request.act(admin, "remove", { of: "legal", comment: "not a legal matter" });
    expect(await progressOf(request)).toBe("2 of 5, 3 needed");
    await request.approve("deputy");
    expect(await request.verdicts()).toEqual(["accepted"]);
    expect((await request.events("task-decided")).at(-1)).toMatchObject({ actor: "deputy", for: "cfo" });
    expect((await request.states()).slice(3)).toEqual(["dee not-needed", "deputy approved", "legal removed"]);
  });

  test("only under all pass may a holder add a seat, and never for the requester or a voter", async () => {
    const share = await office.start(voting("percentage", { share: "1/2" }), three);
    expect(await codeOf(add(share, "ana", "parallel", "friend"))).toBe("not-offered");
    await share.act(admin, "add-signers", { of: "ana", position: "parallel", people: ["dee"] });
    const all = await office.start(voting("all-pass"), three);
    await all.approve("ben");
    expect(await codeOf(add(all, "ana", "parallel", "rita"))).toBe("transfer-to-requester");
    for (const person of ["ana", "ben"])
      expect(await codeOf(add(all, "ana", "before", "dee", person))).toBe("already-seated");
    await add(all, "ana", "parallel", "dee", "dee");
    expect(await all.open()).toEqual(["vote: ana", "vote: cy", "vote: dee"]);
  });

  test("an admin neither removes nor adds a seat on their own request, when they are recused", async () => {
    const request = await office.start(voting("count", { count: 1 }), three, { by: "admin", recuse: true });
    expect(await codeOf(request.act(admin, "remove", { of: "ana", comment: "against it" }))).toBe("recused");
    expect(
      await codeOf(request.act(admin, "add-signers", { of: "ana", position: "parallel", people: ["friend"] })),
    ).toBe("recused");
  });

  test("a request can be withdrawn while a process is yet to be called", async () => {
    const call = element("callActivity", { id: "board", calledElement: "board" });
    const request = await office.start(straight("staged", review("boss"), userTask("prepare", "clerk"), call));
    await request.approve("boss");
    await request.actOnRequest("rita", "withdraw");
    expect(await request.status()).toBe("withdrawn");
  });

  test("a removal can decide the step, but never leaves too few seats", async () => {
    const all = await office.start(voting("all-pass"), { users: ["ana", "ben"] });
    await all.approve("ana");
    await all.act(admin, "remove", { of: "ben", comment: "left" });
    expect(await all.open()).toEqual(["pay: clerk"]);
    const two = await office.start(voting("count", { count: 2 }), { users: ["ana", "ben"] });
    expect(await codeOf(two.act(admin, "remove", { of: "ben", comment: "left" }))).toBe("cannot-remove");
  });

  test("a signer before holds the seat's own vote back, and one after holds its count back", async () => {
    const request = await office.start(voting("count", { count: 1 }), { users: ["ana", "ben"] });
    await add(request, "ana", "after", "last");
    await add(request, "ana", "before", "first");
    expect(await request.open()).toEqual(["vote: ben", "vote: first"]);
    expect(await codeOf(request.approve("ana"))).toBe("task-waiting");
    expect(await codeOf(request.act("ben", "transfer", { to: "last" }))).toBe("already-seated");
    await request.approve("first");
    await request.approve("ana");
    expect(await progressOf(request)).toBe("0 of 2, 1 needed");
    await request.approve("last");
    expect(await request.open()).toEqual(["pay: clerk"]);
  });

  test.each(["before", "after"])("the no of a signer %s is that seat's no, and not the step's", async (position) => {
    const request = await office.start(voting("count", { count: 1 }), { users: ["ana", "ben"] });
    await add(request, "ana", position, "legal", "tax");
    if (position === "after") await request.approve("ana");
    await request.reject("legal");
    expect(await request.open()).toEqual(["vote: ben"]);
    await request.reject("ben");
    expect(await request.events("round-decided")).toMatchObject([{ tally: { seats: 2, approved: 0, rejected: 2 } }]);
  });

  test("removing the last signer before gives the task back", async () => {
    const request = await office.start(voting("all-pass"), { users: ["ana"] });
    await add(request, "ana", "before", "legal");
    await request.act("ana", "remove", { of: "legal", comment: "wrong person" });
    expect(await request.open()).toEqual(["vote: ana"]);
  });

  test.each(["parallel", "before", "after"])(
    "a plain task of an imported model takes a signer %s",
    async (position) => {
      const model = bpmn(
        "plain",
        ...[start(), userTask("check", "ana"), exclusive("gate", "gate-end"), userTask("pay", "clerk"), end()],
        ...[chain("start", "check", "gate", "end"), flow("gate", "pay", "${pass == true}")],
      );
      for (const [vote, after] of [
        ["approve", ["pay: clerk"]],
        ["reject", []],
      ]) {
        const request = await office.start(model);
        await add(request, "ana", position, "legal");
        if (position !== "before") await request.approve("ana");
        expect(await request.open()).toEqual(["check: legal"]);
        await request[vote]("legal");
        if (position === "before" && vote === "approve") await request.approve("ana");
        expect(await request.open()).toEqual(after);
      }
    },
  );

  test("a vote can be taken back while its step is open", async () => {
    const request = await office.start(voting("all-pass"), { users: ["ana", "ben"] });
    await request.approve("ana");
    expect(await codeOf(request.act("ben", "take-back", { of: "ana" }))).toBe("not-your-task");
    await request.act("ana", "take-back");
    await request.approve("ben");
    expect(await request.states()).toEqual(["ana taken-back", "ben approved", "ana open"]);
    await request.approve("ana");
    expect(await codeOf(request.act("ana", "take-back"))).toBe("cannot-take-back");
  });

  test("in order, a vote that is taken back makes the next seat wait again", async () => {
    const request = await office.start(voting("all-pass", {}, {}, { sequential: true }), three);
    await request.approve("ana");
    await request.approve("ben");
    await request.act("ana", "take-back");
    expect(await request.open()).toEqual(["vote: ana"]);
    await request.approve("ana");
    expect(await request.open()).toEqual(["vote: cy"]);
  });

  test("a delegate looks and resolves, but cannot vote, and nor can the holder meanwhile", async () => {
    const request = await office.start(voting("all-pass"), { users: ["ana", "ben"] });
    await request.act("ana", "delegate", { to: "eve" });
    expect(await codeOf(request.approve("eve"))).toBe("task-delegated");
    expect(await codeOf(request.approve("ana", { of: "eve" }))).toBe("task-delegated");
    expect(await codeOf(request.act("eve", "transfer", { to: "fay" }))).toBe("task-delegated");
    expect(await codeOf(request.act("ben", "transfer", { to: "ana" }))).toBe("already-seated");
    await request.act("eve", "resolve", { comment: "looks right" });
    await request.approve("ana");
    expect(await request.events("task-decided")).toMatchObject([{ actor: "ana", for: null }]);
  });

  test("a stand-in uses the seat once, within the limits of a transfer", async () => {
    const request = await office.start(voting("percentage-and-designated", { share: "1", people: ["cy"] }), three);
    const standingIn = (id) => ({ id, standsInFor: three.users });
    expect(await codeOf(request.approve(standingIn("rita"), { of: "ana" }))).toBe("transfer-to-requester");
    expect(await codeOf(request.approve(standingIn("sam"), { of: "cy" }))).toBe("not-a-deputy");
    await request.approve(standingIn("sam"), { of: "ana" });
    expect(await codeOf(request.approve(standingIn("sam"), { of: "ben" }))).toBe("already-seated");
    expect(await request.events("task-decided")).toMatchObject([{ actor: "sam", for: "ana", override: false }]);
  });

  test("a subtask never holds its parent up, and closes with it", async () => {
    const request = await office.start(straight("errand", userTask("buy", "ana")));
    for (const to of ["ben", "cy"]) await request.act("ana", "subtask", { to, name: "Get a quote" });
    await request.complete("ben");
    await request.complete("ana");
    expect(await request.states("buy")).toEqual(["ana completed", "ben completed", "cy not-needed"]);
    expect(await request.status()).toBe("completed");
  });

  test.each([
    ["transfer", { to: "eve" }],
    ["delegate", { to: "eve" }],
    ["subtask", { to: "eve", name: "Look" }],
    ["return", { to: "requester" }],
  ])("a step can switch %s off", async (action, call) => {
    const request = await office.start(voting("all-pass", {}, { actions: { [action]: false } }), three);
    expect(await codeOf(request.act("ana", action, call))).toBe("not-offered");
  });

  test("only the requester withdraws, and only until it is decided", async () => {
    const [open, decided] = [
      await office.start(voting("all-pass"), three),
      await office.start(voting("count", { count: 1 }), three),
    ];
    expect(await codeOf(open.actOnRequest("ana", "withdraw"))).toBe("forbidden");
    await open.actOnRequest("rita", "withdraw");
    expect(await open.read()).toMatchObject({
      status: "withdrawn",
      tasks: three.users.map(() => ({ state: "cancelled" })),
    });
    await decided.approve("ana");
    expect(await codeOf(decided.actOnRequest("rita", "withdraw"))).toBe("already-decided");
  });

  test("in order, nobody takes a vote back past signers who are being asked, and a paused seat stays paused", async () => {
    const request = await office.start(voting("all-pass", {}, {}, { sequential: true }), three);
    await request.approve("ana");
    await add(request, "ben", "before", "legal");
    expect(await codeOf(request.act("ana", "take-back"))).toBe("cannot-take-back");
    await request.approve("legal");
    await add(request, "ben", "after", "tax");
    await request.act("ana", "take-back");
    await request.act("ben", "remove", { of: "tax", comment: "Not needed" });
    expect(await request.open()).toEqual(["vote: ana"]);
  });

  test("a seat stays its holder's when a stand-in adds a signer or a subtask, or takes their vote back", async () => {
    const request = await office.start(voting("all-pass"), three);
    const sam = { id: "sam", standsInFor: ["ana", "ben"] };
    const adding = (person) => request.act(sam, "add-signers", { of: "ana", position: "after", people: [person] });
    expect(await codeOf(adding("sam"))).toBe("already-seated");
    await adding("tax");
    await request.act(sam, "subtask", { of: "ana", to: "eve", name: "Look" });
    expect(await request.events("signers-added")).toMatchObject([{ actor: "sam", for: "ana" }]);
    await request.approve(sam, { of: "ben" });
    await request.act("sam", "take-back");
    expect((await request.open()).sort()).toEqual(["vote: ana", "vote: ben", "vote: cy", "vote: eve"]);
  });

  test.each([false, true])("a plain loop over people gives nobody a second say (in order: %s)", async (sequential) => {
    const vote = userTask("vote", "${user}", {}, loop("users", { sequential }));
    const request = await office.start(straight("plain-loop", vote), three);
    await request.approve("ana");
    for (const person of ["ana", "cy"]) {
      expect(await codeOf(request.act("ben", "transfer", { to: person }))).toBe("already-seated");
      expect(await codeOf(add(request, "ben", "before", person))).toBe("already-seated");
      expect(await codeOf(request.approve({ id: person, standsInFor: ["ben"] }, { of: "ben" }))).toBe("already-seated");
    }
    expect(await codeOf(request.act("ben", "transfer", { to: "rita" }))).toBe("transfer-to-requester");
    await request.act("ben", "transfer", { to: "dee" });
    expect(await request.open()).toContain("vote: dee");
  });
});
