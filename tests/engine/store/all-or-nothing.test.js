import { beforeEach, expect, test } from "vitest";
import { everyRow, onEachDatabase } from "../../support/databases.js";
import { committee, executionListener, extensions, policy, taskListener } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

const variables = { users: ["ana", "ben", "cy"] };
let failsAt;
let committed;
beforeEach(() => {
  failsAt = undefined;
  committed = [];
});

function ledger({ registerListener }) {
  registerListener({
    name: "Ledger",
    async notify({ elementId, event, task, setVariable }) {
      setVariable("touched", event);
      if ([elementId, event, task?.assignee].filter(Boolean).join(" ") === failsAt)
        throw new Error("the ledger is shut");
    },
  });
}

const everywhere = [["start", "end"].map((event) => executionListener(event, "Ledger")), taskListener("all", "Ledger")];
const model = committee("budget", [policy("count", { count: 2 }), everywhere]).replace(
  /(<userTask id="pay"[^>]*)\/>/,
  `$1>${extensions(everywhere)}</userTask>`,
);
const failingStatement = (connection) => [connection.unsafe("select 1 / $1::int", [0])];

onEachDatabase((database) => {
  const office = useOffice(database, { plugins: [ledger], onCommit: (id) => committed.push(id) });

  test.each(["vote start", "vote assignment ana", "vote create cy"])(
    "a start whose listener throws at %s leaves no row in any table",
    async (place) => {
      await office.deploy(model);
      const before = await everyRow(database);
      failsAt = place;
      const refusal = await refusalOf(office.engine.start({ process: "budget", actor: { id: "rita" }, variables }));
      expect(refusal).toMatchObject({ code: "listener-failed", listener: "Ledger", reason: "the ledger is shut" });
      expect(await everyRow(database)).toEqual(before);
      expect(committed).toEqual([]);
    },
  );

  test.each(["vote complete ben", "vote delete cy", "vote end", "pay create clerk"])(
    "a deciding vote whose listener throws at %s changes nothing, and can be cast again",
    async (place) => {
      const request = await office.start(model, variables);
      await request.approve("ana");
      const before = await everyRow(database);
      failsAt = place;
      const vote = () => request.approve("ben", { variables: { note: "fine" } });
      expect(await refusalOf(vote())).toMatchObject({ code: "listener-failed" });
      expect(await everyRow(database)).toEqual(before);

      failsAt = undefined;
      await vote();
      expect(await request.open()).toEqual(["pay: clerk"]);
      expect(committed).toEqual([request.id, request.id, request.id]);
    },
  );

  test("when its last statement fails, a deployment, a start and a vote each write nothing", async () => {
    const request = await office.start(model, variables);
    const before = await everyRow(database);
    const calls = [
      () => office.deploy(model, { alongside: failingStatement }),
      () => office.engine.start({ process: "budget", variables, alongside: failingStatement }),
      () => request.approve("ana", { alongside: failingStatement }),
    ];
    for (const call of calls) await expect(call()).rejects.toThrow(/division by zero/);
    expect(await everyRow(database)).toEqual(before);
    expect(await request.approve("ana")).toMatchObject({ state: "approved" });
  });

  test("a broken listener cannot stop a cancellation, which keeps the votes cast", async () => {
    const request = await office.start(model, variables);
    await request.approve("ana");
    failsAt = "vote delete ben";
    await office.engine.cancel({ requestId: request.id, comment: "Duplicate" });
    expect(await request.states()).toEqual(["ana approved", "ben cancelled", "cy cancelled"]);
    expect(await request.events("request-ended")).toMatchObject([{ status: "cancelled", comment: "Duplicate" }]);
    expect(await refusalOf(office.engine.cancel({ requestId: request.id }))).toMatchObject({ code: "request-ended" });
  });
});
