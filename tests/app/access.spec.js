import { committee, policy } from "../support/models.js";
import { password } from "../support/passwords.js";
import { button, confirm, expect, open, openProcess, searched, signIn, test } from "./fixtures.js";

test("each page is there only for those who may see it", async ({ app, as }) => {
  await app.ok("POST", "/processes", committee({ id: "secret", name: "Secret plan" }, policy("all-pass")));
  const { id } = await app.ok("POST", "/requests", { process: "secret", variables: { users: ["ana"] } });
  const admin = await as("admin");
  await openProcess(admin, "Secret plan");
  const process = new URL(admin.url()).pathname;
  const forAdmins = [
    "/people",
    "/people/import",
    "/departments",
    "/groups",
    "/processes",
    process,
    `${process}/policy?step=vote`,
    `${process}/versions/1`,
    process.replace("processes", "new"),
  ];
  const visible = {
    admin: [...forAdmins, "/audit-log", "/audit-log/export", "/requests", `/requests/${id}`],
    audrey: ["/audit-log", "/audit-log/export", "/requests", `/requests/${id}`],
    ana: [`/requests/${id}`],
    zed: [],
  };

  for (const [person, allowed] of Object.entries(visible)) {
    const page = person === "admin" ? admin : await as(person);
    for (const path of visible.admin) {
      expect([person, path, (await page.request.get(path)).status()]).toEqual([
        person,
        path,
        allowed.includes(path) ? 200 : 404,
      ]);
    }
    const inbox = await (await page.request.get(`/inbox?request=${id}`)).text();
    expect([person, inbox.includes("Secret plan")]).toEqual([person, person !== "zed"]);
  }
  for (const path of visible.admin) {
    const response = await fetch(app.url + path, { redirect: "manual" });
    expect(response.headers.get("location")).toMatch(/^\/sign-in\?next=/);
    expect(await response.text()).not.toContain("Secret plan");
  }
});

test("a link leads through signing in to its page, and never to another site", async ({ app, page }) => {
  await page.goto(`${app.url}/new`);
  await page.getByLabel("Sign-in name").fill("ana");
  await page.getByLabel("Password", { exact: true }).fill("not her password");
  await button(page, "Sign in").click();
  await expect(page.getByText("The sign-in name or the password is wrong.")).toBeVisible();
  await signIn(page, "ana");
  await expect(page).toHaveURL(`${app.url}/new`);

  await page.goto(`${app.url}/sign-in?next=${app.url.replace("http:", "")}/new`);
  await signIn(page, "ana");
  await expect(page).toHaveURL(/\/inbox/);
});

test("outside the demo there is no one-click sign-in", async ({ app, request }) => {
  expect(Object.keys(await (await request.get(`${app.url}/api/auth/providers`)).json())).toEqual(["password"]);
});

test("a page that was open before its admin was demoted can no longer write", async ({ app, as }) => {
  await app.ok("POST", "/users", { id: "temp", name: "Temp Admin", password, roles: ["admin"] });
  const temp = await as("temp", "/groups");
  await button(temp, "Add a group").click();
  await temp.getByRole("textbox", { name: "Name" }).fill("Friends");
  await temp.getByRole("textbox", { name: "Id" }).fill("friends");

  const admin = await as("admin", searched("/people", "temp"));
  await button(admin, "Temp Admin").click();
  await admin.getByLabel("Role").selectOption("Member");
  await confirm(admin, "Save");
  await button(temp, "Save").click();
  await expect(temp.getByRole("dialog").getByRole("alert")).toContainText("Only an admin can do this.");

  await button(admin, "Temp Admin").click();
  await admin.getByLabel("New password").fill("another long password");
  await confirm(admin, "Save");
  await temp.goto("/inbox");
  await expect(temp).toHaveURL(/sign-in/);

  await open(admin, "/people?search=admin");
  await button(admin.getByRole("table"), "Admin").click();
  await admin.getByLabel("Role").selectOption("Member");
  await button(admin, "Save").click();
  await expect(admin.getByRole("dialog").getByRole("alert")).toContainText("This is the last admin.");
});
