import { readFileSync } from "node:fs";
import { extensionsOf, readingOf } from "../server/processes/drafts/same-file.js";
import { bpmn, chain, element, end, exclusive, flow, start, straight, userTask } from "../support/models.js";
import { inGbk, read } from "../support/reading.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, pick, test } from "./fixtures.js";

const panel = (page) => page.getByRole("complementary", { name: "Properties" });
const input = (page, label) => panel(page).getByLabel(label, { exact: true });
const shape = (page, id) => page.locator(`.djs-element[data-element-id="${id}"]`);
const saved = (page) => expect(page.getByRole("status").filter({ hasText: "Draft saved" })).toBeVisible();
const draftOf = async (app, page) => app.ok("GET", `/process-drafts/${/design\/([^/]+)/.exec(page.url())[1]}`);

async function select(page, name) {
  await panel(page).getByRole("combobox", { name: "Selected element" }).fill(name);
  await page.getByRole("option", { name, exact: true }).click();
}

async function add(page, kind, name) {
  await button(page, "Add after this").click();
  await page.getByRole("menuitem", { name: kind, exact: true }).click();
  if (name) await input(page, "Name").fill(name);
}

async function openDraft(app, page, body) {
  const { id } = await app.ok("POST", "/process-drafts", body);
  await open(page, `/design/${id}/diagram`);
  await expect(input(page, "Name")).toBeVisible();
}

async function drag(page, element, dx, dy) {
  const { x, y, width, height } = await element.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 4 });
  await page.mouse.up();
}

test("an edit leaves the rest of a Flowable, Camunda or Activiti file as it was, with no diagram or in GBK", async ({
  as,
}) => {
  const page = await as("admin", "/design/new");
  for (const [vendor, encoded] of [["flowable"], ["camunda"], ["activiti", inGbk]]) {
    const text = readFileSync(`tests/server/processes/drafts/fixtures/${vendor}.bpmn`, "utf8");
    await open(page, "/design/new");
    const buffer = encoded?.(text) ?? Buffer.from(text);
    await page.locator("input[type=file]").setInputFiles({ name: "a.bpmn", mimeType: "application/xml", buffer });
    await select(page, "Review");
    await input(page, "Name").fill("Second look");
    await saved(page);
    await button(page, "More").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "Download as BPMN" }).click(),
    ]);

    const [edited, expected] = [
      readFileSync(await download.path()),
      text.replace('name="Review"', 'name="Second look"'),
    ];
    expect(readingOf(expected).findings.filter((finding) => finding.startsWith("error"))).toEqual([]);
    expect(readingOf(edited), vendor).toEqual(readingOf(expected));
    expect(extensionsOf(edited), vendor).toEqual(expect.arrayContaining(extensionsOf(expected)));
    await expect(page.locator(".bjs-powered-by")).toBeVisible();
  }
});

test("dragging keeps a gateway's order, a pasted step keeps its settings, and undo takes each back", async ({
  app,
  as,
}) => {
  const process = bpmn(
    "editor-order",
    ...[
      start(),
      exclusive("size", "size-end"),
      userTask("big", "cfo", { name: "Big" }),
      userTask("small", "ben", { name: "Small" }),
      end(),
    ],
    ...[chain("start", "size"), flow("size", "big", "${sum > 100}"), flow("size", "small", "${sum > 10}")],
    ...[chain("size", "end"), chain("big", "end"), chain("small", "end")],
  );
  const page = await as("admin");
  await openDraft(app, page, { xml: process });
  // bpmn-js reorders only what is in a pool.
  await button(page, "Create pool/participant").click();
  await shape(page, "size").click({ force: true });
  const model = async () => {
    await saved(page);
    return read((await draftOf(app, page)).xml).processes[0].model;
  };
  const order = async () => (await model()).nodes.get("size").outgoing.map(({ target }) => target.id);

  await drag(page, shape(page, "big"), 0, -25);
  expect(await order()).toEqual(["big", "small", "end"]);
  expect((await draftOf(app, page)).xml).toContain("<participant");
  await shape(page, "size").click();
  await button(panel(page).getByRole("group", { name: "To “Small”" }), "Try it earlier").click();
  expect(await order()).toEqual(["small", "big", "end"]);

  await shape(page, "big").click();
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  const { x, y } = await shape(page, "start").boundingBox();
  await page.mouse.move(x + 30, y + 100, { steps: 3 });
  await page.mouse.click(x + 40, y + 110);
  const assignees = async () => [...(await model()).nodes.values()].flatMap(({ assignee }) => assignee?.source ?? []);
  expect(await assignees()).toEqual(["cfo", "ben", "cfo"]);
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  expect([await assignees(), await order()]).toEqual([
    ["cfo", "ben"],
    ["big", "small", "end"],
  ]);
});

test("a process is drawn from nothing, mended, tried, published, changed and restored", async ({ app, as }) => {
  const page = await as("admin", "/design/new");
  await button(page, "Begin with an empty diagram").click();
  await input(page, "Name").fill("Drawn by hand");
  await input(page, "Key").fill("editor-drawn");
  await select(page, "Start");
  await add(page, "Set variables", "Price");
  await panel(page).getByLabel("Variables to set, row 1: Variable").fill("total");
  await panel(page).getByLabel("Variables to set, row 1: Value").fill("${6 * 7}");
  await add(page, "Approval", "Vote");
  await input(page, "Rule").selectOption("count");
  await panel(page).getByRole("combobox", { name: "Who approves" }).press("Backspace");
  await pick(page, "Who approves", "Ana Ruiz", "Ben Ito");
  await add(page, "Delay", "Cooling off");
  await add(page, "Task for a person", "Pay");
  await pick(page, "Assignee", "Kit Larsen");
  await add(page, "End");

  await expect(page.locator("[data-kind=findings][data-tone=red]")).toHaveText("1");
  await button(page, "1 finding").click();
  await page.getByRole("button", { name: /Cooling off/ }).click();
  await input(page, "Duration").fill("24");
  await expect(button(page, "No findings")).toBeVisible();
  await expectAccessible(page);

  await button(page, "Try it").click();
  const trial = page.getByRole("dialog", { name: "Try it" });
  await button(trial, "Start the trial").click();
  await button(card(trial, "Vote").getByRole("listitem").filter({ hasText: "Ben Ito" }), "Approve").click();
  await button(trial, "Skip ahead").click();
  await expect(card(trial, "Pay")).toContainText("Kit Larsen");
  await expect(card(trial, "Internal variables")).toContainText("42");
  await expectAccessible(page);
  await button(trial, "Complete").click();
  await expect(trial).toContainText("The trial is over: Approved.");
  await button(trial, "Close").click();

  const publish = async (version) => {
    await confirm(page, "Publish");
    await expect(page).toHaveURL(/\/processes\/[^/]+$/);
    await expect(page.getByText(`Version ${version}`, { exact: true }).first()).toBeVisible();
    const { tasks } = await app.ok("POST", "/requests", { process: "editor-drawn" });
    return tasks.map(({ assignee }) => assignee);
  };
  await button(page, "Publish").click();
  expect(await publish(1)).toEqual(["ana", "ben"]);

  await button(page, "Edit").click();
  await page.waitForURL(/\/(flow|diagram)$/);
  await page.getByRole("link", { name: "BPMN", exact: true }).click();
  await select(page, "Vote");
  await pick(page, "Who approves", "Fay Chen");
  await button(page, "Publish").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(
    /Vote.*Asks.*Ana Ruiz, Ben Ito → Ana Ruiz, Ben Ito, Fay Chen$/,
  );
  expect(await publish(2)).toEqual(["ana", "ben", "cfo"]);

  await page.getByRole("link", { name: /Compare version 1/ }).click();
  await button(page, "Restore version 1").click();
  await button(page, "Publish").click();
  expect(await publish(3)).toEqual(["ana", "ben"]);
});

test("nothing is lost to another admin's save, a save with no answer, or a newer version", async ({ app, as }) => {
  const named = (name) => straight({ id: "editor-shared", name }, element("task", { id: "work" }));
  await app.ok("POST", "/processes", named("First"));
  const page = await as("admin");
  await openDraft(app, page, { process: "editor-shared" });

  // The save arrives, and its answer does not.
  await page.route("**/design/**", async (route) => {
    if (!route.request().postData()?.includes("Unanswered")) return route.fallback();
    await route.fetch();
    await route.abort();
  });
  await input(page, "Name").fill("Unanswered");
  await expect(page.getByRole("alert").filter({ hasText: "The server does not answer" })).toBeVisible();
  await page.unrouteAll();
  await input(page, "Name").fill("Answered");
  await saved(page);
  const { id, revision, name } = await draftOf(app, page);
  expect(name).toBe("Answered");

  await app.ok("PATCH", `/process-drafts/${id}`, { revision, xml: named("Theirs") });
  await app.ok("POST", "/processes", named("Newer"));
  await input(page, "Name").fill("Mine");
  await expect(page.getByRole("alert").filter({ hasText: "saved this draft while you were editing" })).toBeVisible();
  await button(page, "Keep mine as a separate draft").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Mine");
  const drafts = async () =>
    (await app.ok("GET", "/process-drafts?process=editor-shared")).items.map((draft) => draft.name);
  expect(await drafts()).toEqual(["Mine", "Theirs"]);

  await button(page, "Publish").click();
  await expect(page.getByRole("dialog")).toContainText("Newer → Mine");
  await confirm(page, "Publish over version 2");
  await expect(card(page, "Drafts")).toContainText("A newer version is published");
  expect(await drafts()).toEqual(["Theirs"]);

  await open(page, `/design/${id}/diagram`);
  await expect(input(page, "Name")).toHaveValue("Theirs");
  await app.ok("PATCH", `/process-drafts/${id}`, { revision: revision + 1, xml: named("Theirs again") });
  await input(page, "Name").fill("Left behind");
  await page.getByRole("link", { name: "Leave the draft" }).click();
  await expect(page.getByText("kept as a separate draft")).toBeVisible();
  expect(await drafts()).toEqual(["Left behind", "Theirs again"]);
});

test("the inbox loads neither the editors nor the charts", async ({ app, as }) => {
  await app.ok("POST", "/processes", straight("editor-light", userTask("look", "admin")));
  const request = await app.ok("POST", "/requests", { process: "editor-light" });
  const { id } = await app.ok("POST", "/process-drafts", { name: "Heavy" });
  /** A text that only that code has, and a page that needs it. */
  const heavy = {
    "bpmn-replace": [`/design/${id}/diagram`, ".djs-palette"],
    "var:contains(F, V)": [`/design/${id}/flow`, "main h1"],
    "recharts-wrapper": ["/reports", "main h1"],
  };
  const page = await as("admin");
  const marksAt = async (path, shown) => {
    await open(page, path);
    await page.locator(shown).first().waitFor();
    // In the page, whose cache has the scripts.
    return page.evaluate(async (marks) => {
      const scripts = performance.getEntriesByType("resource").filter(({ name }) => /\.js(\?|$)/.test(name));
      const texts = await Promise.all(scripts.map(async ({ name }) => (await fetch(name)).text()));
      return marks.filter((mark) => texts.some((text) => text.includes(mark)));
    }, Object.keys(heavy));
  };

  expect(await marksAt(`/inbox?request=${request.id}`, "[aria-current=step]")).toEqual([]);
  for (const [mark, where] of Object.entries(heavy)) expect(await marksAt(...where), where[0]).toContain(mark);
});
