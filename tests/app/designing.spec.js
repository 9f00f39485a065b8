import { blankBranch } from "../../authoring/cards/blanks.ts";
import { readDesign } from "../../authoring/cards/read/read.ts";
import { writeDesign } from "../../authoring/cards/write/write.ts";
import { approval, designOf, text } from "../authoring/cards/support.js";
import { addPeople } from "../support/app.js";
import { bpmn, chain, element, end, exclusive, field, flow, start, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, openProcess, pick, test } from "./fixtures.js";

const box = (page, id) => page.locator(`[data-card="${id}"]`);
const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

/** Opens a new draft, and gives a function that reads its file as saved. */
async function openDraft(app, page, xml, view) {
  const { id } = await app.ok("POST", "/process-drafts", { xml, access: { everyoneMayStart: true } });
  await open(page, `/design/${id}/${view}`);
  return async () => (await app.ok("GET", `/process-drafts/${id}`)).xml;
}

async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 6 });
}

test("a wide flow zooms and pans, its branches change priority, and its findings are mended by their buttons", async ({
  app,
  as,
}) => {
  const tier = (value) => blankBranch({ id: `from${value}`, rule: [[{ field: "total", test: "at-least", value }]] });
  const branches = [...["9000", "7000", "5000", "3000", "1000"].map(tier), blankBranch()];
  const fields = [
    {
      name: "items",
      label: "Items",
      type: "lines",
      required: true,
      columns: [{ name: "price", label: "Price", type: "money", currency: "EUR" }],
    },
    { name: "total", label: "Total", type: "total", of: "items", column: "price" },
  ];
  const cards = [
    approval("boss", "", { approvers: [{ kind: "manager" }] }),
    { kind: "condition", id: "size", name: "", branches },
  ];
  const page = await as("admin");
  const file = await openDraft(app, page, writeDesign(designOf("wide-flow", { fields, cards })), "flow");

  await expect(box(page, "boss")).toContainText("have no manager to ask");
  await expect(page.getByRole("link", { name: "Inbox" })).toBeHidden();
  await button(page, "Choose whom to ask…").click();
  await pick(page, "Person to ask", "Fay Chen");
  await confirm(page, "Ask this person");
  await expect(button(page, "No findings")).toBeVisible();
  expect(readDesign(await file()).design.cards[0].settings.whenNobody).toEqual({ kind: "ask", person: "cfo" });

  const place = () => box(page, "from5000").boundingBox();
  await button(page, "75%").click();
  await expect(box(page, "from9000")).not.toBeInViewport({ ratio: 0.99 });
  const before = await place();
  await drag(page, { x: 100, y: 150 }, { x: 200, y: 150 });
  await page.mouse.up();
  expect((await place()).x).toBeCloseTo(before.x + 100, -1);
  const pointed = middleOf(await place());
  await page.mouse.move(pointed.x, pointed.y);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect(button(page, "118%")).toBeVisible();
  expect(middleOf(await place()).x).toBeCloseTo(pointed.x, -1);
  await button(page, "Show all of it").click();
  for (const { id } of branches) await expect(box(page, id)).toBeInViewport({ ratio: 0.99 });

  await box(page, "from1000").click();
  await page.getByLabel("Priority", { exact: true }).selectOption("4");
  await expect(box(page, "from3000")).toContainText(/Priority 5.*Never taken/);
  await button(page, "Publish").click();
  await confirm(page, "Move it ahead");
  await expect(box(page, "from3000")).toContainText("Priority 4");
  await expect(button(page, "No findings")).toBeVisible();
  await button(page, "Undo").click();
  await expect(box(page, "from3000")).toContainText(/Priority 5.*Never taken/);
  await expectAccessible(page);

  await page.getByLabel("Comparison").selectOption("is between");
  await expect(page.getByRole("complementary").getByText("EUR")).toHaveCount(2);
  await page.getByLabel("To", { exact: true }).fill("2999.99");
  await expect(box(page, "from1000")).toContainText("If Total is between €1,000.00 and €2,999.99");
  await expect(button(page, "No findings")).toBeVisible();
  expect(readDesign(await file()).design.cards[1].branches[3].rule).toMatchObject([
    [
      { test: "at-least", value: "1000" },
      { test: "at-most", value: "2999.99" },
    ],
  ]);

  await page.getByRole("link", { name: "BPMN", exact: true }).click();
  await page.locator('.djs-element[data-element-id="size"]').click();
  await page.getByLabel("Value", { exact: true }).first().fill("9500");
  await expect
    .poll(async () => readDesign(await file()).design.cards[1].branches[0])
    .toMatchObject({ name: "", rule: [[{ value: "9500" }]] });
  expect(await file()).toContain('name="Total ≥ 9500"');
});

test("fields are dragged from the palette and reordered, by mouse, by finger and by keyboard", async ({ app, as }) => {
  const page = await as("admin");
  await openDraft(app, page, writeDesign(designOf("dragged", { fields: [text("Alpha"), text("Beta")] })), "form");
  const rows = card(page, "Fields").getByRole("listitem");
  const expectOrder = (...labels) => expect(rows).toHaveText(labels.map((label) => new RegExp(`^${label}`)));
  const gripOf = async (index) => {
    const { x, y } = await rows.nth(index).boundingBox();
    return { x: x + 14, y: y + 12 };
  };
  const drop = async (letGo) => {
    await expect(page.locator("[data-target]")).toHaveCount(1);
    await letGo();
  };

  await drag(page, middleOf(await button(page, "Add “Date”").boundingBox()), await gripOf(1));
  await drop(() => page.mouse.up());
  await expectOrder("Alpha", "Date", "Beta");
  await expect(page.getByLabel("Label", { exact: true })).toBeFocused();
  await drag(page, middleOf(await button(page, "Beta").boundingBox()), await gripOf(0));
  await drop(() => page.mouse.up());
  await expectOrder("Beta", "Alpha", "Date");
  await button(page, "Add “Total of lines”").click();
  await expect(page.getByText("A total goes below line items")).toBeVisible();
  await button(page, "Add “Files”").press("Enter");
  await expectOrder("Beta", "Alpha", "Date", "Files");
  await button(page, "Add “Line items”").click();
  const column = await button(page, "Amount").boundingBox();
  await drag(page, middleOf(await button(page, "Add “Number”").boundingBox()), { x: column.x + 20, y: column.y + 8 });
  await drop(() => page.mouse.up());
  await expect(rows.getByRole("listitem")).toHaveText([/^Item/, /^Number/, /^Amount/]);
  await button(page, "Delete “Line items”").click();
  await expectAccessible(page);

  await page.setViewportSize({ width: 375, height: 700 });
  await rows.first().scrollIntoViewIfNeeded();
  const device = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => device.send("Input.dispatchTouchEvent", { type, touchPoints });
  const [from, to] = [await gripOf(2), await gripOf(0)];
  await touch("touchStart", from);
  for (const y of [from.y - 20, from.y - 40, to.y + 2, to.y]) await touch("touchMove", { x: to.x, y });
  await drop(() => touch("touchEnd"));
  await device.detach();
  await expectOrder("Date", "Beta", "Alpha", "Files");
});

test("the BPMN editor picks timers and conditions, and keeps as written what it cannot pick", async ({ app, as }) => {
  const timer = (id, kind, when) =>
    element("intermediateCatchEvent", { id, name: id }, element("timerEventDefinition", {}, element(kind, {}, when)));
  const odd = "${sum * 2 gt 10}";
  const xml = bpmn(
    "picked",
    ...[start(field("sum", "long", { name: "Sum", required: true })), exclusive("size", "size-end"), end()],
    ...[timer("Pause", "timeDuration", "PT30M"), timer("Odd", "timeDuration", "PT1H30M")],
    ...[userTask("big", "cfo", { name: "Big" }), chain("start", "size"), flow("size", "big")],
    ...[flow("size", "Pause", odd), flow("size", "end"), chain("Pause", "Odd", "end"), chain("big", "end")],
  );
  const page = await as("admin");
  const file = await openDraft(app, page, xml, "diagram");
  const panel = page.getByRole("complementary", { name: "Properties" });
  const input = (label, scope = panel) => scope.getByLabel(label, { exact: true });
  const select = (id) => page.locator(`.djs-element[data-element-id="${id}"]`).click();

  await select("size");
  const [big, pause] = ["Big", "Pause"].map((name) => panel.getByRole("group", { name: `To “${name}”` }));
  await expect(input("As an expression", pause)).toHaveValue(odd);
  await button(big, "Add a condition").click();
  await expect(page.locator("[data-kind=findings][data-tone=red]")).toBeVisible();
  await input("Field", big).selectOption("Sum");
  await input("Value", big).fill("1,000");
  await expect(input("As an expression", big)).toBeHidden();
  await expectAccessible(page);

  await select("Odd");
  await expect(input("As an expression")).toHaveValue("PT1H30M");
  await select("Pause");
  await expect(input("Duration")).toHaveValue("30");
  await input("Counted in").selectOption("Days");
  await expect.poll(file).toContain(">P30D<");
  await input("It fires").selectOption("At a time");
  await input("Date").fill("2040/1/31");
  await expect.poll(file).toContain(">2040-01-31T09:00:00<");
  await input("It fires").selectOption("Again and again");
  await input("Repeats").selectOption("Monday to Friday");
  await expect.poll(file).toContain(">0 0 9 ? * MON-FRI<");
  for (const written of [odd, "PT1H30M", "${sum &gt;= 1000}"]) expect(await file()).toContain(written);
  await expect(button(page, "No findings")).toBeVisible();
});

test("a process's findings lead to their mend, a field is inserted by a press, and Try it speaks of cards", async ({
  app,
  as,
}) => {
  const call = {
    type: "http",
    url: "https://erp.example/orders/",
    outputs: [{ name: "orderNumber", value: "${result.body}" }],
  };
  const cards = [
    approval("boss", "", { approvers: [{ kind: "manager" }] }),
    { kind: "component", id: "call", name: "Order", settings: call },
  ];
  await app.ok(
    "POST",
    "/processes",
    writeDesign(designOf("Led", { fields: [text("text_1", { label: "Supplier" })], cards })),
  );
  await app.ok("PATCH", "/processes/Led/access", { everyoneMayStart: true });
  const page = await as("admin");
  await openProcess(page, "Led");
  await page.getByRole("link", { name: "Choose whom to ask" }).click();
  await expect(page.getByLabel("Ask a certain person")).toBeInViewport();
  await page.goBack();
  await button(page, "Mend it in a draft").click();
  await button(page, "Insert “Supplier”").click();
  await expect(page.getByLabel("Address")).toHaveValue("https://erp.example/orders/${text_1}");
  await expect(box(page, "call")).toContainText("erp.example/orders/“Supplier”");

  await button(page, "Add after “Order”").click();
  await expectAccessible(page);
  await page.getByRole("menuitem", { name: /^Condition/ }).click();
  await button(page, "Try it").click();
  const trial = page.getByRole("dialog");
  await expect(trial.getByRole("alert")).toHaveText(/^(“.*”: )?Finish the condition\.Show me$/);
  await button(trial, "Show me").click();
  await button(page, "Undo").click();
  await button(page, "Try it").click();
  await trial.getByLabel("Supplier").fill("Acme");
  await button(trial, "Start the trial").click();
  await expect(box(trial, "boss")).toContainText("Now here");
});

test("each template opens with no finding once its roles are cast", async ({ app, as }) => {
  await addPeople(app, [{ id: "lex", name: "Lex Counsel", groups: ["Legal"] }]);
  const page = await as("admin");
  const roles = {
    Purchase: ["Purchase committee", "Procurement"],
    "Expense claim": ["Finance"],
    Leave: ["People team"],
    // Legal is cast by its group's name.
    Contract: ["Finance", "CFO"],
  };
  for (const [name, cast] of Object.entries(roles)) {
    await open(page, "/design/new");
    await page.getByRole("button", { name: new RegExp(`^${name}`) }).click();
    for (const role of cast) await pick(page, role, "Fay Chen");
    await confirm(page, "Create");
    await expect(button(page, "No findings"), name).toBeVisible();
  }
});
