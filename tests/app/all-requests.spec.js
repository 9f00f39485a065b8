import { readFile } from "node:fs/promises";
import { panel, process } from "../server/monitoring/models.js";
import { sheetsOf } from "../support/workbooks.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, expect, open, test } from "./fixtures.js";

const trips = (currency) =>
  process(
    { id: "looked-back", name: "Journeys looked back on" },
    [
      { name: "order", label: "Order", type: "text" },
      { name: "fare", label: "Fare", type: "money", currency },
      { name: "on", label: "Day", type: "date" },
    ],
    panel("vote", ["zed"]),
  );

test("an auditor narrows a process's requests by an amount, sorts them, reads their sum, and exports what she sees", async ({
  app,
  as,
}) => {
  const file = (order, fare, on) =>
    app.ok("POST", "/requests", { process: "looked-back", variables: { order, fare, on } });
  await app.ok("POST", "/processes", trips("USD"));
  await file("in dollars", "2000", "2030-01-01");
  await app.ok("POST", "/processes", trips("EUR"));
  await file("004711", "1200.50", "2030-01-03");
  await file("=1+1", "3000.10", "2030-01-02");
  await file("cheap", "5", "2030-01-04");

  const page = await as("audrey", "/requests");
  await page.getByLabel("Process", { exact: true }).selectOption({ label: "Journeys looked back on" });
  const totals = card(page, "Totals");
  await expect(totals).toContainText("4 requests");
  await expect(totals).toContainText("Fare €4,205.60 + $2,000.00");

  await button(page, "Add a filter").click();
  await page.getByRole("menuitem", { name: "Fare" }).click();
  await expect(page.getByLabel("Fare at least")).toBeFocused();
  await page.keyboard.type("1,200.50");
  await expect(totals).toContainText("3 requests");
  await page.getByLabel("Currency of “Fare”").selectOption("EUR");
  await expect(totals).toContainText(/2 requests\s*Fare €4,200.60/);

  await button(page, "Columns").click();
  await page.getByRole("group", { name: "Show" }).getByLabel("Day").check();
  await page.keyboard.press("Escape");
  await button(page, "Day").click();
  const rows = page.getByRole("row").filter({ has: page.getByRole("link") });
  await expect(rows).toContainText([/004711.*Jan 3, 2030/, /=1\+1.*Jan 2, 2030/]);
  await expect(page.getByRole("columnheader", { name: "Day" })).toHaveAttribute("aria-sort", "descending");
  await expectAccessible(page);

  await button(page, "Export").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "The columns that are shown" }).click(),
  ]);
  const { "All requests": sheet } = await sheetsOf(await readFile(await download.path()));
  expect(sheet.map((row) => row.slice(2, 5))).toEqual([
    ["Order", "Fare (EUR)", "Day"],
    ["004711", 1200.5, new Date("2030-01-03")],
    ["=1+1", 3000.1, new Date("2030-01-02")],
  ]);

  // The browser remembers the columns of each process.
  await open(page, "/requests");
  await page.getByLabel("Process", { exact: true }).selectOption({ label: "Journeys looked back on" });
  await expect(button(page, "Day")).toBeVisible();
  await page.evaluate(() => localStorage.clear());
});
