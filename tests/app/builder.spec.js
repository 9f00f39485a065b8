import { addPeople } from "../support/app.js";
import { bpmn, chain, start, straight, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, decide, expect, open, pick, searched, status, test } from "./fixtures.js";

const tab = (page, name) =>
  page.getByRole("navigation", { name: "Parts of the process" }).getByRole("link", { name }).click();
const panel = (page) => page.getByRole("complementary").filter({ has: button(page, "Done") });
const box = (scope, text) => scope.getByRole("button", { name: text }).and(scope.locator("[data-card]"));
const saved = (page) => expect(page.getByText("Draft saved")).toBeVisible();

async function addField(page, type, label) {
  await button(page, "Add a field").click();
  await page.getByRole("menuitem", { name: type, exact: true }).click();
  await expect(page.getByLabel("Label", { exact: true })).toBeFocused();
  await page.keyboard.insertText(label);
}

async function addCard(page, after, kind) {
  await button(page, `Add after “${after}”`).click();
  const menu = page.getByRole("menu", { name: `Add after “${after}”` });
  await menu.getByRole("menuitem", { name: new RegExp(`^${kind} `) }).click();
}

async function choose(page, label, ...options) {
  const input = page.getByRole("combobox", { name: label });
  for (const name of options) {
    await input.fill(name);
    await page.getByRole("option", { name }).first().click();
  }
  await input.blur();
}

async function addApproval(page, after, name, approver, guarded) {
  await addCard(page, after, "Approval");
  await panel(page).getByLabel("Name").fill(name);
  await choose(page, "Who approves", approver);
  if (!guarded) return;
  await panel(page).getByText("When the data changes").click();
  await page.getByLabel("Only certain fields").check();
  await choose(page, "Guarded fields", ...guarded);
  await page.getByLabel("Keep approvals after a return").check();
}

async function publish(page) {
  await button(page, "Publish").click();
  await expect(page.getByRole("dialog").getByText("as soon as it is published")).toBeVisible();
  await confirm(page, "Publish");
  await expect(page).toHaveURL(/\/processes\//);
}

async function approve(app, id, ...people) {
  for (const person of people) {
    const task = (await app.ok("GET", `/requests/${id}`)).tasks.findLast(({ assignee }) => assignee === person);
    expect((await app.call(person, "POST", `/tasks/${task.id}/approve`)).status).toBe(200);
  }
}

async function attach(page, name) {
  await page
    .locator("input[type=file]")
    .setInputFiles({ name, mimeType: "application/pdf", buffer: Buffer.from(name) });
  await expect(button(page, `Remove ${name}`)).toBeVisible();
}

test("a contract process is built from nothing, published, and run to its end through two returns", async ({
  app,
  as,
}) => {
  await addPeople(app, [{ id: "orla", name: "Orla Quill", managerId: "ana" }]);
  const admin = await as("admin", "/design/new");
  await admin.getByRole("button", { name: "Blank process" }).click();
  await admin.getByRole("dialog").getByLabel("Name").fill("Built contract");
  await confirm(admin, "Create");
  await admin.getByLabel("Chosen people and groups").check();
  await pick(admin, "Starters", "Orla Quill");

  await admin.getByRole("link", { name: "Next: the form" }).click();
  await addField(admin, "Text", "Counterparty");
  await addField(admin, "Amount", "Price");
  await addField(admin, "Files", "Contract text");
  await addField(admin, "Text", "Cost centre");
  await expect(card(admin, "Preview")).toContainText(/Counterparty.*Price.*Contract text.*Cost centre/);
  await expectAccessible(admin);
  await tab(admin, "Basics");
  await admin.getByLabel("Title field").selectOption("Counterparty");
  await choose(admin, "Summary fields", "Price");

  await tab(admin, "Flow");
  const terms = ["Price", "Contract text"];
  await addApproval(admin, "Request", "Manager", "The requester’s manager", terms);
  await addCard(admin, "Manager", "Parallel");
  await addApproval(admin, "Branch 1", "Legal", "Ben Ito", terms);
  await addApproval(admin, "Branch 2", "Finance", "Cy Okoye");
  await addCard(admin, "Parallel", "Condition");
  await expect(box(admin, "Condition 1")).toContainText("Finish the condition.");
  await panel(admin).getByLabel("Field").selectOption("Price");
  await panel(admin).getByLabel("Value").fill("100000");
  await addApproval(admin, "Condition 1", "CFO", "Fay Chen");
  await expectAccessible(admin);
  await saved(admin);
  await open(admin, admin.url());
  const sentences = [
    "RequestOrla Quill fills in 4 fields",
    "ManagerThe requester’s manager must approve",
    ...["Add a branch", "Branch 1", "LegalBen Ito must approve", "Branch 2", "FinanceCy Okoye must approve"],
    ...["Add a branch", "Condition 1Priority 1If Price is at least $100,000.00", "CFOFay Chen must approve"],
    "OtherwiseIf no other branch fits",
  ];
  const shown = async () => (await admin.locator("[data-card]").allInnerTexts()).map((text) => text.replace(/\n/g, ""));
  await expect.poll(shown).toEqual(sentences);
  await expect(button(admin, "Move or delete “Otherwise”")).toHaveCount(0);
  await expect(button(admin, "No findings")).toBeVisible();
  await publish(admin);

  const orla = await as("orla", searched("/new", "Built contract"));
  await orla.getByRole("link", { name: "Built contract" }).click();
  await orla.getByLabel("Counterparty").fill("Northwind");
  await orla.getByLabel("Price").fill("90000");
  await orla.getByLabel("Cost centre").fill("CC-OLD");
  await attach(orla, "first.pdf");
  await button(orla, "Submit").click();
  await expect(status(orla)).toContainText(/Built contract · Northwind.*In progress/);
  const id = new URL(orla.url()).searchParams.get("request");
  await approve(app, id, "ana", "ben");

  const finance = await as("cy");
  const row = finance.getByRole("link", { name: "Built contract · Northwind" });
  await expect(row).toContainText("Price: $90,000.00");
  await expect(row).not.toContainText("CC-OLD");
  await open(finance, `/requests/${id}`);
  const entries = (text) => card(orla, "Timeline").getByRole("listitem").filter({ hasText: text });
  await decide(finance, "Return", "Wrong cost centre");
  await orla.getByRole("link", { name: "Resubmit", exact: true }).click();
  await orla.getByLabel("Cost centre").fill("CC-NEW");
  await button(orla, "Resubmit").click();
  await expect(entries("Carried over")).toHaveText([/^Ana Ruiz/, /^Ben Ito/]);
  await expect(entries("CFO")).toBeHidden();

  await expect(card(finance, "Changed since you last saw it")).toContainText("CC-NEW");
  await decide(finance, "Return", "The price has gone up");
  await orla.getByRole("link", { name: "Resubmit", exact: true }).click();
  await orla.getByLabel("Price").fill("100000.00");
  await button(orla, "Remove first.pdf").click();
  await attach(orla, "second.pdf");
  await button(orla, "Resubmit").click();
  await expect(card(orla, "Steps").getByRole("listitem").filter({ hasText: "CFO" })).toContainText("To come");
  await approve(app, id, "ana", "ben", "cy");
  await expect(entries("Pending")).toHaveText([/^Fay Chen/]);
  await approve(app, id, "cfo");
  await expect(status(orla)).toContainText("Approved");
});

test("a template's fields are moved, renamed and deleted, and a drawn process is left as it is", async ({
  app,
  as,
}) => {
  const admin = await as("admin", "/design/new");
  await admin.getByRole("button", { name: /^Purchase/ }).click();
  await pick(admin, "Procurement", "Kit Larsen");
  await confirm(admin, "Create");
  await tab(admin, "Form");
  const preview = card(admin, "Preview");
  await expect(preview).not.toContainText("Quotes");
  await preview.getByLabel("Price").fill("5000");
  await expect(preview).toContainText("Quotes");

  await button(admin, "Move “Supplier” up").focus();
  for (let moves = 0; moves < 4; moves++) await admin.keyboard.press("Enter");
  await expect(preview).toContainText(/^PreviewSupplier.*Purpose/);
  await button(admin, "Move “Total” up").click();
  await expect(admin.getByText("“Total” depends on “Items”, so it stays below it.")).toBeVisible();
  await button(admin, "Total").click();
  await admin.getByLabel("Label", { exact: true }).fill("Sum");
  await card(admin, "Fields").getByText("More").click();
  await admin.getByLabel("Variable name").fill("approvedSum");
  await expect(admin.getByText("would be taken for an approver’s answer")).toBeVisible();
  await admin.getByLabel("Variable name").fill("sum");
  await admin.keyboard.press("Enter");
  await tab(admin, "Flow");
  await expect(box(admin, "Condition 1")).toHaveText(/If Sum is at least \$20,000.00\s*$/);
  await expect(box(admin, "Purchase committee")).toContainText("Choose the people.");

  await tab(admin, "Form");
  await button(admin, "Delete “Sum”").click();
  await expect(admin.getByRole("dialog")).toContainText(
    "It is used by “Title and summary”, “Quotes”, and “Condition”.",
  );
  await confirm(admin, "Delete");
  await tab(admin, "Flow");
  await expect(box(admin, "Condition 1")).toContainText("Finish the condition.");
  await button(admin, "Publish").click();
  await expect(admin.getByRole("dialog", { name: "It cannot run yet" })).toContainText("Finish the condition.");
  await confirm(admin, "Back to the draft");
  await button(admin, "Undo").click();
  await expect(box(admin, "Condition 1")).toContainText("If Sum is at least");

  await button(admin, "Add after “Manager”").click();
  await admin.getByRole("menuitem", { name: "HTTP call" }).click();
  await panel(admin).getByLabel("Address").fill("https://budgets.example.com/check?sum=${sum}");
  await button(admin, "Move or delete “HTTP call”").click();
  await admin.getByRole("menuitem", { name: "Move elsewhere…" }).click();
  await button(admin, "Move here, after “Ordered”").click();
  const moved = admin.getByRole("group", { name: "Ordered" }).getByRole("button", { name: /^HTTP call/ });
  await expect(moved).toContainText("budgets.example.com/check");
  await button(admin, "Done").click();

  await admin.setViewportSize({ width: 375, height: 700 });
  await box(admin, "Place the order").click();
  await expectAccessible(admin);
  await admin.keyboard.press("Escape");
  await expect(box(admin, "Place the order")).toBeFocused();
  await saved(admin);

  const xml = bpmn(
    "drawn-loop",
    start(),
    userTask("check", "ana", { name: "Check it" }),
    chain("start", "check", "check"),
  );
  await app.ok("POST", "/processes", straight({ id: "drawn-first", name: "drawn-loop" }, userTask("look", "ana")));
  const { id } = await app.ok("POST", "/process-drafts", { xml });
  await open(admin, `/design/${id}/flow`);
  await expect(card(admin, "This process is edited as a diagram")).toContainText("“Check it”: The flow loops");
  await expect(admin.getByRole("link", { name: "Open the BPMN editor" })).toHaveAttribute(
    "href",
    `/design/${id}/diagram?element=check`,
  );
  await button(admin, "Publish").click();
  await expect(admin.getByRole("dialog")).toContainText("Another process has this name");
});
