import { expectAccessible } from "./accessibility.js";
import { button, expect, pick, test } from "./fixtures.js";

const question = (page) => page.getByRole("dialog", { name: "Discard your changes?" });

test("a dialog asks before Escape, its close button or Back drops what was picked or typed", async ({ as }) => {
  const zed = await as("zed", "/notifications");
  await zed.getByRole("link", { name: "Stand-ins" }).click();
  const begin = () => button(zed, "Name a stand-in").first().click();
  const dialog = zed.getByRole("dialog", { name: /Zed Adler/ });
  await begin();
  await dialog.getByLabel("First day").click();
  await expect(zed.getByRole("group", { name: "Calendar" })).toBeVisible();
  await zed.keyboard.press("Escape");
  await expect(zed.getByRole("group", { name: "Calendar" })).toBeHidden();
  await zed.keyboard.press("Escape");
  await expect(zed.getByRole("dialog")).toHaveCount(0);

  await begin();
  await pick(zed, "Stand-in", "Ana Ruiz");
  await button(dialog, "Close").click();
  await button(question(zed), "Keep editing").click();
  const [first, last] = [dialog.getByLabel("First day"), dialog.getByLabel("Last day")];
  await first.fill("1/5/2036");
  await first.blur();
  await expect(dialog).toContainText("Is that January 5, 2036 or May 1, 2036?");
  await first.fill("２０３６年1月5日");
  await last.press("ArrowDown");
  await expect(button(zed, "January 5, 2036")).toBeFocused();
  await zed.keyboard.press("ArrowRight");
  await expectAccessible(zed);
  await zed.keyboard.press("Enter");
  await expect(first).toHaveValue("2036-01-05");
  await expect(last).toHaveValue("2036-01-06");

  await zed.keyboard.press("Escape");
  await expect(button(question(zed), "Keep editing")).toBeFocused();
  await zed.keyboard.press("Escape");
  await expect(question(zed)).toBeHidden();
  await expect(last).toBeFocused();
  await zed.evaluate(() => history.back());
  await button(question(zed), "Discard").click();
  await expect(zed).toHaveURL(/notifications$/);
});
