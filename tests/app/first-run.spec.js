import { test } from "@playwright/test";
import { startApp } from "../support/app.js";
import { expectAccessible } from "./accessibility.js";
import { compileScriptsOnce } from "./compiled-once.js";
import { button, confirm, expect, opening, pick, signIn } from "./fixtures.js";

test("the printed link creates the first admin once, who adds a person and a group", async ({ page }) => {
  const app = await startApp({ COUNTERSIGN_ADMIN_PASSWORD: "" });
  try {
    await compileScriptsOnce(page);
    await page.goto(`${app.url}/setup?token=guessed`);
    await expect(page.getByText("Nobody has an account yet")).toBeVisible();
    const [link] = /\S+\/setup\?token=\S+/.exec(app.output());
    await page.goto(link);
    await page.getByLabel(/^Name/).fill("Mia Berg");
    await page.getByLabel("Sign-in name").fill("mia");
    await page.getByLabel(/^Password/).fill("short");
    await button(page, "Create the admin").click();
    await expect(page.getByText("Use 8 to 200 characters.")).toBeVisible();
    await expect(page.getByText("must have at least 8")).toBeHidden();
    // What was typed outlives a change of language.
    await button(page, "简体中文").click();
    await button(page, "English").click();
    await expect(page.getByLabel("Sign-in name")).toHaveValue("mia");
    await expectAccessible(page);
    await page.getByLabel(/^Password/).fill("long enough now");
    await opening(page, () => button(page, "Create the admin").click());
    await expect(page.getByText("No processes yet")).toBeVisible();

    await page.getByRole("link", { name: "People" }).click();
    await button(page, "Add a person").click();
    await page.getByLabel(/^Name/).fill("王小明");
    await page.getByLabel("Sign-in name").fill("小明");
    await page.getByLabel("Password", { exact: true }).fill("他的密码很长很长很长");
    await pick(page, "Manager", "Mia Berg");
    await confirm(page, "Save");
    await page.getByRole("link", { name: "Groups" }).click();
    await button(page, "Add a group").click();
    await page.getByLabel(/^Name/).fill("Finance");
    await page.getByLabel(/^Id/).fill("finance");
    await pick(page, "Members", "王小明");
    await confirm(page, "Save");
    await page.getByRole("link", { name: "People" }).click();
    await expect(page.getByRole("row", { name: "王小明" })).toContainText("MemberMia BergFinance");

    await page.getByRole("button", { name: "Mia Berg Admin" }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await page.waitForURL(/sign-in/);
    await page.goto(link);
    await signIn(page, "小明", "他的密码很长很长很长");
    await page.getByRole("button", { name: "王小明" }).click();
    await page.getByRole("menuitem", { name: "简体中文" }).click();
    await expect(page.getByText("暂无待办")).toBeVisible();
  } finally {
    await app.stop();
  }
});
