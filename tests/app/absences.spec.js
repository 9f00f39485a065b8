import { addPeople } from "../support/app.js";
import { approvers, extensions, policy, straight, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, decide, expect, open, openProcess, pick, searched, test } from "./fixtures.js";

const asking = (name, source) =>
  straight(
    { id: name.replaceAll(" ", "-"), name },
    userTask(
      "review",
      undefined,
      { name: "Review" },
      extensions(policy("all-pass", {}, { rejectionEndsRequest: true }), approvers(source)),
    ),
  );
const phone = { width: 375, height: 700 };

test("a manager's stand-in files an expense, and it goes up the chain", async ({ app, as }) => {
  await addPeople(app, [{ id: "dora", name: "Dora Director" }]);
  await addPeople(app, [{ id: "mona", name: "Mona Manager", managerId: "dora" }]);
  await addPeople(app, [
    { id: "stan", name: "Stan Deputy", managerId: "mona" },
    { id: "tina", name: "Tina Team", managerId: "mona" },
  ]);
  await app.ok("POST", "/processes", asking("Holiday expense", "manager"));
  const admin = await as("admin");
  await openProcess(admin, "Holiday expense");
  await admin.getByRole("radio", { name: "Everyone" }).check();
  await button(admin, "Save").click();
  await expect(admin.getByText("Saved")).toBeVisible();

  const mona = await as("mona", "/stand-ins");
  await mona.setViewportSize(phone);
  await button(mona, "Name a stand-in").click();
  await mona.getByLabel("Last day").fill("2999-01-01");
  await button(mona, "Save").click();
  await expect(mona.getByText("Choose someone other than the person who is away.")).toBeVisible();
  await pick(mona, "Stand-in", "Stan Deputy");
  await confirm(mona, "Save");
  await expect(mona.getByRole("main").getByRole("listitem")).toContainText("Stan Deputy for Mona ManagerNow");
  await expectAccessible(mona);

  const stan = await as("stan", searched("/new", "Holiday expense"));
  await stan.getByRole("link", { name: "Holiday expense" }).click();
  await expect(card(stan, "Who will be asked").getByRole("listitem")).toHaveText(
    /^ReviewDora DirectorMona Manager is away until .*\. Dora Director stands in\.$/,
  );
  await button(stan, "Submit").click();
  await expect(stan).toHaveURL(/request=/);
  const own = await app.ok("GET", `/requests/${new URL(stan.url()).searchParams.get("request")}`);
  expect(own.tasks).toMatchObject([{ assignee: "dora", state: "open" }]);

  const { body: theirs } = await app.call("tina", "POST", "/requests", { process: "Holiday-expense" });
  await open(stan, `/requests/${theirs.id}`);
  await decide(stan, "Approve");
  await expect(stan.getByText("for Mona Manager").first()).toBeVisible();
  expect((await app.ok("GET", `/requests/${theirs.id}`)).status).toBe("approved");
});

test("someone who holds 23 tasks leaves: none passes, and one previewed handover leaves nothing stranded", async ({
  app,
  as,
}) => {
  await addPeople(app, [
    { id: "max", name: "Max Manager" },
    { id: "sue", name: "Sue Next" },
  ]);
  await addPeople(app, [{ id: "gus", name: "Gus Going", managerId: "max" }]);
  await app.ok("PATCH", "/users/sue", { managerId: "gus" });
  for (const [id, name] of Object.entries({ keys: "Key holders", choir: "Choir" }))
    await app.ok("POST", "/groups", { id, name, members: ["gus"] });
  const offered = userTask("open", undefined, { name: "Open the safe", "flowable:candidateGroups": "keys" });
  await app.ok("POST", "/processes", straight({ id: "safe", name: "Safe" }, offered));
  const stranded = await app.ok("POST", "/requests", { process: "safe" });
  await app.ok("POST", "/processes", asking("Invoice check", "gus"));
  const start = () => app.ok("POST", "/requests", { process: "Invoice-check" });
  const requests = await Promise.all(Array.from({ length: 23 }, start));
  const states = async () => {
    const now = await Promise.all(requests.map(({ id }) => app.ok("GET", `/requests/${id}`)));
    return now.flatMap(({ status, tasks }) => tasks.map(({ assignee, state }) => `${status} ${assignee} ${state}`));
  };

  const admin = await as("admin", "/people?search=gus");
  await button(admin, "Gus Going").click();
  await button(admin, "Deactivate").click();
  await expect(admin.getByRole("dialog")).toContainText("23 open tasks go to their stand-in");
  await confirm(admin, "Deactivate");
  await expect(admin.getByRole("heading", { level: 1 })).toHaveText("Hand over the work of Gus Going");
  await admin.setViewportSize(phone);
  await pick(admin, "Successor", "Sue Next");
  await expect(card(admin, "Tasks and seats").getByText("Will move")).toHaveCount(24);
  await expect(card(admin, "Tasks and seats")).toContainText(/Safe #\d+Open the safe/);
  await expect(card(admin, "Direct reports")).toContainText("As the successor, reports to Max Manager instead");
  await admin.getByLabel("Hand over Choir").uncheck();
  await expect(card(admin, "Rules that name them")).toContainText("Invoice checkReviewWill move");
  await expectAccessible(admin);
  expect(await states()).toEqual(Array(23).fill("running max open"));

  await button(admin, "Hand 27 items to Sue Next").click();
  await expect(admin.getByText("27 items went to Sue Next. 1 stayed")).toBeVisible();
  await expect(admin.getByText("Moved", { exact: true })).toHaveCount(27);
  expect((await app.ok("GET", `/requests/${stranded.id}`)).tasks).toMatchObject([{ assignee: "sue" }]);
  expect((await app.ok("GET", "/users/sue")).groups).toEqual(["keys"]);
  expect(await states()).toEqual(Array(23).fill("running sue open"));
  expect((await start()).tasks).toMatchObject([{ assignee: "sue" }]);
});
