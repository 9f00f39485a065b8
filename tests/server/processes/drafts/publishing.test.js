import { expect, test } from "vitest";
import { blankApproval, blankCard, blankHandling } from "../../../../authoring/cards/blanks.ts";
import { reconciled, withFieldRenamed } from "../../../../authoring/cards/field-changes.ts";
import { writeDesign } from "../../../../authoring/cards/write/write.ts";
import { checkProcessDraft } from "../../../../server/processes/drafts/check.ts";
import { approval, designOf, onlyIf, person, text } from "../../../authoring/cards/support.js";
import { problemOf, useApi } from "../../../support/api.js";
import { onDatabase } from "../../../support/databases.js";
import { countedByHand } from "../../../support/host-code-models.js";
import { bpmn, chain, element, end, form, serviceTask, start, straight } from "../../../support/models.js";

const amount = text("amount", { label: "Amount", type: "number", required: true });
const work = (id, settings) => ({ kind: "component", id, name: id, settings });
const script = (source) => work("Book", { type: "script", source, outputs: [{ name: "booked", value: "${result}" }] });
const booking = (key, ...cards) =>
  designOf(key, { fields: [amount, text("note")], cards: [approval("vote", "ana"), ...cards] });
const withoutAmount = (design) => reconciled(design, { ...design, fields: design.fields.slice(1) });

onDatabase((database) => {
  const api = useApi(database, { ana: {}, ben: {} });
  const begin = async (body) => (await api.post("admin", "/process-drafts", body)).body.id;
  const publish = (id, revision = 1) => api.post("admin", `/process-drafts/${id}/publish`, { revision });
  const findings = async (id) =>
    (await api.get("admin", `/process-drafts/${id}/findings`)).body.findings.map(
      ({ severity, rule, elementId }) => `${severity} ${rule} ${elementId}`,
    );
  /** A draft that began as the first design, and was saved as each of the others. */
  async function edited(first, ...later) {
    const id = await begin({ xml: writeDesign(first) });
    for (const [index, design] of later.entries())
      await api.call("admin", "PATCH", `/process-drafts/${id}`, { revision: index + 1, xml: writeDesign(design) });
    return id;
  }

  test("a field that a script reads is renamed, and a request runs to its end", async () => {
    const design = booking("renamed", script("amount * 2"));
    const id = await edited(design, withFieldRenamed(design, ["amount"], "net"));
    expect(await findings(id)).toEqual([]);
    await publish(id, 2);
    const { id: request, tasks } = await api.start("renamed", { net: 21 });
    await api.post("ana", `/tasks/${tasks[0].id}/approve`, {});
    const { jobs } = api.context.engine;
    for (const job of await jobs.claim(5, 10_000, { requestId: request })) await jobs.attempt(job);
    expect((await api.get("admin", `/requests/${request}`)).body).toMatchObject({
      status: "approved",
      variables: { booked: 42 },
    });
  });

  test.for([
    ["script", script("amount * 2")],
    ["look-up", script("execution.getVariable('amount')")],
    ["own-write", script("execution.setVariable('amount', amount * 2)")],
    ["mail", work("Book", { type: "mail", to: "ana@example.com", text: "${amount}" })],
  ])("a deleted field that a %s reads stops the draft, until it is back", async ([key, card]) => {
    const design = booking(key, card);
    const id = await edited(design, withoutAmount(design));
    const errors = async () => (await findings(id)).filter((each) => !each.includes("not-configured"));
    expect(await errors()).toEqual(["error lost-field Book"]);
    expect((await publish(id, 2)).body.detail).toContain('"Amount (amount)"');
    await api.call("admin", "PATCH", `/process-drafts/${id}`, { revision: 2, xml: writeDesign(design) });
    expect(await errors()).toEqual([]);
  });

  test("so does one of the published version, one that went with its card, and a rename that a script cannot follow", async () => {
    const design = booking("published", script("amount * 2"));
    await api.publish(writeDesign(design));
    const asking = { ...blankHandling("Quote"), holders: [person("ben")], fields: [text("quote")] };
    const withCard = booking("card", asking, script("quote"));
    const computed = booking("computed", script("['amount'].map((name) => execution.getVariable(name))"));
    for (const id of [
      await begin({ process: "published", xml: writeDesign(withoutAmount(design)) }),
      await edited(withCard, booking("card", script("quote"))),
      await edited(computed, withFieldRenamed(computed, ["amount"], "net")),
    ])
      expect(await findings(id)).toEqual(["error lost-field Book"]);
  });

  test("a variable that an earlier card sets can take a field's place, and a script's slip of the pen is pointed out", async () => {
    const set = work("Set", { type: "assign", outputs: [{ name: "amount", value: "${5}" }] });
    const after = (...cards) => edited(booking("set"), withoutAmount(booking("set", ...cards)));
    expect(await findings(await after(set, script("amount * 2")))).toEqual([]);
    expect(await findings(await after(script("amount * 2"), set))).toContain("error lost-field Book");
    expect(await findings(await edited(booking("slip", script("Math.abs(amuont)"))))).toEqual([
      "warning unset-variable Book",
    ]);
  });

  test("a field that another process or a schedule fills in keeps its variable name", async () => {
    const design = booking("called", script("amount * 2"));
    await api.publish(writeDesign(design));
    const renamed = async (name) =>
      findings(await begin({ process: "called", xml: writeDesign(withFieldRenamed(design, [name], "fresh")) }));
    const call = { ...blankCard("call", "Book"), process: "called", inputs: [{ target: "amount", source: "amount" }] };
    expect(await renamed("amount")).toEqual([]);
    await api.publish(writeDesign(booking("caller", call)));
    await api.post("admin", "/schedules", { process: "called", when: "R/P1D", variables: { note: "Daily" } });
    expect(await renamed("amount")).toEqual(["error renamed-for-caller start"]);
    expect(await renamed("note")).toEqual(["error renamed-for-trigger start"]);
  });

  test("a binding that reads a deleted field stops the draft too", async () => {
    const file = (...fields) =>
      bpmn("scripted", start(form(...fields)), serviceTask("pay", "acme.Pay"), end(), chain("start", "pay", "end"));
    await api.upload(file(amount, text("note")));
    const bindings = { "acme.Pay": { kind: "script", source: "amount * 2" } };
    await api.call("admin", "PATCH", "/processes/scripted/bindings", { bindings });
    expect(await findings(await begin({ process: "scripted", xml: file(text("note")) }))).toEqual([
      "error lost-field-bound pay",
    ]);
  });

  test.for([
    ["no name", { ...booking("gap"), name: " " }, "gap"],
    ["the name that it began with", { ...booking("gap"), name: "Untitled process" }, "gap"],
    ["no cards", designOf("gap"), "gap"],
    [
      "only an empty condition",
      designOf("gap", { fields: [amount], cards: [onlyIf("if", ["amount", "above", "1"])] }),
      "gap",
    ],
    ["an approval by nobody", booking("gap", { ...blankApproval("Vote"), id: "it" }), "it"],
    ["a handling by nobody", booking("gap", { ...blankHandling("Pay"), id: "it" }), "it"],
    ["a copy to nobody", booking("gap", { ...blankCard("copy", "Tell"), id: "it" }), "it"],
  ])("a draft with %s cannot be published", async ([, design, at]) => {
    const id = await edited(design);
    expect(await findings(id)).toEqual([`error unfinished-card ${at}`]);
    expect(await problemOf(publish(id))).toBe("400 invalid-model");
  });

  test("a peer's file with no name and nobody at its step is still published, as a draft or not", async () => {
    const xml = (key) => straight(key, element("userTask", { id: "look" }));
    expect((await publish(await begin({ xml: xml("peer") }))).status).toBe(201);
    expect((await api.upload(xml("uploaded"))).status).toBe(201);
  });

  test("a column is followed through copies of its field, and one that a script may have passed on draws a warning", async () => {
    const price = text("price", { type: "number" });
    const items = text("items", { type: "lines", required: true, columns: [text("what"), price] });
    const set = (id, name, value) => work(id, { type: "assign", outputs: [{ name, value }] });
    const design = (columns, column) =>
      designOf("copied", {
        fields: [{ ...items, columns }],
        cards: [
          approval("vote", "ana"),
          ...[set("Copy", "kept", "${items}"), set("Again", "first", "${kept[0]}")],
          ...[set("Read", "a", `\${kept[1].${column}}`), set("Line", "b", `\${first.${column}}`)],
          work("Sort", { type: "script", source: "execution.setVariable('sorted', items.toReversed())" }),
          set("Unsure", "c", "${sorted[0].price}"),
        ],
      });
    const before = design(items.columns, "price");
    const renamed = withFieldRenamed(before, ["items", "price"], "net");
    const outputsOf = ({ cards }) => cards.map(({ settings }) => settings.outputs?.[0]?.value);
    expect(outputsOf(renamed)).toEqual(outputsOf(design([], "net")));
    expect(await findings(await edited(before, renamed))).toEqual(["warning lost-field Unsure"]);
    expect((await findings(await edited(before, design([text("what")], "price")))).sort()).toEqual([
      "error lost-field Line",
      "error lost-field Read",
      "warning lost-field Unsure",
    ]);
  });

  test("an optional field that a call only sends on stays optional, and what makes one required is told", async () => {
    const optional = ["path", "query", "member", "doubled", "tested", "asked"];
    const json = [
      { name: "a", value: "${member}" },
      { name: "b", value: "${doubled * 2}" },
    ];
    const design = designOf("optional", {
      fields: optional.map((name) => text(name, { type: "number" })),
      cards: [
        approval("vote", "ana"),
        onlyIf("big", ["tested", "above", "1"]),
        onlyIf("known", ["asked", "above", "1"]),
        onlyIf("unknown", ["asked", "empty", ""]),
        work("Call", { type: "http", method: "POST", url: "https://erp.example/${path}?q=${query}", json }),
      ],
    });
    const id = await edited(design);
    const { demands } = await checkProcessDraft(api.context, await api.viewer("admin"), id);
    expect(demands.map(({ name, by }) => `${name} ${by}`)).toEqual(["path Call", "doubled Call", "tested big"]);
    await publish(id);
    const { problems } = (await api.post("admin", "/requests", { process: "optional" })).body;
    expect(problems.map(({ field }) => field)).toEqual(["path", "doubled", "tested"]);
  });

  test("a restore brings back the rule that was bound then", async () => {
    await api.upload(countedByHand("bound"));
    const bind = (count) =>
      api.call("admin", "PATCH", "/processes/bound/bindings", {
        bindings: { countVotes: { kind: "policy", policy: "count", settings: { count }, acceptedFlows: ["gate-pay"] } },
      });
    const differences = async (from, to) =>
      (await api.get("admin", `/processes/bound/differences?from=${from}&to=${to}`)).body.differences;
    expect([(await bind(3)).status, (await bind(1)).status]).toEqual([200, 200]);
    expect(await differences(2, 3)).not.toEqual([]);

    const id = await begin({ process: "bound", version: 2 });
    expect((await api.get("admin", `/process-drafts/${id}`)).body).toMatchObject({
      baseVersion: 3,
      restoredVersion: 2,
    });
    await publish(id);
    expect(await differences(2, 4)).toEqual([]);
  });
});
