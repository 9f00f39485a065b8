import { committee, policy, taskListener } from "../support/models.js";
import { button, card, confirm, decide, expect, names, open, pick, seat, status, test, upload } from "./fixtures.js";

const users = ["ana", "ben", "cy", "di", "cfo"];
const rule = policy("percentage-and-designated", { share: "60%", people: ["cfo"] });

test("three of five approve, the step waits for the CFO, and the fifth is not needed", async ({ as, tabs }) => {
  const listener = taskListener("complete", "org.acme.PercAndSpecPassTaskListener", {
    passPercent: "0.6",
    acceptAssignee: "cfo",
  });
  const admin = await as("admin", "/processes");
  await upload(admin, committee({ id: "grant", name: "Grant" }, listener, { name: "Committee" }));
  await admin.getByRole("link", { name: "Start a request" }).click();
  await button(admin, "Submit").click();
  await expect(admin.getByText("This is required.")).toBeVisible();

  const di = await as("di");
  await pick(admin, "Users", ...users.map((id) => names[id]));
  await button(admin, "Submit").click();
  const tally = card(admin, "Committee");
  await expect(tally).toContainText("At least 60% must approve, and so must Fay Chen");
  await expect(card(admin, "Steps").getByRole("listitem").last()).toHaveText("payKit LarsenTo come");
  const path = `/requests/${new URL(admin.url()).searchParams.get("request")}`;

  // Neither Di's inbox nor the admin's page is reloaded from here on.
  const row = di.getByRole("list", { name: "To do" }).getByRole("link", { name: "Grant" });
  await expect(row).toContainText("3 needed");
  await row.click();
  for (const id of ["ana", "ben", "cy"]) {
    const voter = await as(id, path);
    await decide(voter, "Approve", `<b>Fine</b> by ${id}`);
    await tabs.giveBack(voter);
  }
  await expect(tally).toContainText("3 of 5 approved; it takes 3. Waiting for Fay Chen, who must approve.");
  await expect(status(admin)).toContainText("In progress");
  await expect(card(admin, "Timeline")).toContainText("<b>Fine</b> by ben");

  const cfo = await as("cfo", path);
  await button(cfo, "Approve").click();
  await expect(cfo.getByRole("dialog")).toContainText("With this vote, “Committee” is accepted.");
  await confirm(cfo, "Approve");
  await expect(tally).toContainText("4 of 5 approved; it takes 3. Fay Chen approved, as required.");
  await expect(seat(card(di, "Committee"), "Di Novak")).toContainText("Not needed");
  await expect(row).toBeHidden();
  await expect(button(di, "Approve")).toBeHidden();
  await button(admin, "Diagram").click();
  await expect(admin.locator(".djs-shape.active")).toHaveText("pay");
  await open(di, "/inbox?tab=done&search=Grant");
  await expect(di.getByRole("list", { name: "Done" })).toContainText("You were not needed");

  await decide(await as("clerk", path), "Complete");
  await expect(status(admin)).toContainText("Approved");
  await expect(admin.locator(".djs-connection.passed")).toHaveCount(3);
});

test("the CFO rejects first, with a reason, and the request is rejected at once", async ({ app, as }) => {
  await app.ok("POST", "/processes", committee("refused-grant", rule, { name: "Committee" }));
  const { id } = await app.ok("POST", "/requests", { process: "refused-grant", variables: { users } });
  const cfo = await as("cfo", `/requests/${id}`);
  await button(cfo, "Reject").click();
  await button(cfo.getByRole("dialog"), "Reject").click();
  await expect(cfo.getByLabel("Reason")).toHaveJSProperty("validity.valueMissing", true);
  await cfo.getByLabel("Reason").fill("No budget");
  await confirm(cfo, "Reject");

  await expect(status(cfo)).toContainText("Rejected");
  await expect(card(cfo, "Committee")).toContainText("Fay Chen had to approve, and rejected.");
  await expect(card(cfo, "Committee").getByText("Not needed")).toHaveCount(4);
  await expect(card(cfo, "Timeline")).toContainText("No budget");
});

test("a vote for a step that was decided meanwhile is refused, and the comment stays", async ({ app, as }) => {
  await app.ok("POST", "/processes", committee("any-one", policy("count", { count: 1 })));
  const { id, tasks } = await app.ok("POST", "/requests", { process: "any-one", variables: { users } });
  const ben = await as("ben", `/requests/${id}`);
  await button(ben, "Approve").click();
  await ben.getByLabel("Comment").fill("A long thought");
  await app.call("ana", "POST", `/tasks/${tasks[0].id}/approve`);
  await expect(ben.getByRole("dialog")).toContainText("This task has just been closed");
  await button(ben.getByRole("dialog"), "Approve").click();
  await expect(ben.getByRole("dialog").getByRole("alert")).toContainText("already closed");
  await expect(ben.getByLabel("Comment")).toHaveValue("A long thought");
});

test("after a decision, the next task in the inbox opens", async ({ app, as }) => {
  await app.ok("POST", "/processes", committee({ id: "queue", name: "Queue" }, policy("all-pass")));
  const start = () => app.ok("POST", "/requests", { process: "queue", variables: { users: ["cy", "ben"] } });
  const [older, newer] = [await start(), await start()];
  const cy = await as("cy", "/inbox?search=Queue");
  await expect(cy).toHaveURL(new RegExp(newer.id));

  await start();
  await expect(cy.getByRole("list", { name: "To do" }).getByRole("link")).toHaveCount(3);
  await expect(cy).toHaveURL(new RegExp(newer.id));
  await decide(cy, "Approve");
  await expect(cy).toHaveURL(new RegExp(older.id));
  expect((await app.ok("GET", `/requests/${newer.id}`)).tasks.map(({ state }) => state)).toEqual(["approved", "open"]);
});
