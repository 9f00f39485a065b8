import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { bpmn, end, flow, start, userTask } from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { admin, codeOf, voting } from "./support.js";

const users = ["ana", "ben", "cy"];
const comment = "A conflict of interest";
const standIn = { id: "cy", standsInFor: ["ana"] };
const alsoAdmin = { ...admin, id: "cy" };
const directory = { managerOf: async () => "cy", membersOf: async () => [] };

onDatabase((database) => {
  const clock = movableClock();
  const office = useOffice(database, { directory, clock });
  async function withoutCy(step = {}) {
    const request = await office.start(voting("all-pass", {}, { actions: { "add-parallel": true }, ...step }), {
      users,
    });
    await request.act(admin, "remove", { of: "cy", comment });
    return request;
  }

  test("someone whom an admin removed does not vote as another member's stand-in", async () => {
    const request = await withoutCy();
    expect(await codeOf(request.approve(standIn, { of: "ana" }))).toBe("removed-from-step");
  });

  test("nobody can give them a part again, and as an admin they have none either", async () => {
    const request = await withoutCy();
    const calls = [
      ...["ana", admin].flatMap((by) => [
        () => request.act(by, "transfer", { of: "ana", to: "cy" }),
        ...["parallel", "before", "after"].map(
          (position) => () => request.act(by, "add-signers", { of: "ana", people: ["cy"], position }),
        ),
      ]),
      () => request.act("ana", "delegate", { to: "cy" }),
      () => request.act("ana", "subtask", { to: "cy", name: "Look" }),
      () => request.approve(alsoAdmin, { of: "ana", comment }),
      () => request.act(alsoAdmin, "return", { of: "ana", to: "requester", comment }),
      () => request.act(alsoAdmin, "transfer", { of: "ana", to: "dee" }),
      () => request.act(alsoAdmin, "remove", { of: "ana", comment }),
    ];
    for (const call of calls) expect(await codeOf(call()), String(call)).toBe("removed-from-step");
    const handing = { requestId: request.id, actor: admin, from: "ana", to: "cy", isPreview: false };
    expect(await office.leavers.handOver(handing)).toMatchObject([{ refused: "removed-from-step" }]);
  });

  test("a deadline does not escalate to them", async () => {
    const request = await withoutCy({ deadline: { due: { hours: 1 }, whenDue: { kind: "escalate" } } });
    clock.move("PT1H");
    await office.engine.runDueJobs();
    expect(await request.events("deadline-passed")).toHaveLength(2);
    expect(await request.open()).toEqual(["vote: ana", "vote: ben"]);
  });

  test("the help that they were asked for ends with their removal", async () => {
    const request = await office.start(voting("all-pass"), { users });
    await request.act("ben", "subtask", { to: "cy", name: "Look" });
    const seat = (await request.read()).tasks[2].id;
    await request.act("ana", "delegate", { to: "cy" });
    await office.engine.actOnTask({ taskId: seat, actor: admin, action: "remove", comment });
    expect(await request.open()).toEqual(["vote: ana", "vote: ben"]);
  });

  test("they stay out when the round starts again, and after a return", async () => {
    const request = await withoutCy({ guards: ["note"] });
    const note = (value) => new Map([["note", { type: "String", value }]]);
    for (const value of ["first", "second"])
      await office.integration.setVariables({ requestId: request.id }, note(value));
    expect(await request.events("round-outdated")).not.toEqual([]);
    expect(await codeOf(request.approve(standIn, { of: "ana" }))).toBe("removed-from-step");

    await request.act("ana", "return", { to: "requester" });
    await request.complete("rita");
    expect(await request.open()).toEqual(["vote: ana", "vote: ben"]);
    expect(await codeOf(request.approve(standIn, { of: "ana" }))).toBe("removed-from-step");
  });

  test("so does an added signer of a step with no policy", async () => {
    const flows = [flow("start", "vote"), flow("vote", "yes", "${approved}"), flow("vote", "no", "${!approved}")];
    const request = await office.start(bpmn("plain", start(), userTask("vote", "ana"), end("yes"), end("no"), flows));
    const adding = () => request.act("ana", "add-signers", { people: ["cy"], position: "parallel" });
    await adding();
    await request.act(admin, "remove", { of: "cy", comment });
    await request.act("ana", "return", { to: "requester" });
    await request.complete("rita");
    expect(await codeOf(adding())).toBe("removed-from-step");
  });

  test("a removal that was made before the upgrade holds after it", async () => {
    const request = await withoutCy();
    await database.sql`update instance set state = state - 'removed'`;
    const folder = readdirSync("prisma/migrations").find((name) => name.endsWith("_removed_people"));
    await database.sql.unsafe(readFileSync(`prisma/migrations/${folder}/migration.sql`, "utf8"));
    expect(await codeOf(request.approve(standIn, { of: "ana" }))).toBe("removed-from-step");
  });
});
