import { readFile } from "node:fs/promises";
import { bpmn, chain, end, extensions, form, start, stepSettings, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, openProcess, searched, test } from "./fixtures.js";

const money = { type: "money", currency: "USD" };
const access = (fields) => extensions(stepSettings({ fields }));
const trip = bpmn(
  { id: "trip", name: "Trip" },
  start(
    form(
      { name: "purpose", label: "Purpose", type: "text", required: true },
      { name: "card", label: "Card number", type: "text" },
      { name: "period", label: "Dates", type: "date-range", required: true },
      {
        ...{ name: "costs", label: "Costs", type: "lines", required: true },
        columns: [
          { name: "price", label: "Price", ...money, required: true },
          { name: "receipt", label: "Receipt", type: "files", accept: [".pdf"] },
        ],
      },
      { name: "total", label: "Total", type: "total", of: "costs", column: "price" },
      { name: "why", label: "Why so much", type: "text", required: true, when: { field: "total", atLeast: 100 } },
    ),
  ),
  userTask(
    "check",
    "ana",
    {},
    access([
      { name: "card", access: "hidden" },
      { name: "costs", access: "editable" },
    ]),
  ),
  [end(), chain("start", "check", "end")],
);
const file = (name) => ({ name, mimeType: "application/pdf", buffer: Buffer.from("%PDF taxi") });
const line = (page, number) => page.getByRole("group", { name: `Line ${number}`, exact: true });

test("on a phone, lines and files are saved as a draft, submitted, and corrected by an approver", async ({
  app,
  as,
}) => {
  await app.ok("POST", "/processes", trip);
  const admin = await as("admin");
  await openProcess(admin, "Trip");
  await admin.getByRole("link", { name: "Start a request" }).click();
  await admin.setViewportSize({ width: 375, height: 740 });
  await admin.getByLabel("Purpose").fill("Trade fair");
  await admin.getByLabel("Card number").fill("4000-7777");
  await admin.getByLabel("First day").fill("2031-03-03");
  await admin.getByLabel("Last day").fill("2031-03-01");
  await line(admin, 1).getByLabel("Price").fill("99.9");
  await expect(admin.getByLabel("Why so much")).toBeHidden();
  await button(admin, "Add a line").click();

  // While a file is on its way, typing is kept and the form does not leave without it.
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  await admin.route("**/files?*", (route) => arrival.then(() => route.continue()));
  await line(admin, 2)
    .getByLabel("Receipt")
    .setInputFiles([file("notes.txt"), file("出租车.pdf")]);
  await expect(admin.getByText("notes.txt does not fit here. Use .pdf.")).toBeVisible();
  await line(admin, 2).getByLabel("Price").fill("0.2");
  await expect(admin.locator("form:invalid")).toHaveCount(1);
  arrive();
  await expect(admin.getByRole("link", { name: "出租车.pdf" })).toBeVisible();
  await expect(admin.getByLabel("Total")).toHaveText("$100.10");

  await button(admin, "Save draft").click();
  await expect(admin.getByText("Draft saved")).toBeVisible();
  await open(admin, "/new");
  await card(admin, "Drafts").getByRole("link", { name: "Trade fair" }).click();
  await button(admin, "Submit").click();
  await expect(admin.getByText("The last day is before the first.")).toBeVisible();
  await expectAccessible(admin);
  await admin.getByLabel("Last day").fill("2031-03-05");
  await admin.getByLabel("Why so much").fill("Late booking");
  await button(admin, "Submit").click();
  await expect(card(admin, "Details")).toContainText(
    /4000-7777.*Mar 3\s–\s5, 2031 \(3 days\).*\$100\.10.*Late booking/,
  );
  await expectAccessible(admin);

  const ana = await as("ana", "/inbox?search=Trade");
  await expect(card(ana, "Details")).toContainText("$100.10");
  const id = new URL(admin.url()).searchParams.get("request");
  for (const path of [`/inbox?request=${id}`, `/requests/${id}`]) {
    const payload = await (await ana.request.get(path)).text();
    expect([payload.includes("Late booking"), payload.includes("4000-7777")]).toEqual([true, false]);
  }
  await ana.getByRole("link", { name: "出租车.pdf" }).click();
  const [download] = await Promise.all([
    ana.waitForEvent("download"),
    ana.getByRole("link", { name: "Download" }).first().click(),
  ]);
  expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual([
    "出租车.pdf",
    "%PDF taxi",
  ]);
  expect((await ana.request.get(download.url())).headers()["content-security-policy"]).toMatch(/^sandbox;/);
  await button(ana.getByRole("dialog"), "Close").click();
  await button(ana, "Complete").click();
  await button(ana, "Remove line 1").click();
  await expect(ana.getByRole("dialog").getByLabel("Total")).toHaveText("$0.20");
  await confirm(ana, "Complete");
  await expect(card(admin, "Details")).toContainText(/出租车.pdf.*Total\$0\.20$/);

  await open(admin, "/new");
  await expect(card(admin, "Drafts").getByText("Trip")).toBeHidden();
  await open(admin, searched("/new", "Trip"));
  await admin.getByRole("link", { name: "Trip" }).click();
  await button(admin, "Save draft").click();
  await expect(admin.getByText("Draft saved")).toBeVisible();
  await admin.getByRole("main").getByRole("link", { name: "New request" }).click();
  await button(admin, "Delete this draft of Trip").click();
  await confirm(admin, "Delete");
  await expect(card(admin, "Drafts").getByText("Trip")).toBeHidden();
});

test("the pages' upload refuses a file that is too large, another site's form, and a stranger", async ({ app, as }) => {
  const { request } = await as("ben");
  const refusalOf = async (data, type = "application/octet-stream") =>
    (await (await request.post("/files?name=a.pdf", { data, headers: { "content-type": type } })).json()).refused?.code;
  expect(await refusalOf(Buffer.alloc(10 * 2 ** 20))).toBeUndefined();
  expect(await refusalOf(Buffer.alloc(10 * 2 ** 20 + 1))).toBe("too-large");
  expect(await refusalOf("x", "text/plain")).toBe("invalid-input");
  const signedOut = await fetch(`${app.url}/files?name=a.pdf`, { method: "POST", body: "x" });
  expect((await signedOut.json()).refused.code).toBe("unauthenticated");
});
