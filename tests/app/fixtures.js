import { test as base, expect } from "@playwright/test";
import { addPeople, startOnAnyDatabase } from "../support/app.js";
import { password } from "../support/passwords.js";
import { Tabs } from "./tabs.js";

export { expect };

export const names = {
  admin: "Admin",
  ana: "Ana Ruiz",
  ben: "Ben Ito",
  cy: "Cy Okoye",
  di: "Di Novak",
  cfo: "Fay Chen",
  clerk: "Kit Larsen",
  audrey: "Audrey Holm",
  zed: "Zed Adler",
};

const extras = { audrey: { roles: ["auditor"] }, clerk: { groups: ["payments"] }, di: { groups: ["payments"] } };

/** One product serves all tests that do not need their own. Each test brings its own process. */
export const test = base.extend({
  app: [
    async ({ browserName: _ }, use) => {
      const app = await startOnAnyDatabase({ COUNTERSIGN_PLUGINS: "examples/plugins/enough-support.js" });
      const people = Object.entries(names).filter(([id]) => id !== "admin");
      await addPeople(
        app,
        people.map(([id, name]) => ({ id, name, ...extras[id] })),
      );
      await use(app);
      await app.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  tabs: [({ app, browser }, use) => use(new Tabs(browser, app.url)), { scope: "worker" }],

  /** Opens a browser of that person's own, signed in. An uncaught error, a blocked resource or a missing message fails the test. */
  as: async ({ tabs }, use) => {
    await use(async (id, path = "/inbox") => {
      const page = await tabs.take();
      const { csrfToken } = await (await page.request.get("/api/auth/csrf")).json();
      const form = { csrfToken, id, password, json: "true" };
      await expect(await page.request.post("/api/auth/callback/password", { form })).toBeOK();
      await open(page, path);
      return page;
    });
    expect(await tabs.giveBackAll()).toEqual([]);
  },
});

export async function signIn(page, id, secret = password) {
  await page.getByLabel("Sign-in name").fill(id);
  await page.getByLabel("Password", { exact: true }).fill(secret);
  await opening(page, () => button(page, "Sign in").click());
}

/** Waits until the page that `navigate` loads answers to clicks, which it shows by asking for live updates. */
export async function opening(page, navigate) {
  await Promise.all([page.waitForRequest("**/api/live?*"), navigate()]);
}

export const open = (page, path) => opening(page, () => page.goto(path));
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const card = (page, name) => page.getByRole("region", { name, exact: true });
export const seat = (tally, name) => tally.getByRole("listitem").filter({ hasText: name });
export const status = (page) => page.getByRole("article").locator("header");

export async function pick(page, label, ...wanted) {
  const input = page.getByRole("combobox", { name: label });
  for (const name of wanted) {
    await input.fill(name.slice(0, 6));
    await page.getByRole("option", { name }).click();
  }
  await input.blur();
}

export async function confirm(page, action) {
  await button(page.getByRole("dialog"), action).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

export async function decide(page, action, comment = "") {
  await button(page, action).click();
  await page
    .getByRole("dialog")
    .getByLabel(/Comment|Reason/)
    .fill(comment);
  await confirm(page, action);
}

export async function more(page, action) {
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: action, exact: true }).click();
}

export async function upload(page, xml) {
  await button(page, "Upload a process").click();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "process.bpmn", mimeType: "application/xml", buffer: Buffer.from(xml) });
  await button(page, "Publish").click();
}

/** Other tests' processes may fill the first page of a list. */
export const searched = (path, name) => `${path}?${new URLSearchParams({ search: name })}`;

export async function openProcess(page, name) {
  await open(page, searched("/processes", name));
  await page.getByRole("link", { name, exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
}
