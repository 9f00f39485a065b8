import { readFile } from "node:fs/promises";
import { parse } from "csv-parse/sync";
import { panel, process } from "../server/monitoring/models.js";
import { policy } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, openProcess, test } from "./fixtures.js";

const fields = [
  { name: "purpose", label: "Purpose", type: "text" },
  { name: "sum", label: "Sum", type: "money", currency: "CNY" },
  { name: "payee", label: "Payee's account", type: "text" },
];
const account = "6222020200112233445";
const board = panel("board", ["ana", "ben", "cy", "di", "cfo"], {
  rule: policy("percentage", { share: "60%" }),
  fields: [{ name: "payee", access: "hidden" }],
});

async function exported(page, sheet) {
  await button(page, "Export").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: `${sheet} (CSV)` }).click(),
  ]);
  return parse(await readFile(await download.path()), { bom: true, columns: true });
}

/** The text of the scripts that a page loads. */
async function scriptsOf(page, path) {
  await open(page, path);
  const urls = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  const texts = urls.filter((url) => /\.js(\?|$)/.test(url)).map(async (url) => (await fetch(url)).text());
  return (await Promise.all(texts)).join();
}

test("a rule changes, an auditor exports the quarter and prints a request, and a copied reader finds no hidden field", async ({
  app,
  as,
}) => {
  await app.ok("POST", "/processes", process({ id: "research", name: "Research fund" }, fields, board));
  const start = (purpose) =>
    app.ok("POST", "/requests", { process: "research", variables: { purpose, sum: "90000.10", payee: account } });
  const before = await start("实验室改造");
  const admin = await as("admin");
  await openProcess(admin, "Research fund");
  await admin.getByRole("link", { name: "Edit policy" }).click();
  await admin.getByLabel("Share", { exact: true }).fill("2/3");
  await button(admin, "Publish version 2").click();
  await expect(card(admin, "Versions")).toContainText("Version 2");
  const after = await start("=1+1");
  for (const { tasks } of [before, after])
    for (const { id, assignee } of tasks.slice(0, 3)) await app.call(assignee, "POST", `/tasks/${id}/approve`);
  await app.ok("POST", `/requests/${before.id}/copy`, { users: ["zed"] });

  const audrey = await as("audrey");
  expect(await scriptsOf(audrey, "/inbox")).not.toContain("recharts");
  expect(await scriptsOf(audrey, "/reports")).toContain("recharts");
  await audrey.getByLabel("Process").selectOption("Research fund");
  const today = new Date();
  const quarter = `${today.getUTCFullYear()}-Q${Math.floor(today.getUTCMonth() / 3) + 1}`;
  await audrey.getByLabel("Period").selectOption(quarter);
  await expect(audrey).toHaveURL(new RegExp(`process=.+&period=${quarter}`));
  await expect(card(audrey, "Volume")).toContainText("2 started and 1 ended");
  await card(audrey, "Outcomes").getByText("Show as a table").click();
  await expect(card(audrey, "Outcomes").getByRole("row")).toHaveText([/Status/, /Approved150%/, /In progress150%/]);
  await expectAccessible(audrey);
  expect(await exported(audrey, "Requests and their values")).toMatchObject([
    {
      Version: "1",
      Status: "Approved",
      Purpose: "实验室改造",
      "Sum (CNY)": "90000.10",
      "Payee's account": `'${account}`,
    },
    { Version: "2", Status: "In progress", Purpose: "'=1+1" },
  ]);
  const voters = ["Ana Ruiz", "Ben Ito", "Cy Okoye"];
  expect((await exported(audrey, "Votes on those requests")).map((row) => `${row.By}: ${row.Rule}`)).toEqual(
    ["60%", "2/3"].flatMap((share) => voters.map((name) => `${name}: At least ${share} must approve`)),
  );

  await card(audrey, "Outcomes").getByRole("link", { name: "Approved" }).click();
  await expect(audrey.getByRole("table").getByRole("link")).toHaveText([/^Research fund/]);
  await audrey.getByRole("table").getByRole("link").click();
  const [pack] = await Promise.all([
    audrey.waitForEvent("download"),
    audrey.getByRole("link", { name: "Audit pack" }).click(),
  ]);
  const { key } = await app.ok("GET", "/evidence-key");
  await expect(audrey.getByLabel("Command")).toHaveValue(`countersign verify ${pack.suggestedFilename()} --key=${key}`);
  await confirm(audrey, "Done");
  await audrey.getByRole("link", { name: "Printable record" }).click();
  await expect(card(audrey, "Rules")).toContainText(/At least 60% must approve.*Accepted.*3 of 5 approved/);
  await expect(card(audrey, "Votes").getByRole("row")).toContainText(["Who", ...voters]);
  await expectAccessible(audrey);
  await audrey.emulateMedia({ media: "print" });
  await expect(card(audrey, "Details").getByText(account)).toBeVisible();
  await expect(audrey.getByRole("navigation")).toBeHidden();
  await expect(button(audrey, "Print")).toBeHidden();

  const zed = await as("zed");
  const path = `/requests/${before.id}`;
  for (const page of ["/inbox?tab=copied", path, `${path}/record`]) {
    await open(zed, page);
    await expect(zed.getByRole("main")).toContainText("实验室改造");
    expect(await zed.content()).not.toMatch(new RegExp(`${account}|Payee`));
  }
  await open(zed, `/inbox?tab=copied&search=${account}`);
  await expect(zed.getByText("No match in any tab")).toBeVisible();
  for (const call of [path, `${path}/record`])
    expect(JSON.stringify((await app.call("zed", "GET", call)).body)).toMatch(
      new RegExp(`^(?!.*${account}).*实验室改造`),
    );
  expect((await zed.request.get("/reports/export?sheet=requests")).status()).toBe(404);
});
