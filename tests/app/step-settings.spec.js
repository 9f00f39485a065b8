import { bpmn, chain, end, field, policy, start, step } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, openProcess, pick, seat, test } from "./fixtures.js";

const bursary = bpmn(
  { id: "bursary", name: "Bursary" },
  start(
    field("amount", "long", { name: "Amount" }),
    field("iban", "string", { name: "Bank account" }),
    field("users", "users", { name: "Panel" }),
  ),
  step("vote", policy("percentage-and-designated", { share: "60%", people: ["cfo"] }, { rejectionEndsRequest: true }), {
    name: "Panel vote",
  }),
  end(),
  chain("start", "vote", "end"),
);

test("an admin sets up a step on a phone, and the policy's trial counts by it", async ({ app, as }) => {
  await app.ok("POST", "/processes", bursary);
  const admin = await as("admin");
  await admin.setViewportSize({ width: 375, height: 700 });
  await openProcess(admin, "Bursary");
  await admin.getByRole("link", { name: "Settings" }).click();
  const check = (name) => admin.getByRole("radio", { name }).or(admin.getByRole("checkbox", { name })).press("Space");

  await expect(admin.getByRole("checkbox", { name: "Add a seat" })).not.toBeChecked();
  for (const name of [
    "Transfer",
    "Hear everyone",
    "Certain people",
    "Ask a certain person",
    "Ask their manager instead",
  ])
    await check(name);
  await pick(admin, "People with a veto", "Ben Ito");
  await pick(admin, "Weights", "Ana Ruiz");
  await admin.getByLabel("Weight of Ana Ruiz").fill("3");
  await pick(admin, "Deputies of Fay Chen", "Di Novak");
  await admin.getByLabel("Access to Bank account").selectOption("Hidden");
  for (const name of [
    "Approve for them",
    "Only certain fields",
    "Keep approvals",
    "have a deadline",
    "to the holder’s manager",
  ])
    await check(name);
  await pick(admin, "Guarded fields", "Amount");
  await admin.getByLabel("Counted in").selectOption("Hours");
  await admin.getByLabel("Due after").clear();
  await admin.getByLabel("Due after").pressSequentially("0.5");
  await admin.getByLabel("Reminders").fill("0.25, soon");

  await button(admin, "Publish version 2").click();
  await expect(admin.getByText("Choose someone.")).toBeVisible();
  await expect(admin.getByText("Up to five numbers")).toBeVisible();
  await expectAccessible(admin);
  await pick(admin, "Who is asked instead", "Cy Okoye");
  await admin.getByLabel("Reminders").fill("0.25");
  await button(admin, "Publish version 2").click();
  await expect(card(admin, "Versions")).toContainText("Version 2Current");
  expect((await app.ok("GET", "/processes/bursary/step-settings?step=vote")).settings).toEqual({
    actions: { transfer: false },
    weights: [{ person: "ana", weight: 3 }],
    veto: ["ben"],
    hearEveryone: true,
    deputies: [{ person: "cfo", deputy: "di" }],
    whenNobody: { kind: "ask", person: "cy" },
    whenRequester: "manager",
    whenRepeated: "approve",
    guards: ["amount"],
    keepsVotes: true,
    fields: [{ name: "iban", access: "hidden" }],
    answers: [],
    deadline: { due: { hours: 0.5 }, reminders: [0.25], whenDue: { kind: "escalate" } },
  });

  await admin.getByRole("link", { name: "Edit policy" }).click();
  const trial = card(admin, "Trial votes");
  await expect(seat(trial, "Ana Ruiz")).toContainText("Weight 3");
  await button(admin, "Reject as Ben Ito").click();
  await expect(seat(trial, "Ana Ruiz")).toContainText("Not needed");
  await admin.getByRole("radio", { name: "First response" }).click();
  await expect(admin.getByText("The first vote cannot decide on a step that hears everyone")).toBeVisible();
  await admin.getByRole("radio", { name: "All pass" }).click();
  await pick(admin, "Who approves", "The requester’s manager chain", "Chosen in “Panel”");
  await admin.getByLabel("Levels of managers").selectOption("3");
  await button(admin, "Publish version 3").click();
  await expect(card(admin, "Steps")).toContainText("Managers, 3 levels up, Chosen in “Panel”");
});

test("a nine-day holiday is one entry of the calendar, which is edited, deleted and brought back whole", async ({
  as,
}) => {
  const admin = await as("admin");
  await open(admin, "/calendar");
  await button(admin, "Add days").click();
  await admin.getByLabel("Name").fill("National Day");
  await admin.getByLabel("First day").fill("2040-10-01");
  await admin.getByLabel("Last day").fill("2040-10-08");
  await confirm(admin, "Save");
  await button(admin, "October 3, 2040, National Day, Holiday").click();
  await admin.getByLabel("Last day").fill("2040-10-09");
  await confirm(admin, "Save");
  const entries = card(admin, "2040").getByRole("listitem");
  await expect(entries).toHaveText([/National DayHolidayOct 1\s–\s9, 2040.*9 days/]);
  await expectAccessible(admin);

  await button(admin, "Delete “National Day”").click();
  await expect(entries).toHaveCount(0);
  await expect(button(admin, "Undo")).toBeFocused();
  await admin.keyboard.press("Enter");
  await expect(entries).toHaveText([/9 days/]);
});
