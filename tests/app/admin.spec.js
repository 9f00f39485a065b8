import { committee, element, policy, straight, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import {
  button,
  card,
  confirm,
  expect,
  open,
  openProcess,
  pick,
  searched,
  seat,
  status,
  test,
  upload,
} from "./fixtures.js";

test("a file that cannot run is refused with its line, and nothing is published", async ({ as }) => {
  const admin = await as("admin", "/processes");
  const whole = straight({ id: "broken", name: "Broken" }, userTask("check", "ana"));
  const files = [
    [whole.slice(0, whole.indexOf("<endEvent")), /Line 3: The file ends before <\/definitions>: it is truncated/],
    ["<html><body>Hello</body></html>", /Line 1: This is not a BPMN 2.0 file: it starts with <html>/],
    [
      straight({ id: "broken", name: "Broken" }, element("adHocSubProcess", { id: "free" })),
      /Line 3, "free": <adHocSubProcess> is not supported/,
    ],
  ];
  for (const [xml, message] of files) {
    await upload(admin, xml);
    await expect(admin.getByRole("dialog").getByRole("alert")).toContainText(message);
    await button(admin, "Cancel").click();
  }
  await open(admin, searched("/processes", "Broken"));
  await expect(admin.getByRole("link", { name: "Broken" })).toHaveCount(0);
});

test("a seat whose holder has no account needs an owner, until an admin reassigns it", async ({ app, as }) => {
  await app.ok(
    "POST",
    "/processes",
    committee({ id: "orphan", name: "Orphan" }, policy("all-pass"), { name: "Committee" }),
  );
  const { id } = await app.ok("POST", "/requests", { process: "orphan", variables: { users: ["ana", "ghost"] } });
  const admin = await as("admin", "/requests?status=needs-owner");
  await admin.getByRole("link", { name: "Orphan" }).click();
  await expect(admin.getByText("it is assigned to ghost, who has no account here")).toBeVisible();

  await button(admin, "Assign").click();
  await pick(admin, "New holder", "Ana Ruiz");
  await button(admin, "Reassign").click();
  await expect(admin.getByLabel("Reason")).toBeFocused();
  await admin.getByLabel("Reason").fill("There is no such person");
  await button(admin, "Reassign").click();
  await expect(admin.getByRole("dialog").getByRole("alert")).toContainText("already has a seat in this round");
  await pick(admin, "New holder", "Ben Ito");
  await confirm(admin, "Reassign");
  await expect(seat(card(admin, "Committee"), "Ben Ito")).toContainText("for ghost");
  expect((await app.call("ben", "GET", "/inbox")).body.items[0].requestId).toBe(id);
  await open(admin, "/requests?status=needs-owner&search=Orphan");
  await expect(admin.getByText("Nothing matches")).toBeVisible();
});

test("an admin's vote for someone else shows as an override, and an admin can cancel", async ({ app, as }) => {
  await app.ok("POST", "/processes", committee("overridden", policy("all-pass"), { name: "Committee" }));
  const { id } = await app.ok("POST", "/requests", { process: "overridden", variables: { users: ["ana", "ben"] } });
  const admin = await as("admin", `/requests/${id}`);
  await expect(button(admin, "Approve")).toBeHidden();
  await admin.getByLabel("Manage the task of Ana Ruiz").click();
  await admin.getByRole("menuitem", { name: "Approve for them" }).click();
  await admin.getByLabel("Reason").fill("She agreed by phone");
  await confirm(admin, "Approve");
  await expect(seat(card(admin, "Committee"), "Ana Ruiz")).toContainText("override by AdminApproved");

  await button(admin, "Cancel the request").click();
  await admin.getByLabel("Reason").fill("Filed twice");
  await confirm(admin, "Cancel the request");
  await expect(status(admin)).toContainText("Cancelled");
  await expect(seat(card(admin, "Committee"), "Ben Ito")).toContainText("Cancelled");
});

test("a process opened to a group can be started by its members, who are recused", async ({ app, as }) => {
  await app.ok(
    "POST",
    "/processes",
    committee({ id: "opened", name: "Opened" }, policy("all-pass"), { name: "Committee" }),
  );
  const di = await as("di", searched("/new", "Opened"));
  await expect(di.getByRole("link", { name: "Opened" })).toHaveCount(0);

  const admin = await as("admin");
  await openProcess(admin, "Opened");
  await admin.getByLabel("Chosen people and groups").check();
  await pick(admin, "Starters", "payments");
  await expect(admin.getByLabel("Requesters cannot approve their own requests")).toBeChecked();
  await button(admin, "Save").click();
  await expect(admin.getByText("Saved")).toBeVisible();

  await open(di, searched("/new", "Opened"));
  await di.getByRole("link", { name: "Opened" }).click();
  await pick(di, "Users", "Di Novak", "Ana Ruiz", "Ben Ito");
  await button(di, "Submit").click();
  await expect(card(di, "Committee").getByRole("listitem")).toHaveText([/Ana Ruiz/, /Ben Ito/]);
  expect(
    (await app.call("ana", "POST", "/requests", { process: "opened", variables: { users: ["ben"] } })).status,
  ).toBe(403);
});

test("an upload says which settings it would undo, and goes on only when told to", async ({ app, as }) => {
  const xml = committee({ id: "uploaded-twice", name: "Uploaded twice" }, policy("all-pass"), { name: "Board" });
  await app.ok("POST", "/processes", xml);
  await app.ok("PUT", "/processes/uploaded-twice/step-settings?step=vote", { version: 1, settings: { veto: ["cfo"] } });
  const admin = await as("admin", "/processes");
  await upload(admin, xml);
  await expect(admin.getByRole("dialog")).toContainText("Board: the veto");
  await admin.getByLabel("Publish without them").check();
  await confirm(admin, "Publish");
  await expect(card(admin, "Versions")).toContainText("Version 3");
});

test("an admin's sidebar fits a small laptop, and follows a reader's larger text", async ({ as }) => {
  const admin = await as("admin", "/people");
  await admin.setViewportSize({ width: 1280, height: 720 });
  const menu = admin.getByRole("navigation", { name: "Menu" });
  const [last, account] = [menu.getByRole("link").last(), menu.getByRole("button")];
  await expect(last).toBeInViewport({ ratio: 1 });
  await expect(account).toBeInViewport({ ratio: 1 });

  await admin.evaluate(() => document.documentElement.style.setProperty("font-size", "150%"));
  await expect(last).toHaveCSS("font-size", "21px");
  await expect(admin.getByRole("columnheader").first()).toHaveCSS("font-size", "18px");
  await expect(account).toBeInViewport({ ratio: 1 });
  await account.click();
  await expect(admin.getByRole("menuitem").first()).toBeFocused();
  await expectAccessible(admin);
});
