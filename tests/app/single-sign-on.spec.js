import { test } from "@playwright/test";
import { startOnAnyDatabase } from "../support/app.js";
import { client, startProvider } from "../support/provider.js";
import { expectAccessible } from "./accessibility.js";
import { compileScriptsOnce } from "./compiled-once.js";
import { button, confirm, expect, open, opening, signIn } from "./fixtures.js";

const accounts = {
  "u-1": { email: "Ana@Example.com", email_verified: true },
  "u-2": { email: "ana@example.com", email_verified: true },
  "u-3": { email: "ana@example.com", email_verified: false },
  "u-4": { email: "stranger@example.com", email_verified: true },
  "u-5": { email: "admin@example.com", email_verified: true },
};

let provider;
let app;
test.describe.configure({ mode: "serial" });
test.beforeAll(async () => {
  provider = await startProvider(accounts);
  app = await startOnAnyDatabase({
    COUNTERSIGN_OIDC_ISSUER: provider.issuer,
    COUNTERSIGN_OIDC_CLIENT_ID: client.client_id,
    COUNTERSIGN_OIDC_CLIENT_SECRET: client.client_secret,
    COUNTERSIGN_OIDC_NAME: "Sample ID",
  });
  provider.register(app.url);
  await app.ok("POST", "/users", { id: "ana", name: "Ana Ruiz", email: "ana@example.com" });
});
test.beforeEach(({ page }) => compileScriptsOnce(page));
test.afterAll(async () => {
  provider.stop();
  await app.stop();
});

/** From a link to the account page, with no cookies of either site. */
async function signOn(page, account, answer = "Allow") {
  await page.context().clearCookies();
  await page.goto(`${app.url}/account`);
  await button(page, "Continue with Sample ID").click();
  await page.getByLabel("Account").fill(account);
  await button(page, answer).click();
}

async function expectRefused(page, reason) {
  await expect(page.getByRole("main").getByRole("alert")).toContainText(reason);
  expect((await page.request.get(`${app.url}/api/live`)).status()).toBe(401);
}

test("someone whom the directory does not know for certain stays outside, and is told why", async ({ page }) => {
  await signOn(page, "u-4");
  await expectRefused(page, "You have no account here yet.");
  await expectAccessible(page);
  await signOn(page, "u-3");
  await expectRefused(page, "no verified email address");
  await signOn(page, "u-1", "Deny");
  await expectRefused(page, "Single sign-on did not finish.");
});

test("the provider's answer signs in only the browser that asked for it", async ({ page, browser }) => {
  await page.goto(`${app.url}/sign-in`);
  await button(page, "Continue with Sample ID").click();
  await page.getByLabel("Account").waitFor();
  const redirect = async (url) => (await page.request.get(url, { maxRedirects: 0 })).headers().location;
  const callback = await redirect(await redirect(`${page.url()}?account=u-1`));
  expect(callback).toContain(`${app.url}/api/auth/callback/oidc?code=`);

  const other = await browser.newPage();
  await other.goto(callback);
  await expectRefused(other, "Single sign-on did not finish.");
  await other.close();
  await opening(page, () => page.goto(callback));
  await expect(page.getByRole("button", { name: "Ana Ruiz" })).toBeVisible();
});

test("a person arrives where they were going, stays linked, and is shut out by an admin", async ({ page, browser }) => {
  await signOn(page, "u-2");
  await expectRefused(page, "linked to another company account");
  await signOn(page, "u-1");
  await expect(page).toHaveURL(`${app.url}/account`);
  await expect(page.getByText("You have no password here.")).toBeVisible();

  const admin = await browser.newPage();
  await admin.goto(`${app.url}/people`);
  await signIn(admin, "admin");
  await button(admin, "Ana Ruiz").click();
  await button(admin, "Unlink single sign-on").click();
  await confirm(admin, "Unlink single sign-on");
  await admin.close();
  await page.reload();
  await expect(page).toHaveURL(/sign-in/);
  await signOn(page, "u-2");
  await expect(page).toHaveURL(`${app.url}/account`);

  await app.ok("POST", "/users/ana/deactivate");
  await page.reload();
  await expect(page).toHaveURL(/sign-in/);
  await signOn(page, "u-2");
  await expectRefused(page, "deactivated");
});

test("an admin is linked only from their own account page", async ({ page }) => {
  await app.ok("PATCH", "/users/admin", { email: "admin@example.com" });
  await signOn(page, "u-5");
  await expectRefused(page, "An admin links single sign-on themselves.");
  await signIn(page, "admin");
  await open(page, `${app.url}/account`);
  // The provider still knows this browser.
  await opening(page, () => button(page, "Link single sign-on").click());
  await expect(page.getByText("Your company account is linked.")).toBeVisible();
  await signOn(page, "u-5");
  await expect(page).toHaveURL(`${app.url}/account`);
});

test("while the provider is down, passwords still work, and its secret is nowhere to be read", async ({ page }) => {
  provider.stop();
  await page.goto(`${app.url}/sign-in`);
  await button(page, "Continue with Sample ID").click();
  await expectRefused(page, "Single sign-on did not finish.");
  expect(app.output()).toContain("ECONNREFUSED");
  expect(app.output() + (await page.content())).not.toContain(client.client_secret);
  await signIn(page, "admin");
});
