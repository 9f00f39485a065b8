import { note, panel, posting, process } from "../server/monitoring/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, pick, test } from "./fixtures.js";

test("an admin goes from the live diagram to what is failed or stuck, and fixes it with reasons", async ({
  app,
  as,
}) => {
  await app.ok("POST", "/processes", posting({ id: "stock-posting", name: "Stock posting" }));
  await app.ok(
    "POST",
    "/processes",
    process({ id: "stock-count", name: "Stock count" }, note, panel("count", ["a-leaver", "ana"])),
  );
  const start = (key, text) => app.ok("POST", "/requests", { process: key, variables: { note: text } });
  const failing = await start("stock-posting", "ten");
  const counts = [await start("stock-count"), await start("stock-count")];
  await app.ok("POST", `/tasks/${counts[0].tasks[1].id}/transfer`, { to: "ben" });

  const page = await as("admin", "/operations?view=diagram");
  const dialog = page.getByRole("dialog");
  const giveReason = (reason) => dialog.getByLabel("Reason").fill(reason);
  await page.getByLabel("Process").selectOption("Stock posting");
  await card(page, "Stock posting").getByRole("link", { name: "1 failed at Post" }).click();
  await expect(page.getByText("Failed at “Post”")).toBeVisible();
  await page.getByRole("button", { name: /^More fixes for Stock posting/ }).click();
  await page.getByRole("menuitem", { name: "Correct" }).click();
  await expect(dialog.getByLabel("note")).toHaveValue("ten");
  await dialog.getByLabel("note").fill("10");
  await giveReason("Typed as a word");
  await expectAccessible(page);
  await confirm(page, "Correct");

  await open(page, "/operations?view=failed");
  await page.getByRole("button", { name: /^Retry: Stock posting/ }).click();
  await button(dialog, "Retry").click();
  await expect(dialog.getByLabel("Reason")).toBeFocused();
  await giveReason("It is a number now");
  await confirm(page, "Retry");
  await open(page, `/requests/${failing.id}`);
  await expect(card(page, "Timeline")).toContainText(
    /Admin.*changed note.*Typed as a word.*retried “Post”.*It is a number now.*Completed/,
  );

  await page.setViewportSize({ width: 375, height: 740 });
  await open(page, "/operations");
  await page.getByLabel("Process").selectOption("Stock count");
  await expect(page.getByRole("table").getByRole("link")).toHaveText([/^Stock count/, /^Stock count/]);
  await expect(page).toHaveURL(/process=/);
  await page.getByLabel("Select all on this page").check();
  await expectAccessible(page);
  await button(page.getByRole("toolbar"), "Reassign").click();
  await pick(page, "New holder", "Ben Ito");
  await giveReason("They have left");
  await button(dialog, "Reassign").click();
  await expect(dialog).toContainText(/1 done, 1 skipped.*already has a seat.*Reassigned/);
  await confirm(page, "Done");
  await expect(page.getByRole("table").getByRole("link")).toHaveCount(1);

  const audrey = await as("audrey");
  await open(audrey, page.url());
  await expect(audrey.getByRole("table").getByRole("link")).toHaveText([/^Stock count/]);
  await expect(audrey.getByRole("main").locator("button, input")).toHaveCount(0);
  await app.ok("POST", "/operations/interventions", {
    action: "cancel",
    ids: counts.map(({ id }) => id),
    reason: "Done",
  });
  await expect(audrey.getByText("Nothing is stuck")).toBeVisible();
});
