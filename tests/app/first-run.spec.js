import { test } from "@playwright/test";
import { serverUrl, startApp } from "../support/app.js";
import { createDatabase } from "../support/postgres.js";
import { startMailServer } from "../support/receivers.js";
import { expectAccessible } from "./accessibility.js";
import { compileScriptsOnce } from "./compiled-once.js";
import { button, card, confirm, decide, expect, open, opening, pick, signIn, status } from "./fixtures.js";

const link = (page, name) => page.getByRole("link", { name, exact: true });
const nextStep = (page) => page.locator("[aria-current=step]");

async function choosePassword(page, url, secret) {
  await page.goto(url);
  await page.getByLabel("New password", { exact: true }).fill(secret);
  await page.getByLabel("New password again").fill(secret);
  await opening(page, () => button(page, "Save and sign in").click());
}

async function setUp(page, app) {
  await page.goto(`${app.url}/setup?token=guessed`);
  await expect(page.getByText("Nobody has an account yet")).toBeVisible();
  const [printed] = /\S+\/setup\?token=\S+/.exec(app.output());
  await page.goto(printed);
  await page.getByLabel(/^Name/).fill("Mia Berg");
  await page.getByLabel("Sign-in name").fill("mia");
  const create = async (...passwords) => {
    for (const [index, secret] of passwords.entries())
      await page
        .getByLabel(/^Password/)
        .nth(index)
        .fill(secret);
    await button(page, "Create the admin").click();
  };
  await create("long enough now", "long enough nwo");
  await expect(page.getByText("The two are not the same.")).toBeVisible();
  await create("short", "short");
  await expect(page.getByText("Use 8 to 200 characters.")).toBeVisible();
  await expect(page.getByText("must have at least 8")).toBeHidden();
  // What was typed outlives a change of language.
  await button(page, "简体中文").click();
  await button(page, "English").click();
  await expect(page.getByLabel("Sign-in name")).toHaveValue("mia");
  await expectAccessible(page);
  await opening(page, () => create("long enough now", "long enough now"));
  return printed;
}

test("the first hour: set-up, HR's workbook, invitations, a template, an approval and a forgotten password", async ({
  page: admin,
  browser,
}) => {
  const mailbox = await startMailServer();
  const DATABASE_URL = serverUrl && (await createDatabase(serverUrl));
  const app = await startApp({ DATABASE_URL, COUNTERSIGN_ADMIN_PASSWORD: "", ...mailbox.settings });
  const colleague = await browser.newPage();
  async function linkMailedTo(address, subject) {
    const find = () => mailbox.mails.find((mail) => mail.recipients[0] === address && mail.subject === subject);
    await expect.poll(find).toBeDefined();
    return /\S+\/password\?token=\w+/.exec(find().text)[0];
  }
  const invitation = "Mia Berg invites you to Countersign";
  try {
    await Promise.all([admin, colleague].map(compileScriptsOnce));
    const printed = await setUp(admin, app);
    await expect(nextStep(admin)).toContainText("Add your people");
    await expectAccessible(admin);

    await link(admin, "Import a spreadsheet").click();
    await admin.getByText("What a file can hold").waitFor();
    await admin.locator("input[type=file]").setInputFiles("tests/server/directory/fixtures/roster.xlsx");
    await expect(admin.getByLabel("Sheet")).toHaveValue("花名册");
    await expect(admin.getByLabel("直属领导")).toHaveValue("manager");
    await expect(admin.getByRole("button", { name: /^Import/ })).toHaveCount(0);
    await expect(admin.getByText("Tenant")).toBeHidden();
    await expectAccessible(admin);
    await admin.getByLabel("借调").selectOption("Active");
    await button(admin, "Import 4 people").click();

    await expect(nextStep(admin)).toContainText("Invite them");
    await button(admin, "Invite").click();
    await expect(button(admin, "Invite 3 people")).toBeVisible();
    await expectAccessible(admin);
    await confirm(admin, "Invite 3 people");

    await expect(nextStep(admin)).toContainText("Publish a process from a template");
    await link(admin, "Choose a template").click();
    await admin.getByRole("button", { name: /^Leave/ }).click();
    await pick(admin, "People team", "Mia Berg");
    await confirm(admin, "Create");
    await button(admin, "Publish").click();
    await expect(admin.getByRole("dialog").getByText("as soon as it is published")).toBeVisible();
    await confirm(admin, "Publish");
    await admin.getByRole("link", { name: "Get started" }).click();
    await expect(nextStep(admin)).toContainText("File a first request");
    await expectAccessible(admin);
    // Her own request would reach nobody, and she may not name its approver.
    await button(admin, "Choose your manager").click();
    await pick(admin, "Manager", "王小一");
    await confirm(admin, "Save");
    await expect(nextStep(admin)).toContainText("It goes to its approvers’ inboxes");
    await expect(button(admin, "Choose your manager")).toBeHidden();

    await choosePassword(colleague, await linkMailedTo("e1001@example.com", invitation), "José's first one");
    await link(colleague, "New request").first().click();
    await colleague.getByRole("link", { name: /^Leave/ }).click();
    await colleague.getByLabel("Type of leave").selectOption("Annual leave");
    await colleague.getByLabel("First day").fill("2099-01-05");
    await colleague.getByLabel("Last day").fill("2099-01-06");
    await button(colleague, "Submit").click();
    await expect(status(colleague)).toContainText("In progress");

    await choosePassword(colleague, await linkMailedTo("e7@example.com", invitation), "他的密码很长很长很长");
    await decide(colleague, "Approve");
    await expect(status(colleague)).toContainText("Approved");

    await open(admin, `${app.url}/start`);
    await expect(admin).toHaveURL(/\/inbox/);
    await expect(admin.getByRole("link", { name: "Get started" })).toBeHidden();
    await link(admin, "People").click();
    await expect(admin.getByText("1 person has not joined yet.")).toBeVisible();
    await button(admin, "Show them").click();
    await expect(admin.getByRole("row")).toHaveText([/Name/, /李小二.*Invited/]);
    await expectAccessible(admin);
    await admin.setViewportSize({ width: 1280, height: 800 });
    await button(admin, "李小二").click();
    await button(admin, "Make a password link").click();
    await expect(button(admin, "Copy")).toBeFocused();
    await expect(button(admin, "Save")).toBeInViewport({ ratio: 1 });
    await expectAccessible(admin);
    await button(admin, "Invite again").click();
    await expect.poll(() => mailbox.mails.filter(({ subject }) => subject === invitation)).toHaveLength(4);

    // The set-up link is spent. The page is then asked for under another host name, which must not reach the mail.
    await colleague.context().clearCookies();
    await colleague.goto(printed);
    await expect(link(colleague, "Forgot your password?")).toHaveAttribute("href", "/forgotten");
    const { hostname, port } = new URL(app.url);
    await colleague.goto(`http://${hostname === "localhost" ? "127.0.0.1" : "localhost"}:${port}/forgotten`);
    await colleague.getByLabel("Sign-in name or email").fill("E1001@example.com");
    await expectAccessible(colleague);
    await button(colleague, "Mail me a link").click();
    await expect(colleague.getByRole("heading", { name: "Check your mail" })).toBeVisible();
    const reset = await linkMailedTo("e1001@example.com", "Your Countersign password");
    expect(new URL(reset).origin).toBe(app.url);
    await choosePassword(colleague, reset, "José's second one");
    await colleague.goto(`${app.url}/sign-in`);
    await signIn(colleague, "1001", "José's second one");
    await open(colleague, `${app.url}/account`);
    await expect(card(colleague, "José Núñez")).toContainText("Reports to王小一");
    expect(app.output()).not.toContain("/password?token=");
  } finally {
    await colleague.close();
    await app.stop();
    await mailbox.close();
  }
});
