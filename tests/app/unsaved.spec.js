import { addPeople } from "../support/app.js";
import { straight, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, confirm, expect, openProcess, pick, test } from "./fixtures.js";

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

test("a comment outlives its sign-in, its task and the right to see its request", async ({ app, as }) => {
  await addPeople(app, [{ id: "una" }, { id: "vic" }]);
  await app.ok("POST", "/processes", straight({ id: "parking", name: "Parking" }, userTask("grant", "una")));
  const [first, second] = [
    await app.ok("POST", "/requests", { process: "parking" }),
    await app.ok("POST", "/requests", { process: "parking" }),
  ];
  const days = { from: "2020-01-01", until: "2099-01-01" };
  await app.call("una", "POST", "/stand-ins", { standIn: "vic", ...days });

  const vic = await as("vic", `/inbox?request=${first.id}`);
  await button(vic, "Complete").click();
  await vic.getByLabel("Comment").fill("Only until March");
  await app.ok("POST", `/tasks/${first.tasks[0].id}/transfer`, { to: "zed", comment: "Moved" });
  await app.ok("POST", `/requests/${second.id}/copy`, { users: ["vic"] });
  await expect(vic.getByRole("alert").filter({ hasText: "Here is what you typed" })).toContainText("Only until March");

  const una = await as("una", `/requests/${second.id}`);
  await button(una, "Complete").click();
  await una.getByLabel("Comment").fill("Level two");
  const cookies = await una.context().cookies();
  await una.context().clearCookies({ name: /session/ });
  await button(una.getByRole("dialog"), "Complete").click();
  await expect(una.getByRole("dialog")).toContainText("Sign in again in another tab");
  await una.context().addCookies(cookies);
  await confirm(una, "Complete");
  await expect(una.getByRole("article")).toContainText("Level two");
  await expect(una.getByText("Here is what you typed")).toBeHidden();
});

test("a page asks before a link or signing out drops its edits", async ({ app, as }) => {
  await app.ok("POST", "/processes", straight({ id: "lockers", name: "Lockers" }, userTask("give", "zed")));
  const admin = await as("admin");
  await openProcess(admin, "Lockers");
  await admin.getByRole("radio", { name: /^Everyone/ }).check();
  await admin.getByRole("button", { name: /^Admin/ }).click();
  await admin.getByRole("menuitem", { name: "Sign out" }).click();
  await button(question(admin), "Keep editing").click();
  await admin.getByRole("link", { name: "New request" }).click();
  await button(question(admin), "Discard").click();
  await expect(admin).toHaveURL(/new$/);
});
