import { writeDesign } from "../../authoring/cards/write/write.ts";
import { approval, designOf, onlyIf, text } from "../authoring/cards/support.js";
import { addPeople } from "../support/app.js";
import { countedByHand } from "../support/host-code-models.js";
import { bpmn, chain, committee, end, exclusive, flow, form, policy, start, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, openProcess, pick, test } from "./fixtures.js";

const tab = (page, name) =>
  page.getByRole("navigation", { name: "Parts of the process" }).getByRole("link", { name, exact: true }).click();
const box = (page, id) => page.locator(`[data-card="${id}"]`);
const saved = (page) => expect(page.getByRole("status").filter({ hasText: "Draft saved" })).toBeVisible();
const draftAt = (app, page) => app.ok("GET", `/process-drafts/${/design\/([^/]+)/.exec(page.url())[1]}`);

const amount = text("amount", { label: "Amount", type: "money", currency: "USD", required: true });
const note = text("note", { label: "Note" });
const work = (id, settings) => ({ kind: "component", id, name: id, settings });

async function edit(page, process) {
  await openProcess(page, process);
  await button(page, "Edit").click();
}

async function rename(scope, label, to) {
  await button(scope, label).click();
  await scope.getByRole("listitem").getByText("More", { exact: true }).click();
  await scope.getByLabel("Variable name").fill(to);
  await scope.getByLabel("Variable name").press("Enter");
}

test("a colleague's save survives an undo, one's own is kept apart, and Edit opens neither unasked", async ({
  app,
  as,
}) => {
  await addPeople(app, [{ id: "haddad", name: "Noor Haddad" }]);
  const design = designOf("Shared", { cards: [approval("vote", "ana")] });
  const named = (name) => writeDesign({ ...design, name });
  await app.ok("POST", "/processes", named("Shared"));
  await app.ok("PATCH", "/processes/Shared/access", { admins: ["haddad"] });
  const { id } = await app.ok("POST", "/process-drafts", { process: "Shared" });
  const page = await as("admin");

  for (const view of ["basics", "diagram"]) {
    await open(page, `/design/${id}/${view}`);
    const name = page.getByRole("textbox", { name: "Name" }).first();
    await name.fill(`Mine at first, in ${view}`);
    await saved(page);
    const { revision } = await draftAt(app, page);
    await app.call("haddad", "PATCH", `/process-drafts/${id}`, { revision, xml: named(`Theirs, in ${view}`) });
    await name.fill(`Mine, in ${view}`);
    await button(page, "Continue with theirs").click();
    await expect(page.getByText("as Noor Haddad saved it. Yours is kept as a separate draft.")).toBeVisible();
    await page.getByRole("heading", { level: 1 }).click();
    await page.keyboard.press("Control+z");
    await expect(button(page, "Undo")).toBeDisabled();
    await expect(name).toHaveValue(`Theirs, in ${view}`);
    await saved(page);
    expect(await draftAt(app, page)).toMatchObject({ name: `Theirs, in ${view}`, revision: revision + 1 });
    await page.getByRole("link", { name: "Open mine" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Mine, in ${view}`);
  }

  await edit(page, "Shared");
  await expect(card(page, "Drafts").getByText("Set aside in a conflict")).toHaveCount(2);
  await expectAccessible(page);
  await page.getByLabel("The draft that Noor Haddad saved").check();
  await confirm(page, "Continue");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Theirs, in diagram");

  const { body: hers } = await app.call("haddad", "POST", "/process-drafts", { process: "Shared" });
  await app.call("haddad", "POST", `/process-drafts/${hers.id}/publish`, { revision: 1 });
  await button(page, "Publish").click();
  await confirm(page, "Publish over version 2");
  const noor = await as("haddad", "/notifications");
  await noor.getByRole("link", { name: /Admin published .* over your changes/ }).click();
  await expect(button(noor, "Restore version 2")).toBeVisible();
});

test("Compare marks both versions, a restore says what it is, and Edit passes it by", async ({ app, as }) => {
  const tier = onlyIf("big", ["amount", "at-least", "100000"], { cards: [approval("CFO", "cfo")] });
  const first = designOf("Compared", {
    fields: [amount],
    cards: [approval("Manager", "ana"), tier, approval("Audit", "di")],
  });
  const lower = { ...tier.branches[0], rule: [[{ field: "amount", test: "at-least", value: "50000" }]] };
  const cards = [first.cards[0], approval("Legal", "ben"), { ...tier, branches: tier.branches.with(0, lower) }];
  for (const design of [first, { ...first, cards }]) await app.ok("POST", "/processes", writeDesign(design));
  const page = await as("admin");
  await openProcess(page, "Compared");
  await page.getByRole("link", { name: /Compare version 1/ }).click();
  await expect(page.getByText("Amount ≥ $100,000.00 → Amount ≥ $50,000.00")).toBeVisible();
  const marked = (version) => card(page, version).locator("[data-mark]");
  await expect(marked("Version 1")).toHaveText([/^Condition 1.*Changed/, /^Audit\s+Removed/]);
  await expect(marked("Version 2")).toHaveText([/^Legal\s+Added/, /^Condition 1.*Changed/]);
  await expectAccessible(page);

  await button(page, "Restore version 1").click();
  await expect(page.getByText("Restoring version 1 ·")).toBeVisible();
  await edit(page, "Compared");
  await expect(page.getByText("From version 2 ·")).toBeVisible();
  await tab(page, "Flow");
  await expect(box(page, "Legal")).toBeVisible();

  await app.ok("POST", "/processes", countedByHand({ id: "rebound", name: "Rebound" }));
  for (const count of [3, 1]) {
    const countVotes = { kind: "policy", policy: "count", settings: { count }, acceptedFlows: ["gate-pay"] };
    await app.ok("PATCH", "/processes/rebound/bindings", { bindings: { countVotes } });
  }
  await openProcess(page, "Rebound");
  await page.getByRole("link", { name: /Compare version 2/ }).click();
  await button(page, "Restore version 2").click();
  await button(page, "Publish").click();
  await expect(page.getByRole("dialog")).toContainText("Any one must approve → Any 3 must approve");
  await confirm(page, "Publish");
  expect((await app.ok("GET", "/processes/rebound/differences?from=2&to=4")).differences).toEqual([]);
});

test("a rule and a step's settings are edited on two pages, and published as one version", async ({ app, as }) => {
  const budget = committee({ id: "two-pages", name: "Two pages" }, policy("percentage", { share: "60%" }));
  await app.ok("POST", "/processes", budget);
  const page = await as("admin");
  await openProcess(page, "Two pages");
  await page.getByRole("link", { name: "Edit policy" }).first().click();
  await pick(page, "Who approves", "Ana Ruiz", "Ben Ito");
  await page.getByLabel("Share", { exact: true }).fill("3/4");
  await page.getByRole("link", { name: "Step settings" }).click();
  await expect(page.getByText("Your changes to the rule are not published yet.")).toBeVisible();
  await page.getByRole("checkbox", { name: /^Transfer/ }).uncheck();
  await page.getByRole("link", { name: "Two pages" }).click();
  await button(page.getByRole("dialog", { name: "Discard your changes?" }), "Keep editing").click();
  await page.getByRole("link", { name: "Edit policy" }).click();
  await expect(page.getByLabel("Share", { exact: true })).toHaveValue("3/4");
  await expect(card(page, "Rule")).toContainText("Ben Ito");
  await page.getByRole("link", { name: "Step settings" }).click();
  await button(page, "Publish version 2").click();
  await expect(page.getByText("Version 2 is published")).toBeVisible();
  const { to, differences } = await app.ok("GET", "/processes/two-pages/differences");
  expect([to, ...differences.flatMap(({ lines }) => lines.map(({ after }) => after))]).toEqual(
    expect.arrayContaining([2, "Ana Ruiz, Ben Ito", "At least 3/4 must approve", "No"]),
  );
});

test("on cards, a field's new name reaches a script, and what is unfinished or deleted is not published", async ({
  app,
  as,
}) => {
  const extra = text("extra", { ...amount, name: "extra", label: "Extra", when: { field: "amount", atLeast: "500" } });
  const call = {
    type: "http",
    method: "POST",
    url: "https://erp.example/${order}",
    json: [{ name: "n", value: "${note}" }],
  };
  const design = designOf("Scripted", {
    fields: [amount, note, text("order", { label: "Order" }), extra],
    cards: [
      onlyIf("big", ["extra", "at-least", "1000"], { cards: [approval("CFO", "cfo")] }),
      approval("Manager", "ana"),
      work("Book", { type: "script", source: "// amount\nconst net = 1; amount * net" }),
      work("Send", call),
    ],
  });
  const { id } = await app.ok("POST", "/process-drafts", { xml: writeDesign(design) });
  const page = await as("admin", `/design/${id}/flow`);
  await expect(box(page, design.cards[0].branches[1].id)).toContainText("as when “Extra” is left empty");
  await box(page, "Send").click();
  await expect(page.getByText("“Order” is optional on the form, but its value is needed here")).toBeVisible();
  await button(page, "Try it").click();
  const trial = page.getByRole("dialog", { name: "Try it" });
  await trial.getByLabel("Amount").fill("20");
  await trial.getByLabel("Order").fill("7");
  await button(trial, "Start the trial").click();
  await expect(trial).toContainText("“Extra” is empty, which is neither above nor below");
  await button(trial, "Close").click();

  await tab(page, "Form");
  await rename(card(page, "Fields"), "Amount", "gross");
  await saved(page);
  expect((await draftAt(app, page)).xml).toContain(String.raw`// amount\nconst net = 1; gross * net`);
  await button(page, "Delete “Amount”").click();
  await expect(page.getByRole("dialog")).toContainText("It is used by “Extra” and “Book”.");
  await confirm(page, "Delete");
  await tab(page, "Basics");
  await page.getByRole("textbox", { name: "Name" }).first().fill("");
  await button(page, "Publish").click();
  await expect(page.getByRole("dialog", { name: "It cannot run yet" }).getByRole("alert")).toHaveText([
    /^Give the process a name\./,
    /^“Book”: It still reads “Amount \(gross\)”/,
  ]);

  for (const [cards, said] of [
    [[], "The process has no steps yet."],
    [[approval("Vote", "ana", { approvers: [] })], "“Vote”: Choose the people."],
  ]) {
    const empty = await app.ok("POST", "/process-drafts", { xml: writeDesign(designOf("Unfinished", { cards })) });
    await open(page, `/design/${empty.id}/flow`);
    await button(page, "Publish").click();
    await expect(page.getByRole("dialog", { name: "It cannot run yet" })).toContainText(said);
  }
});

test("in the diagram, conditions follow a field's name, and Run it now asks for the form", async ({ app, as }) => {
  const xml = bpmn(
    { id: "drawn-fields", name: "Drawn fields" },
    [start(form(amount, note)), exclusive("size", "size-end"), userTask("sign", "cfo", { name: "Sign" }), end()],
    [chain("start", "size", "end"), flow("size", "sign", "${amount * 2 > 100}"), chain("sign", "end")],
  );
  const { id } = await app.ok("POST", "/process-drafts", { xml });
  const page = await as("admin", `/design/${id}/diagram?element=start`);
  const panel = page.getByRole("complementary", { name: "Properties" });
  await rename(panel, "Amount", "gross");
  await expect.poll(async () => (await draftAt(app, page)).xml).toMatch(/\$\{gross \* 2 \S+ 100\}/);
  await expect(panel.getByLabel("Label", { exact: true })).toHaveValue("Amount");
  await button(panel, "Delete “Amount”").click();
  await confirm(page, "Delete");
  await button(page, "Publish").click();
  await expect(page.getByRole("dialog")).toContainText("“… → Sign”: It still reads “Amount (gross)”");
  await confirm(page, "Back to the draft");
  await button(page, "Undo").click();
  await button(page, "Publish").click();
  await confirm(page, "Publish");

  await page.waitForURL(/\/processes\//);
  await open(page, `${page.url()}/runs`);
  const run = card(page, "Run it now");
  await button(run, "Run").click();
  await expect(run.getByLabel("Amount")).toHaveAttribute("aria-invalid", "true");
  await expect(card(page, "Runs")).toContainText("It has not run yet.");
  await expectAccessible(page);
  await run.getByLabel("Amount").fill("1,200.50");
  await page.getByRole("link", { name: "Inbox" }).click();
  await button(page.getByRole("dialog"), "Keep editing").click();
  await button(run, "Run").click();
  await expect(card(page, "Runs").getByRole("row").last()).toContainText("In progress");

  await button(page, "Add a schedule").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "Add").click();
  await expect(dialog.getByLabel("Amount")).toHaveAttribute("aria-invalid", "true");
  await dialog.getByLabel("Amount").fill("7");
  await confirm(page, "Add");
  expect((await app.ok("GET", "/schedules?process=drawn-fields")).items).toMatchObject([{ variables: { note: null } }]);
});
