import { readFile } from "node:fs/promises";
import { committee, policy, straight, userTask } from "../support/models.js";
import { button, card, decide, expect, open, openProcess, pick, seat, test } from "./fixtures.js";

const users = ["ana", "ben", "cy", "di", "cfo"];
const sixtyPercent = (name) =>
  committee({ id: name, name }, policy("percentage", { share: "60%" }), { name: "Committee" });

async function editPolicy(page, process, link = "Edit policy") {
  await openProcess(page, process);
  await page.getByRole("link", { name: link }).first().click();
  await expect(card(page, "Approvals needed")).toBeVisible();
}

test("60% becomes 2/3, and the request that was open keeps 60%", async ({ app, as }) => {
  await app.ok("POST", "/processes", sixtyPercent("Budget"));
  const start = () => app.ok("POST", "/requests", { process: "Budget", variables: { users } });
  const before = await start();
  const admin = await as("admin");
  await editPolicy(admin, "Budget");

  await admin.getByLabel("Share", { exact: true }).fill("150%");
  await expect(admin.getByText("A share of “150%” asks for more than 100%")).toBeVisible();
  await expect(button(admin, "Publish version 2")).toBeDisabled();
  await admin.getByLabel("Share", { exact: true }).fill("0.67");
  await expect(admin.getByText("2 of 3 falls just short of 0.67.")).toBeVisible();
  await button(admin, "Use 2/3").click();
  await expect(card(admin, "Approvals needed").getByRole("row").last().getByRole("cell")).toHaveText(
    "1 2 2 3 4 4 5 6 6 7".split(" "),
  );

  await button(admin, "Reject as Seat 1").click();
  await button(admin, "Reject as Seat 2").click();
  await expect(card(admin, "Trial votes")).toContainText("0 of 5 approved; it takes 4. That can no longer be reached.");
  await expect(seat(card(admin, "Trial votes"), "Seat 3")).toContainText("Not needed");
  await button(admin, "Publish version 2").click();
  await expect(card(admin, "Versions").getByRole("listitem")).toHaveText([
    /Version 2Current.*policy of “Committee”/,
    /Version 11 in progress/,
  ]);
  const [download] = await Promise.all([
    admin.waitForEvent("download"),
    admin.getByLabel("Download version 2").click(),
  ]);
  expect(await readFile(await download.path(), "utf8")).toContain('"share":"2/3"');

  const after = await start();
  for (const { tasks } of [before, after]) {
    for (const { id, assignee } of tasks.slice(0, 3)) await app.call(assignee, "POST", `/tasks/${id}/approve`);
  }
  await open(admin, `/requests/${before.id}`);
  await expect(card(admin, "Committee")).toContainText(
    /Accepted.*At least 60% must approve.*3 of 5 approved; it takes 3/,
  );
  await open(admin, `/requests/${after.id}`);
  await expect(card(admin, "Committee")).toContainText(
    /In progress.*At least 2\/3 must approve.*3 of 5 approved, 1 more needed/,
  );
});

test("of two admins who edit at once, the second is told", async ({ app, as }) => {
  await app.ok("POST", "/processes", sixtyPercent("Contested"));
  const admin = await as("admin");
  await editPolicy(admin, "Contested");
  await app.ok("POST", "/processes", sixtyPercent("Contested"));
  await button(admin, "Publish version 2").click();
  await expect(card(admin, "Rule").getByRole("alert")).toContainText("A newer version was published meanwhile");
});

test("a plugin's policy is offered with a form from its schema, and decides real votes", async ({ app, as }) => {
  await app.ok("POST", "/processes", sixtyPercent("Plugged"));
  const admin = await as("admin");
  await editPolicy(admin, "Plugged");
  await admin.getByRole("radio", { name: "Enough support" }).click();
  await expect(admin.getByRole("textbox", { name: "Approvals needed" })).toHaveValue("2");
  await admin.getByLabel("Objections allowed").fill("0");
  await expect(card(admin, "Trial votes")).toContainText("0 of at most 0 objections");
  await button(admin, "Publish version 2").click();
  await expect(card(admin, "Steps")).toContainText("Enough support");

  const { id } = await app.ok("POST", "/requests", { process: "Plugged", variables: { users } });
  const ben = await as("ben", `/requests/${id}`);
  await decide(ben, "Reject", "Too soon");
  await expect(card(ben, "Committee")).toContainText(/Rejected.*0 of 2 approvals, 1 of at most 0 objections/);
});

test("a plain task becomes a vote of a group and a designated person, in order", async ({ app, as }) => {
  await app.ok(
    "POST",
    "/processes",
    straight({ id: "plain", name: "Plain" }, userTask("check", "ana"), userTask("pay", "clerk")),
  );
  const admin = await as("admin");
  await editPolicy(admin, "Plain", "Add policy");
  await admin.getByRole("radio", { name: "Percentage and designated" }).click();
  await expect(admin.getByText("Choose at least one person who must approve.")).toBeVisible();
  await pick(admin, "Who approves", "payments");
  await pick(admin, "Designated people", "Fay Chen");
  await admin.getByLabel("One after another").check();
  await expect(card(admin, "Trial votes").getByRole("listitem")).toHaveText([/Kit Larsen/, /Di Novak/, /Fay Chen/]);
  await button(admin, "Publish version 2").click();
  await expect(card(admin, "Steps")).toContainText(
    "At least 2/3 of payments must approve, and so must Fay Chen, one after another",
  );

  const { id } = await app.ok("POST", "/requests", { process: "plain" });
  for (const [person, vote] of Object.entries({ clerk: "approve", di: "reject" })) {
    const waiting = (await app.ok("GET", `/requests/${id}`)).tasks.filter(({ state }) => state === "open");
    expect(waiting.map(({ assignee }) => assignee)).toEqual([person]);
    await app.call(person, "POST", `/tasks/${waiting[0].id}/${vote}`);
  }
  expect(await app.ok("GET", `/requests/${id}`)).toMatchObject({
    status: "rejected",
    tasks: [{ step: "check" }, { step: "check" }],
  });
});
