import { addPeople } from "../support/app.js";
import { committee, policy, stepSettings } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, decide, expect, more, pick, seat, status, test } from "./fixtures.js";

async function begin(app, key, listeners, users) {
  await app.ok("POST", "/processes", committee(key, listeners, { name: "Committee" }));
  const { id, tasks } = await app.ok("POST", "/requests", { process: key, variables: { users } });
  const act = async (person, action, body) => {
    const { id: taskId } = tasks.find(({ assignee }) => assignee === person);
    expect((await app.call(person, "POST", `/tasks/${taskId}/${action}`, body)).status).toBe(200);
  };
  return { path: `/requests/${id}`, act };
}

test("Legal is added and removed, and the CFO's deputy casts the deciding vote", async ({ app, as }) => {
  await addPeople(app, [
    { id: "legal", name: "Lena Legal" },
    { id: "deputy", name: "Dov Deputy" },
  ]);
  const rule = policy("percentage-and-designated", { share: "60%", people: ["cfo"] });
  const settings = stepSettings({ actions: { "add-parallel": true }, deputies: [{ person: "cfo", deputy: "deputy" }] });
  const { path, act } = await begin(app, "changing", [rule, settings], ["ana", "ben", "cy", "di", "cfo"]);
  await act("ana", "approve");
  await act("ben", "approve");
  await act("cy", "reject");

  const di = await as("di", path);
  const tally = card(di, "Committee");
  await more(di, "Add signers");
  await pick(di, "People to add", "Lena Legal");
  await expect(di.getByRole("dialog")).toContainText("6 seats, and it takes 4 in all");
  await expect(tally).toContainText("2 of 5 approved, 1 more needed.");
  await expectAccessible(di);
  await confirm(di, "Add signers");
  await expect(tally).toContainText("2 of 6 approved, 2 more needed.");
  await expect(seat(tally, "Lena Legal")).toContainText("added by Di Novak");

  const cfo = await as("cfo", path);
  await expect(button(cfo, "Remove Lena Legal")).toBeHidden();
  await more(cfo, "Transfer");
  const refusal = cfo.getByRole("dialog").getByRole("alert");
  await pick(cfo, "New holder", "Ana Ruiz");
  await expect(refusal).toContainText("Ana Ruiz already has a seat in this round");
  await pick(cfo, "New holder", "Admin admin");
  await expect(refusal).toContainText("Admin made this request");
  await pick(cfo, "New holder", "Dov Deputy");
  await confirm(cfo, "Transfer");
  await expect(button(cfo, "Approve")).toBeHidden();

  const admin = await as("admin", path);
  await button(admin, "Remove Lena Legal").click();
  await expect(admin.getByRole("dialog")).toContainText("5 seats, and it takes 3 in all");
  await expect(button(admin, "Remove Dov Deputy")).toBeHidden();
  await admin.getByLabel("Reason").fill("No contract is involved");
  await confirm(admin, "Remove");
  await expect(seat(tally, "Lena Legal")).toContainText("Removed");

  await decide(await as("deputy", path), "Approve");
  await expect(tally).toContainText("Accepted");
  await expect(tally).toContainText("3 of 5 approved; it takes 3.");
  await expect(seat(tally, "Dov Deputy")).toContainText("for Fay ChenApproved");
  await expect(card(di, "Timeline")).toContainText(
    /added Lena Legal.*transferred “Committee” to Dov Deputy.*removed Lena Legal.*Dov Deputy for Fay ChenApproved/,
  );
});

test("a weighted seat is delegated, signed for, approved and taken back, by keyboard at phone width", async ({
  app,
  as,
}) => {
  const settings = stepSettings({ weights: [{ person: "ana", weight: 3 }], veto: ["ben"], hearEveryone: true });
  const { path } = await begin(app, "weighted", [policy("percentage", { share: "60%" }), settings], ["ana", "ben"]);
  const ana = await as("ana", path);
  await ana.setViewportSize({ width: 375, height: 700 });
  const tally = card(ana, "Committee");
  await expect(tally).toContainText("Ben Ito has a veto. The verdict waits for every vote");
  await expect(seat(tally, "Ana Ruiz")).toContainText("Weight 3");

  await button(ana, "More").press("Enter");
  await ana.getByRole("menuitem", { name: "Add signers" }).press("Enter");
  await expect(ana.getByRole("radio")).toHaveCount(2);
  await ana.keyboard.press("Escape");
  await expect(button(ana, "More")).toBeFocused();
  await ana.keyboard.press("Enter");
  await ana.getByRole("menuitem", { name: "Delegate" }).press("Enter");
  await expect(ana.getByRole("combobox", { name: "Who should look" })).toBeFocused();
  await ana.keyboard.type("Cy Ok");
  await expect(ana.getByRole("option")).toHaveCount(1);
  await expect(ana.getByRole("option")).toHaveAttribute("data-combobox-selected");
  await ana.keyboard.press("Enter");
  await ana.keyboard.press("Control+Enter");
  await expect(seat(tally, "Ana Ruiz")).toContainText("delegated to Cy Okoye");
  await expect(button(ana, "Approve")).toBeHidden();

  const cy = await as("cy", "/inbox?search=weighted");
  await expect(cy.getByRole("list", { name: "To do" })).toContainText("Delegated by Ana Ruiz");
  await expect(button(cy, "Give back")).toBeVisible();
  await expect(button(cy, "Approve")).toBeHidden();
  await decide(cy, "Give back", "The sums are right");

  await more(ana, "Add signers");
  await pick(ana, "People to add", "Cy Okoye");
  await confirm(ana, "Add signers");
  await expect(seat(tally, "Ana Ruiz")).toContainText("QueuedFirst: Cy OkoyePending");
  await decide(cy, "Approve");
  await decide(ana, "Approve");
  await expect(tally).toContainText(
    "A weight of 3 out of 4 approved; it takes 3. The verdict waits for the last vote.",
  );

  await decide(ana, "Take back my vote");
  await expect(tally).toContainText("A weight of 0 out of 4 approved");
  await expect(card(ana, "Timeline")).toContainText(/The sums are right.*Ana RuizApprovedTaken back/);
  await expectAccessible(ana);
});

test("comments, names and subtasks stay text, and a copied reader can only read and comment", async ({ app, as }) => {
  const name = "Mal <img src=x onerror=throw(1)> {step}";
  const words = "<script>throw 1</script> {people} <b>bold</b>";
  await addPeople(app, [{ id: "mal", name }]);
  const { path } = await begin(app, "worded", policy("all-pass"), ["ana", "ben"]);
  const ana = await as("ana", path);
  await more(ana, "CC people");
  await pick(ana, "People", name);
  await confirm(ana, "CC people");
  await more(ana, "Add a subtask");
  await ana.getByLabel("What to do").fill(words);
  await pick(ana, "Who should do it", "Kit Larsen");
  await confirm(ana, "Add a subtask");

  const mal = await as("mal", "/inbox?tab=copied");
  await expect(mal.getByRole("list", { name: "Copied to me" })).toContainText("Ana Ruiz copied you");
  await button(mal, "Comment").click();
  await mal.getByRole("textbox", { name: "Comment" }).fill(`${words} @Di Nov`);
  await mal.getByRole("option", { name: "Di Novak" }).click();
  await confirm(mal, "Send");
  await expect(button(mal, "More")).toBeHidden();

  const timeline = card(await as("di", path), "Timeline");
  await expect(timeline).toContainText(`copied ${name}`);
  await expect(timeline).toContainText(`gave Kit Larsen the subtask “${words}”`);
  await expect(timeline).toContainText(`${name}commented, mentioning Di Novak`);
  await expect(timeline.getByText(`${words} @Di Novak`, { exact: true })).toBeVisible();
  await expect(timeline.locator("img, script, b")).toHaveCount(0);
});

test("a requester reminds once, and withdraws", async ({ app, as }) => {
  const { path } = await begin(app, "withdrawn", policy("all-pass"), ["ana", "ben"]);
  const admin = await as("admin", path);
  await more(admin, "Remind");
  await confirm(admin, "Remind");
  await expect(card(admin, "Timeline")).toContainText("reminded Ana Ruiz and Ben Ito");
  await button(admin, "More").click();
  const again = admin.getByRole("menuitem", { name: "Remind" });
  await expect(again).toContainText("You can send the next reminder in");
  await expect(again).toBeDisabled();
  await admin.keyboard.press("Escape");

  await more(admin, "Withdraw");
  await expect(admin.getByRole("dialog")).toContainText("This closes the open tasks at “Committee”.");
  await confirm(admin, "Withdraw");
  await expect(status(admin)).toContainText("Withdrawn");
  await admin.goto("/requests?status=withdrawn&search=withdrawn");
  await expect(admin.getByRole("table")).toContainText("Withdrawn");
});

test("a stand-in finds the task marked, and votes for its holder", async ({ app, as }) => {
  await addPeople(app, [
    { id: "away", name: "Ava Away" },
    { id: "cover", name: "Col Cover" },
  ]);
  const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
  const named = await app.call("away", "POST", "/stand-ins", { standIn: "cover", from: day(-1), until: day(2) });
  expect(named.status).toBe(201);
  const cover = await as("cover");
  await begin(
    app,
    "covered",
    [policy("all-pass"), stepSettings({ deadline: { due: { hours: 48 } } })],
    ["away", "ben"],
  );
  await expect(cover.getByRole("list", { name: "To do" })).toContainText(/For Ava Away.*Due in 2 days/);
  await button(cover, "Approve").click();
  await expect(cover.getByRole("dialog")).toContainText("You are deciding for Ava Away");
  await confirm(cover, "Approve");
  await expect(card(cover, "Timeline")).toContainText("Col Cover for Ava AwayApproved");
});
