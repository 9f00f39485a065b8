import { expect } from "@playwright/test";
import { compileScriptsOnce } from "./compiled-once.js";

const viewport = { width: 1280, height: 720 };

/**
 * Browser tabs, each with cookies of its own, that are wiped and used again. A new one would start a process, and fetch
 * and compile all of the product's scripts.
 */
export class Tabs {
  #browser;
  #baseURL;
  #idle = [];
  #taken = new Set();
  #errors = [];

  constructor(browser, baseURL) {
    this.#browser = browser;
    this.#baseURL = baseURL;
  }

  async take() {
    const page = this.#idle.pop() ?? (await this.#open());
    this.#taken.add(page);
    return page;
  }

  async giveBack(page) {
    this.#taken.delete(page);
    await page.unrouteAll({ behavior: "ignoreErrors" });
    // It has no scripts and is on the same site, so the process stays.
    await page.goto("/icon.svg");
    await Promise.all([
      page.evaluate(() => [localStorage.clear(), sessionStorage.clear()]),
      page.context().clearCookies({ name: /^(?!zone$)/ }),
      page.context().clearPermissions(),
      page.emulateMedia({ media: null }),
      page.setViewportSize(viewport),
    ]);
    this.#idle.push(page);
  }

  /** Answers with the errors that the pages have reported since it was last called. */
  async giveBackAll() {
    await Promise.all([...this.#taken].map((page) => this.giveBack(page)));
    return this.#errors.splice(0);
  }

  async #open() {
    const context = await this.#browser.newContext({ baseURL: this.#baseURL, viewport, reducedMotion: "reduce" });
    const page = await context.newPage();
    await compileScriptsOnce(page);
    page.on("pageerror", (error) => this.#errors.push(`${page.url()}: ${error.message}`));
    page.on("console", (message) => {
      if (/Content Security Policy|MISSING_MESSAGE/.test(message.text()))
        this.#errors.push(`${page.url()}: ${message.text()}`);
    });
    // People come by way of this page, which tells the server their time zone.
    await page.goto("/sign-in");
    await expect.poll(() => context.cookies()).toContainEqual(expect.objectContaining({ name: "zone" }));
    return page;
  }
}
