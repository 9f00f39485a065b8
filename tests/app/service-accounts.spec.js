import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, test } from "./fixtures.js";

test("an admin makes an account and a token, which is shown once and works until it is revoked", async ({
  app,
  as,
}) => {
  const page = await as("admin", "/service-accounts");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.setViewportSize({ width: 375, height: 740 });
  await button(page, "Add an account").click();
  await page.getByLabel(/^Name/).fill("Ledger <b>");
  await page.getByLabel(/^Id/).fill("led:ger");
  await button(page, "Save").click();
  await expect(page.getByText("Use up to 100 characters")).toBeVisible();
  await expect(page.getByRole("dialog")).not.toContainText("must not be empty");
  await page.getByLabel(/^Id/).fill("ledger");
  await confirm(page, "Save");

  const account = card(page, "Ledger <b>");
  await button(account, "Create a token").click();
  await page.getByLabel(/^Name/).fill("Nightly import");
  await page.getByRole("radio", { name: "Full" }).check();
  await page.keyboard.press("Enter");
  await expect(button(page, "Copy")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(button(page, "Copied")).toBeVisible();
  const secret = await page.evaluate(() => navigator.clipboard.readText());
  await expect(page.getByLabel("Token", { exact: true })).toHaveValue(secret);
  await expectAccessible(page);
  await confirm(page, "Done");
  await expect(button(account, "Create a token")).toBeFocused();
  await expect(account).toContainText("Never used");

  const call = async () =>
    (await app.call("", "GET", "/inbox", undefined, { authorization: `Bearer ${secret}` })).status;
  expect(await call()).toBe(200);
  await open(page, "/service-accounts");
  await expect(account).toContainText("Last used");
  expect(await page.content()).not.toContain(secret);
  await expectAccessible(page);
  await button(account, "Revoke “Nightly import”").click();
  await confirm(page, "Revoke");
  await expect(account).toContainText("It has no token");
  expect(await call()).toBe(401);
  await button(account, "Delete “Ledger <b>”").click();
  await confirm(page, "Delete");
  await expect(account).toBeHidden();
  expect(app.output()).not.toContain(secret);
});
