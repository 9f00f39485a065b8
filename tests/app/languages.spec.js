import words from "../../messages/zh-CN/index.ts";
import { expectAccessible } from "./accessibility.js";
import { englishOn } from "./english.js";
import { button, confirm, expect, open, pick, searched, test } from "./fixtures.js";

const tab = (page, name) =>
  page.getByRole("navigation", { name: "Parts of the process" }).getByRole("link", { name }).click();

test("a template is translated, reworded and redrawn, and a Chinese reader meets no English", async ({ app, as }) => {
  const admin = await as("admin", "/design/new");
  await admin.getByRole("button", { name: /^Leave/ }).click();
  await admin.getByRole("dialog").getByLabel("Name").fill("Time away");
  await pick(admin, "People team", "Kit Larsen");
  await pick(admin, "with no manager", "Ben Ito");
  await confirm(admin, "Create");
  await admin.getByLabel("Description").fill("Any day that you are not here.");

  await tab(admin, "Settings");
  await admin.getByRole("link", { name: "Edit Chinese" }).click();
  await expect(admin.getByText("Translated from “Annual, sick and personal leave.”")).toBeVisible();
  await expectAccessible(admin);
  await admin.getByLabel("Only what is left to do").check();
  await expect(admin.getByRole("textbox")).toHaveCount(2);
  await admin.getByLabel("Time away").fill("休假");
  await admin.keyboard.press("Enter");
  await admin.keyboard.press("ControlOrMeta+A");
  await admin.keyboard.insertText("不在岗的日子。");
  await expect(admin.getByText("Translated from")).toBeHidden();

  await tab(admin, "BPMN");
  await admin.locator(".djs-shape", { hasText: "Manager" }).first().click();
  await admin.getByRole("textbox", { name: "Name", exact: true }).fill("Line manager");
  await admin.keyboard.press("Tab");
  await button(admin, "Publish").click();
  const publishing = admin.getByRole("dialog");
  await expect(publishing).toContainText("Reworded since it was translated: Line manager.");
  await publishing.getByRole("button", { name: "Show me" }).click();
  await expect(admin.getByLabel("Line manager")).toHaveValue("直属上级");
  await button(admin, "Still right").click();
  await button(admin, "Publish").click();
  await confirm(admin, "Publish");

  const readChinese = async (page, path) => {
    await page.context().addCookies([{ name: "locale", value: "zh-CN", url: app.url }]);
    await open(page, path);
  };
  const english = async (page) => (await englishOn(page)).filter((text) => !/Ana Ruiz|Ben Ito|Kit Larsen/.test(text));
  const ana = await as("ana");
  await readChinese(ana, searched("/new", "休假"));
  await ana.getByRole("link", { name: /^休假/ }).click();
  await ana.getByLabel("假期类型").selectOption("病假");
  await expect(ana.getByText("病假证明")).toBeVisible();
  await expect(ana.getByRole("region", { name: words.route.title })).toContainText("直属上级");
  expect(await english(ana)).toEqual([]);
});
