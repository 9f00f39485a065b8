import { readFileSync } from "node:fs";
import { booking, scheduled, timeLimited } from "../server/api/v1/waiting-models.js";
import { addPeople } from "../support/app.js";
import * as m from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, decide, expect, more, open, openProcess, searched, status, test } from "./fixtures.js";

async function begin(app, file) {
  const { processes } = await app.ok("POST", "/processes", file);
  return `/requests/${(await app.ok("POST", "/requests", { process: processes[0].key })).id}`;
}

test("a suspended request offers its approver nothing until an admin resumes it", async ({ app, as }) => {
  const path = await begin(app, timeLimited({ id: "limited", name: "Gift approval" }));
  const ana = await as("ana", path);
  await expect(card(ana, "Timeline")).toContainText(/Times out on .*Review/);
  await expect(button(ana, "Complete")).toBeVisible();

  const admin = await as("admin", path);
  await decide(admin, "Suspend", "Under audit");
  await expect(status(ana)).toContainText("Suspended");
  await expect(card(ana, "Timeline")).toContainText(/suspended the request.*Under audit/);
  await expect(button(ana, "Complete")).toBeHidden();
  await expectAccessible(admin);

  await decide(admin, "Resume", "Cleared");
  await decide(ana, "Complete");
  await expect(status(ana)).toContainText("Completed");
});

test("an admin finds a failed request, reads its error and retries; an auditor sees that it is held up", async ({
  app,
  as,
}) => {
  const path = await begin(app, booking({ id: "booking", name: "Booking" }));
  const audrey = await as("audrey", path);
  await expect(audrey.getByText("held up by a technical problem")).toBeVisible();
  expect(await audrey.content()).not.toContain("ledger");
  await expect(button(audrey, "Retry")).toBeHidden();

  const admin = await as("admin", "/requests");
  await admin.setViewportSize({ width: 375, height: 740 });
  await admin.getByLabel("Status").selectOption("Held up by a failure");
  await expect(admin.getByRole("table").getByRole("link")).toHaveText([/^Booking/]);
  await admin.getByRole("link", { name: "Booking" }).click();
  await expect(admin.getByRole("article").getByRole("alert")).toContainText(/“Book it” failed.*ledger/);
  await expectAccessible(admin);
  await decide(admin, "Retry", "The ledger is back");
  await expect(card(admin, "Timeline")).toContainText(/retried “Book it”.*The ledger is back.*Held up by a failure/);
});

test("a process shows its next start, and is out of the catalogue while it is suspended", async ({ app, as }) => {
  const path = await begin(app, scheduled({ id: "closing", name: "Daily closing" }, "R/P1D"));
  const page = await as("admin");
  await openProcess(page, "Daily closing");
  await expect(page.getByText("The next request starts by timer on")).toBeVisible();
  await more(page, "Suspend");
  await page.getByLabel("Also suspend its 1 request in progress").check();
  await page.getByLabel("Reason").fill("Year end");
  await expectAccessible(page);
  await confirm(page, "Suspend");
  await expect(page.getByText("This process is suspended.")).toBeVisible();
  await expect(page.getByText("The next request starts by timer on")).toBeHidden();
  expect((await app.ok("GET", path)).suspended).toBe(true);
  await open(page, searched("/new", "Daily closing"));
  await expect(page.getByRole("link", { name: "Daily closing" })).toBeHidden();

  await openProcess(page, "Daily closing");
  await button(page, "Resume").click();
  await page.getByLabel("Also resume its 1 suspended request").check();
  await page.getByLabel("Reason").fill("The books are open");
  await confirm(page, "Resume");
  expect((await app.ok("GET", path)).suspended).toBe(false);
  await open(page, searched("/new", "Daily closing"));
  await expect(page.getByRole("link", { name: "Daily closing" })).toBeVisible();
});

test("a process's page shows which steps depend on a condition, and it is filed under a category and archived", async ({
  app,
  as,
}) => {
  const leave = readFileSync("examples/processes/leave.bpmn", "utf8");
  await app.ok("POST", "/processes", leave.replace('id="leave" name="Leave"', 'id="sabbatical" name="Sabbatical"'));
  const page = await as("admin");
  await openProcess(page, "Sabbatical");
  await expect(card(page, "Steps")).toContainText(/If .* is more than 5.*People team.*Otherwise/);
  await expect(page.getByText(/Line \d|Key: /).filter({ visible: true })).toHaveCount(0);

  await more(page, "Category and icon");
  await page.getByRole("combobox", { name: "Category" }).fill("Time away");
  await page.getByRole("radio", { name: "Plane" }).check();
  await confirm(page, "Save");
  await open(page, "/new");
  await page.getByRole("link", { name: "Time away", exact: true }).click();
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/^Sabbatical/]);

  await openProcess(page, "Sabbatical");
  await more(page, "Archive");
  await confirm(page, "Archive");
  await open(page, searched("/processes", "Sabbatical"));
  await expect(page.getByText("No process matches")).toBeVisible();
  await page.getByText("Archived", { exact: true }).click();
  await page.getByRole("link", { name: "Sabbatical" }).click();
  await button(page, "Bring back").click();
  await confirm(page, "Bring back");
  await expect(page.getByRole("link", { name: "Start a request" })).toBeVisible();
});

test("an admin is offered only what helps with their own held-up request, and with a leaver's returned one", async ({
  app,
  as,
}) => {
  const model = m.straight(
    { id: "ways-out", name: "Ways out" },
    m.userTask("vote", "ana", { name: "Vote" }, m.extensions(m.policy("all-pass"))),
  );
  await app.ok("POST", "/processes", model);
  await app.ok("PATCH", "/processes/ways-out/access", { recuseRequester: true });
  await addPeople(app, [
    { id: "lou", name: "Lou Marsh", roles: ["admin"] },
    { id: "milo", name: "Milo Ferri" },
  ]);
  const left = (await app.call("lou", "POST", "/requests", { process: "ways-out" })).body;
  await app.call("ana", "POST", `/tasks/${left.tasks[0].id}/return`, { to: "requester", comment: "Which one?" });
  const own = await app.ok("POST", "/requests", { process: "ways-out" });
  await app.call("ana", "POST", `/tasks/${own.tasks[0].id}/transfer`, { to: "milo" });
  for (const id of ["lou", "milo"]) await app.ok("POST", `/users/${id}/deactivate`);

  const admin = await as("admin", "/operations?view=stuck");
  const row = (text) => admin.getByRole("row").filter({ hasText: "Ways out" }).filter({ hasText: text });
  const [leavers, owns] = [row("returned to Lou Marsh, who can no longer resubmit it"), row("your own request")];
  await expect(owns.getByRole("link")).toBeVisible();
  await expect(owns.getByRole("button")).toHaveCount(0);
  await expectAccessible(admin);
  await leavers.getByRole("button").first().click();
  await admin.getByLabel("Reason").fill("Lou has left");
  await admin.keyboard.press("Control+Enter");
  await expect(leavers).toBeHidden();
  expect((await app.ok("GET", `/requests/${left.id}`)).status).toBe("cancelled");

  await owns.getByRole("link").click();
  await expect(admin.getByRole("article")).toContainText(/cannot correct it.*You can withdraw it.*Another admin/);
  await expectAccessible(admin);
  await decide(admin, "Withdraw");
  await expect(status(admin)).toContainText("Withdrawn");
});
