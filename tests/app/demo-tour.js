import { expect } from "@playwright/test";
import { freePort } from "../support/postgres.js";
import { seriousViolations } from "./accessibility.js";
import { compileScriptsOnce } from "./compiled-once.js";
import { englishOn, plainPages } from "./english.js";
import { button, open, opening, searched } from "./fixtures.js";

/** The demo must leave a real database alone: this one does not exist. */
export const missingDatabase = async () => ({ DATABASE_URL: `postgres://127.0.0.1:${await freePort()}/none` });

/** These quote what the engine stored in English. */
const otherViews = ["/operations?view=failed", "/operations?view=work"];

/** Visits every page of a new demo, each of which must be accessible, fit and keep to its language. `cfo` and `admin` are their names. */
export async function tour(browser, app, { lang, words, viewport, colorScheme, cfo, admin }) {
  const context = await browser.newContext({
    baseURL: app.url,
    locale: lang,
    viewport,
    colorScheme,
    reducedMotion: "reduce",
  });
  const page = await context.newPage();
  await compileScriptsOnce(page);
  const faults = [];
  const seen = new Set();
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.message}`));
  page.on("console", (message) => message.type() === "error" && faults.push(`${page.url()}: ${message.text()}`));

  async function check(shown) {
    await expect(shown).toBeVisible();
    await expect(page).toHaveTitle(/Countersign/);
    for (const { id, nodes } of await seriousViolations(page)) faults.push(`${page.url()}: ${id} at ${nodes[0].html}`);
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
      faults.push(`${page.url()} is too wide`);
    await checkLanguage();
  }
  async function checkLanguage() {
    seen.add(page.url().replace(app.url, ""));
    if (lang !== "en") for (const text of await englishOn(page)) faults.push(`${page.url()} says “${text}”`);
  }
  const become = async (name) => {
    await page.goto("/sign-in");
    await opening(page, () => page.getByRole("button", { name }).click());
  };
  const diagram = page.locator(".djs-shape").first();
  const firstRow = page.getByRole("table").getByRole("link").first();

  try {
    await page.goto("/sign-in");
    await check(page.getByText(words.signIn.demoText));
    await become(cfo);
    const rows = page.getByRole("list", { name: words.inbox.todo }).getByRole("link");
    await expect(rows).toHaveCount(5);
    await check(rows.first());
    await rows.first().click();
    await button(page, words.diagram.title).click();
    await check(diagram);
    await button(page, words.actions.approve).click();
    await check(page.getByRole("dialog"));
    await open(page, "/new");
    await check(page.getByText(words.catalogue.subtitle));
    await page.locator('main a[href^="/new/"]').first().click();
    await button(page, words.catalogue.submit).click();
    await check(page.getByText(words.refusals["invalid-form"]));

    await become(admin);
    await check(page.getByText(words.inbox.empty.todo));
    await open(page, "/requests");
    await check(firstRow);
    await open(page, "/requests?status=needs-owner");
    await firstRow.click();
    await button(page, words.request.assign).click();
    await check(page.getByRole("dialog"));
    await open(page, "/processes");
    await check(firstRow);
    await open(page, searched("/processes", "purchase"));
    await check(page.getByRole("searchbox"));
    await firstRow.click();
    const editPolicy = page.getByRole("link", { name: words.processes.editPolicy }).nth(1);
    await check(editPolicy);
    await editPolicy.click();
    await check(page.getByRole("table"));
    for (const path of ["/account", "/people/import", "/notifications", "/webhooks"]) {
      await open(page, path);
      await check(page.getByRole("heading", { level: 1 }));
    }
    for (const path of ["/departments", "/groups", "/people"]) {
      await open(page, path);
      await check(page.getByRole("table"));
      await page.getByRole("table").getByRole("button").last().click();
      await check(page.getByRole("dialog"));
    }
    for (const path of lang === "en" ? [] : [...plainPages, ...otherViews].filter((each) => !seen.has(each))) {
      await open(page, path);
      await checkLanguage();
    }
    expect(faults).toEqual([]);
  } finally {
    await context.close();
  }
}
