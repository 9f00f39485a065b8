import { beforeAll, expect, test } from "vitest";
import { everyRow, onDatabase } from "../../support/databases.js";
import {
  start as begin,
  bpmn,
  chain,
  end,
  exclusive,
  extensions,
  field,
  flow,
  userTask,
} from "../../support/models.js";
import { panel, process } from "./models.js";
import { outcomes, useCompany } from "./support.js";

const fields = [
  { name: "items", type: "lines", columns: [{ name: "price", type: "money", currency: "EUR", min: "0" }] },
  { name: "total", type: "total", of: "items", column: "price" },
  { name: "quote", type: "text", required: true, when: { field: "total", atLeast: "5000" } },
  { name: "centre", type: "text", maxLength: 6 },
];

onDatabase((database) => {
  const { api, as, publish, start } = useCompany(database);
  const correct = (request, variables, more) =>
    as.admin.intervene({ action: "correct", ids: [request.id], variables, reason: "Per the invoice", ...more });
  const order = async () => {
    const request = await start("order", { items: [{ price: "0.10" }], centre: "A" });
    await request.vote("di");
    await request.vote("ana");
    return request;
  };
  beforeAll(() =>
    publish(
      process(
        "order",
        fields,
        panel("manager", ["di"], { guards: ["items"] }),
        panel("board", ["ana", "ben"], { guards: ["total"] }),
      ),
    ),
  );

  test("a guarded correction works the total out again, and those who had voted are asked again", async () => {
    const request = await order();
    expect(outcomes(await correct(request, { items: [{ price: "0.10" }, { price: "0.20" }] }))).toEqual(["done"]);
    expect((await api.get("admin", `/requests/${request.id}`)).body).toMatchObject({
      revision: 2,
      variables: { total: "0.3", centre: "A" },
    });
    const { rounds, timeline } = await as.rita.requestDetail(request.id);
    expect(rounds[0]).toMatchObject({ number: 2, tally: { approved: 0, seats: 1 } });
    expect(timeline.slice(-3)).toMatchObject([
      { actor: { id: "admin" }, comment: "Per the invoice", action: { kind: "edited", fields: ["items", "total"] } },
      { action: { kind: "changed-after-approval" }, step: "The manager" },
      { action: { kind: "rerouted", fields: ["items"], target: "The manager" } },
    ]);
    await request.vote("di");
    await request.vote("ben");
    expect((await request.read()).status).toBe("running");
    await request.vote("ana");
    expect((await request.read()).status).toBe("approved");
    expect(outcomes(await correct(request, { centre: "B" }))).toEqual(["request-ended"]);
  });

  test("a preview says what each kind of correction would do, and changes nothing", async () => {
    const [decided, fresh] = [await order(), await start("order", { items: [{ price: "1" }] })];
    const before = await everyRow(database);
    const preview = (variables) => as.admin.previewCorrection({ ids: [decided.id, fresh.id], variables });
    expect(await preview({ centre: "B" })).toEqual([{ restarts: [] }, { restarts: [] }]);
    expect(await preview({ items: [{ price: "2" }] })).toEqual([
      { reroute: { ahead: ["The manager", "The board"], isLater: false }, restarts: [] },
      { restarts: ["The manager"] },
    ]);
    expect(await everyRow(database)).toEqual(before);
  });

  test("one that the open step does not guard keeps its votes, also while suspended", async () => {
    const request = await order();
    await as.admin.intervene({ action: "suspend", ids: [request.id], reason: "Checking" });
    expect(outcomes(await correct(request, { centre: "B" }))).toEqual(["done"]);
    await as.admin.intervene({ action: "resume", ids: [request.id], reason: "Checked" });
    await request.vote("ben");
    expect(await request.read()).toMatchObject({ status: "approved", variables: { centre: "B" } });
  });

  test("whatever the form would refuse, or that is not the form's, changes nothing", async () => {
    const request = await order();
    const before = await everyRow(database);
    for (const [variables, field, problem] of [
      [{ centre: "far too long" }, "centre", "too-long"],
      [{ items: [{ price: "0.001" }] }, "items.0.price", "too-precise"],
      [{ items: [{ price: "5000" }] }, "quote", "required"],
      ...["total", "nextSeqId", "approved", "initiator", "nrOfCompletedInstances", "other"].map((name) => [
        { centre: "B", [name]: "1" },
        name,
        "unknown",
      ]),
    ]) {
      const [{ skipped }] = await correct(request, variables);
      expect(skipped.details.problems).toMatchObject([{ field, problem }]);
    }
    expect(outcomes(await correct(request, { centre: "A" }))).toEqual(["unchanged"]);
    await expect(correct(request, { centre: "B" }, { reason: " " })).rejects.toThrow("reason");
    expect(await everyRow(database)).toEqual(before);
  });

  test("a correction does not overwrite what changed after its form was opened", async () => {
    const request = await order();
    const { revision } = await as.admin.correctionForm(request.id);
    await correct(request, { centre: "B" });
    expect(outcomes(await correct(request, { centre: "C" }, { revision }))).toEqual(["stale-revision"]);
    expect(outcomes(await correct(request, { items: [{ price: "1" }] }, { revision }))).toEqual(["done"]);
  });

  test("an imported model's own verdict is no field to correct, even if its start form declares it", async () => {
    const answer = field("granted", "boolean");
    await publish(
      bpmn(
        "imported",
        ...[
          begin(field("days", "long"), answer),
          userTask("review", "ana", {}, extensions(answer)),
          exclusive("choice"),
        ],
        ...[userTask("enter", "ben"), userTask("explain", "ben"), end(), chain("start", "review", "choice")],
        ...[flow("choice", "enter", "${granted}"), flow("choice", "explain", "${!granted}")],
        ...[chain("enter", "end"), chain("explain", "end")],
      ),
    );
    const request = await start("imported", { days: 3, granted: false });
    await request.vote("ana", "complete", { variables: { granted: false } });
    expect((await as.admin.correctionForm(request.id)).fields.map(({ name }) => name)).toEqual(["days"]);
    expect(outcomes(await correct(request, { granted: true }))).toEqual(["invalid-form"]);
  });
});
