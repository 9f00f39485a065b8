import { readFile } from "node:fs/promises";
import { addPeople } from "../support/app.js";
import { committee, policy } from "../support/models.js";
import { password } from "../support/passwords.js";
import { sheetsOf } from "../support/workbooks.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, opening, pick, searched, signIn, test } from "./fixtures.js";

const choose = (page, text) =>
  page
    .locator("input[type=file]")
    .setInputFiles({ name: "people.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

async function typeTwice(page, secret, again = secret) {
  await page.getByLabel("New password", { exact: true }).fill(secret);
  await page.getByLabel("New password again").fill(again);
}

test("an admin corrects a GBK file from its preview, and imports it", async ({ app, as }) => {
  const admin = await as("admin", "/people");
  await admin.getByRole("link", { name: "Import" }).click();
  const inGbk = (manager) =>
    Buffer.concat([
      Buffer.from("Staff list, January\r\nID;Name;Department;Reporting line;Phone\r\nzhang;"),
      Buffer.from("d5c5ceb0", "hex"),
      Buffer.from(`;Lab/Optics;${manager};1\r\n;;;;\r\nnoor;<b>Noor</b>;Lab;;2\r\n`),
    ]);
  await admin.getByText("What a file can hold").waitFor();
  await choose(admin, inGbk("nor"));
  await expect(admin.getByRole("main").getByRole("alert")).toContainText("The file is not UTF-8 text.");
  await admin.getByLabel("Encoding").selectOption("gbk");
  await expect(card(admin, "Columns")).toContainText("This looks like “Manager”.");
  await expect(admin.getByRole("button", { name: /^Import/ })).toHaveCount(0);
  await expectAccessible(admin);
  await admin.getByLabel("Reporting line").selectOption("Manager");
  await expect(card(admin, "Errors").getByRole("listitem")).toHaveText([/Row 3The manager "nor" is neither/]);
  await expect(admin.getByRole("button", { name: /^Import/ })).toHaveCount(0);

  await choose(admin, inGbk("noor"));
  await admin.getByLabel("Reporting line").selectOption("Manager");
  await expect(card(admin, "Preview")).toContainText("New departments: Lab, Lab / Optics");
  await expect(card(admin, "Columns")).toContainText("These columns are not read: Phone");
  await expectAccessible(admin);
  expect((await app.call("admin", "GET", "/users/zhang")).status).toBe(404);
  await button(admin, "Import 2 people").click();
  await expect(admin).toHaveURL(/\/people$/);
  await open(admin, searched("/people", "zhang"));
  await expect(admin.getByRole("row", { name: "张伟" })).toContainText("OpticsMemberNot invited<b>Noor</b>");
});

test("the template of each language imports as it is", async ({ app, as }) => {
  const admin = await as("admin", "/people/import");
  for (const locale of ["en", "zh-CN"]) {
    await admin.context().addCookies([{ name: "locale", value: locale, url: app.url }]);
    await open(admin, "/people/import");
    const [download] = await Promise.all([admin.waitForEvent("download"), admin.locator("a[download]").click()]);
    const summary = await app.ok("POST", "/users/import/preview", await readFile(await download.path(), "utf8"));
    expect([summary.problems, summary.ignoredColumns, summary.changes.length]).toEqual([[], [], 2]);
  }
});

test("an admin builds a tree of departments, and a person sees whom they answer to", async ({ app, as }) => {
  await addPeople(app, [{ id: "tess", name: "Tess Moor", managerId: "ben" }]);
  const admin = await as("admin", "/departments");
  for (const [name, label, choice] of [
    ["Works", "Head", "Fay Chen"],
    ["Foundry", "Part of", "Works"],
    ["Spare", "Part of", "Works / Foundry"],
  ]) {
    await button(admin, "Add a department").click();
    await admin.getByLabel(/^Name/).fill(name);
    await pick(admin, label, choice);
    await confirm(admin, "Save");
  }
  await button(admin, "Spare").click();
  await button(admin, "Delete").click();
  await confirm(admin, "Delete");
  await expect(button(admin, "Spare")).toBeHidden();
  await button(admin, "Departments in Works").click();
  await expect(button(admin, "Foundry")).toBeHidden();

  await open(admin, "/people?search=tess");
  await button(admin, "Tess Moor").click();
  await pick(admin, "Manager", "Ana Ruiz");
  await admin.getByRole("dialog").getByRole("combobox", { name: "Department" }).fill("found");
  await admin.getByRole("option", { name: "Works / Foundry" }).click();
  await confirm(admin, "Save");
  await open(admin, "/departments");
  await admin.getByRole("link", { name: "1 person in Works" }).click();
  await expect(admin.getByRole("row")).toHaveText([/Name/, /Tess Moor.*Foundry/]);

  const tess = await as("tess", "/account");
  await expect(card(tess, "Tess Moor")).toContainText("DepartmentFoundryDepartment headFay ChenReports toAna Ruiz");
});

test("a person's dialog keeps its edits, fits the screen and names the tokens that end, and links download", async ({
  app,
  as,
}) => {
  await addPeople(app, [{ id: "jnunez", name: "José Núñez", roles: ["admin"] }]);
  const jose = await as("jnunez", "/service-accounts");
  await button(jose, "Add an account").click();
  await jose.getByLabel(/^Name/).fill("Payroll feed");
  await jose.getByLabel(/^Id/).fill("payroll-feed");
  await confirm(jose, "Save");
  await button(card(jose, "Payroll feed"), "Create a token").click();
  await jose.getByLabel(/^Name/).fill("nightly");
  await button(jose.getByRole("dialog"), "Create a token").click();
  await confirm(jose, "Done");

  const admin = await as("admin", searched("/people", "jose nunez"));
  await admin.setViewportSize({ width: 1280, height: 800 });
  await button(admin, "José Núñez").click();
  await admin.getByLabel("Email", { exact: true }).fill("jose@example.com");
  await button(admin, "Make a password link").click();
  await expect(admin.getByRole("textbox", { name: "Link" })).toHaveValue(/\/password\?token=/);
  await expect(button(admin, "Save")).toBeInViewport({ ratio: 1 });
  await expectAccessible(admin);
  await confirm(admin, "Save");
  expect((await app.ok("GET", "/users/jnunez")).email).toBe("jose@example.com");
  await expect(admin.getByRole("row", { name: "José Núñez" })).toContainText("jose@example.com");
  await button(admin, "José Núñez").click();
  await button(admin, "Deactivate").click();
  await expect(admin.getByRole("dialog").getByRole("alert")).toContainText("“nightly” of Payroll feed");
  await expectAccessible(admin);
  await button(admin, "Cancel").click();

  await button(admin, "Add a person").click();
  await admin.getByLabel(/^Name/).fill("Noa Newcomer");
  await admin.getByLabel("Sign-in name").fill("00417");
  await expectAccessible(admin);
  await confirm(admin, "Save");
  await button(admin, "Invite").click();
  await expect(admin.getByLabel("By mail")).toBeDisabled();
  const [download] = await Promise.all([
    admin.waitForEvent("download"),
    admin.getByRole("button", { name: /^Download/ }).click(),
  ]);
  const { Links } = await sheetsOf(await readFile(await download.path()));
  await admin.goto(Links.find(([, id]) => id === "00417")[3]);
  await expect(admin.getByText("For Noa Newcomer")).toBeVisible();
  await admin.goto("/forgotten");
  await expect(admin.getByText("Ask your company’s Countersign admin")).toBeVisible();
  await expectAccessible(admin);
});

test("a large group's dialog lists a page of its members, and finds and changes any of them", async ({ app, as }) => {
  const rows = Array.from({ length: 40 }, (_, n) => `crowd${n + 10},Crowd ${n + 10},0-crowd`);
  await app.ok("POST", "/users/import", `id,name,groups\n${rows.join("\n")}`);
  const admin = await as("admin", "/groups");
  await button(admin, "0-crowd").click();
  await expect(admin.getByRole("button", { name: /^Take .* out$/ })).toHaveCount(30);
  await admin.getByLabel("Find a member").fill("49");
  await button(admin, "Take Crowd 49 out").click();
  await pick(admin, "Add members", "Zed Adler");
  await expectAccessible(admin);
  await confirm(admin, "Save");
  const { members } = await app.ok("GET", "/groups/0-crowd");
  expect([members.length, ...members.slice(-2)]).toEqual([40, "crowd48", "zed"]);
});

test("a leaver is signed out, and their task is given to someone else", async ({ app, as }) => {
  await addPeople(app, [
    { id: "leaver", name: "Lou Leaver" },
    { id: "stays", name: "Sam Stays" },
  ]);
  await app.ok("POST", "/processes", committee({ id: "left", name: "Left behind" }, policy("all-pass")));
  await app.ok("POST", "/requests", { process: "left", variables: { users: ["leaver"] } });
  const leaver = await as("leaver");
  const admin = await as("admin", "/people?search=leaver");
  await button(admin, "Lou Leaver").click();
  await button(admin, "Deactivate").click();
  await expect(admin.getByRole("dialog")).toContainText("1 open task goes to their stand-in");
  await admin.getByLabel("Then hand over their work").uncheck();
  await confirm(admin, "Deactivate");
  await expect(admin.getByRole("row", { name: "Lou Leaver" })).toContainText("Deactivated");
  await leaver.reload();
  await expect(leaver).toHaveURL(/sign-in/);

  await open(admin, "/requests?status=needs-owner");
  await admin.getByRole("link", { name: "Left behind" }).click();
  await expect(admin.getByText("assigned to Lou Leaver, who is deactivated")).toBeVisible();
  await button(admin, "Assign").click();
  await admin.getByRole("combobox", { name: "New holder" }).fill("Lou");
  await expect(admin.getByText("Nobody else found")).toBeVisible();
  await pick(admin, "New holder", "Sam Stays");
  await admin.getByLabel("Reason").fill("Lou has left");
  await confirm(admin, "Reassign");
  await expect(admin.getByText("who is deactivated")).toBeHidden();
});

test("someone who is locked out gets back in by a link, and then changes their password", async ({ app, as, page }) => {
  await addPeople(app, [{ id: "mo", name: "Mo Forgets" }]);
  const wrong = { authorization: `Basic ${btoa("mo:not it")}` };
  for (let attempt = 0; attempt < 10; attempt++) await app.call("mo", "GET", "/me", undefined, wrong);
  await page.goto(`${app.url}/sign-in`);
  await page.getByLabel("Sign-in name").fill("mo");
  await page.getByLabel("Password", { exact: true }).fill(password);
  await button(page, "Sign in").click();
  await expect(page.getByText("Too many wrong passwords. Wait 15 minutes")).toBeVisible();

  const admin = await as("admin", "/people?search=forgets");
  await button(admin, "Mo Forgets").click();
  await button(admin, "Make a password link").click();
  const link = await admin.getByRole("textbox", { name: "Link" }).inputValue();
  await page.goto(link);
  await expectAccessible(page);
  await typeTwice(page, "chosen by link", "chosen by lnk");
  await button(page, "Save and sign in").click();
  await expect(page.getByText("The two are not the same.")).toBeVisible();
  await typeTwice(page, "chosen by link");
  await opening(page, () => button(page, "Save and sign in").click());
  await admin.goto(link);
  await expect(admin.getByText("This link no longer works")).toBeVisible();

  await page.getByRole("button", { name: "Mo Forgets" }).click();
  await page.getByRole("menuitem", { name: "My account" }).click();
  await typeTwice(page, "changed at last");
  await page.getByLabel("Present password").fill(password);
  await button(page, "Change the password").click();
  await expect(page.getByText("This is not your present password.")).toBeVisible();
  await page.getByLabel("Present password").fill("chosen by link");
  await button(page, "Change the password").click();
  await expect(page.getByText("Your password is changed")).toBeVisible();
  await page.reload();
  await expect(card(page, "Mo Forgets")).toBeVisible();
  await page.goto(`${app.url}/sign-in`);
  await signIn(page, "mo", "changed at last");
  expect(app.output()).not.toContain(new URL(link).searchParams.get("token"));
});
