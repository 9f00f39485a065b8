import { addPeople } from "../support/app.js";
import { bpmn, chain, end, form, start, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, expect, open, opening, searched, test } from "./fixtures.js";

const columns = [
  { name: "day", label: "Day", type: "date" },
  { name: "price", label: "Price", type: "money", currency: "CNY", required: true },
];
const fields = [
  { name: "purpose", label: "Purpose", type: "text", required: true },
  { name: "centre", label: "Cost centre", type: "text" },
  { name: "costs", label: "Costs", type: "lines", required: true, columns },
  { name: "total", label: "Total", type: "total", of: "costs", column: "price" },
  { name: "receipts", label: "Receipts", type: "files" },
];
const claim = (key, asked = fields) =>
  bpmn(key, start(form(...asked)), userTask("check", "zed"), end(), chain("start", "check", "end"));

/** Publishes a process, and opens its form as a member of the same name. */
async function begin({ app, as }, key) {
  await addPeople(app, [{ id: key }]);
  await app.ok("POST", "/processes", claim(key));
  await app.ok("PATCH", `/processes/${key}/access`, { everyoneMayStart: true });
  const page = await as(key, searched("/new", key));
  await page.getByRole("main").getByRole("link", { name: key }).click();
  const count = async () => (await app.ok("GET", `/requests?process=${key}`)).items.length;
  return { page, count };
}

const isKept = (page) => expect(page.getByText("Kept as a draft")).toBeVisible();

test("a claim is typed as people type, keeps itself with a file that is on its way, and is filed again", async ({
  app,
  as,
}) => {
  const { page, count } = await begin({ app, as }, "fares");
  await button(page, "Submit").click();
  await expect(page.getByText("Some fields need another look")).toBeVisible();
  await expect(page.getByLabel("Price")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Purpose").fill("Trade fair");
  await page.getByLabel("Day").fill("2026/1/4");
  await expect(page.getByLabel("Price")).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByText("Some fields need another look")).toBeVisible();
  await page.getByLabel("Price").fill("1,20");
  await expect(page.getByLabel("Total")).toHaveText("—");
  await page.getByLabel("Price").pressSequentially("0.50");
  await expect(page.getByLabel("Total")).toHaveText("CN¥1,200.50");
  await expect(page.getByText("Some fields need another look")).toBeHidden();
  await page.getByLabel("Price").press("Enter");
  await page.getByLabel("Day").fill("2026/1/5");
  await page.getByLabel("Cost centre").fill("CC-7");

  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  await page.route("**/files?*", (route) => arrival.then(() => route.continue()));
  await page
    .getByLabel("Receipts")
    .setInputFiles({ name: "taxi.txt", mimeType: "text/plain", buffer: Buffer.from("Taxi") });
  await page.getByRole("main").getByRole("link", { name: "New request" }).click();
  await expect(page.getByText("Finishing the upload first")).toBeVisible();
  arrive();
  await card(page, "Drafts").getByRole("link", { name: "Trade fair" }).click();
  await expect(button(page, "Remove taxi.txt")).toBeVisible();
  expect(await count()).toBe(0);
  await button(page, "Submit").click();
  await expect(card(page, "Details")).toContainText(/Trade fair.*CC-7.*Jan 5, 2026.*CN¥1,200\.50.*taxi\.txt/);

  await app.ok("POST", "/processes", claim("fares", fields.toSpliced(1, 1)));
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "File again" }).click();
  await expect(page.getByRole("main")).toContainText("could not be carried over:Cost centre: CC-7");
  await expectAccessible(page);
  await page.getByLabel("Price").fill("￥１０，０００");
  await button(page, "Submit").click();
  await expect(card(page, "Details")).toContainText(/Trade fair.*CN¥10,000\.00/);
  const file = await page.getByRole("link", { name: "taxi.txt" }).getAttribute("href");
  expect([await (await page.request.get(file)).text(), await count()]).toEqual(["Taxi", 2]);
});

test("a lost answer, and one draft in two tabs, file once and lose nothing", async ({ app, as }) => {
  const { page: first, count } = await begin({ app, as }, "hotels");
  await first.getByLabel("Purpose").fill("Two nights");
  await isKept(first);
  await first.route("**/new/*", (route) => route.abort());
  await first.getByLabel("Price").fill("800");
  await first.getByRole("main").getByRole("link", { name: "New request" }).click();
  await button(first, "Keep editing").click();
  await expect(first.getByText("your last changes are not saved yet")).toBeVisible();
  await first.unrouteAll();
  await isKept(first);
  const address = first.url();
  const second = await as("hotels", address);
  await first.getByLabel("Price").fill("900");
  await button(first, "Save draft").click();
  await expect(first.getByText("Draft saved")).toBeVisible();
  await second.getByLabel("Cost centre").fill("CC-2");
  await expect(second.getByText("Both versions are kept under Drafts")).toBeVisible();

  let isLost = false;
  await first.route("**/new/*", async (route) => {
    if (isLost || !route.request().postData()?.includes("submitStartForm")) return route.continue();
    await route.fetch();
    isLost = true;
    await route.abort();
  });
  await button(first, "Submit").click();
  await expect(first.getByText("The server did not answer. Try again")).toBeVisible();
  await button(first, "Submit").click();
  await expect(first.getByText("This was already submitted")).toBeVisible();
  await expect(card(first, "Details")).toContainText("CN¥900.00");
  await open(first, address);
  await expect(card(first, "Details")).toContainText("CN¥900.00");

  await button(second, "Submit").click();
  await expect(
    second.getByText("with other values for Cost centre and Costs. What you see here was not sent."),
  ).toBeVisible();
  await opening(second, () => second.reload());
  await expect(second.getByLabel("Cost centre")).toHaveValue("CC-2");
  expect(await count()).toBe(1);
  await button(second, "Submit as a second request").click();
  await expect(card(second, "Details")).toContainText(/CC-2.*CN¥800\.00/);
  expect(await count()).toBe(2);
});
