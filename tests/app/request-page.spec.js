import * as m from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, status, test } from "./fixtures.js";

const columns = [
  { name: "what", label: "Paid for", type: "text", required: true },
  { name: "amount", label: "Amount", type: "money", currency: "USD", required: true },
];
const editing = (name) => m.stepSettings({ fields: [{ name, access: "editable" }] });
const approval = (id, name, people, policy, ...more) =>
  m.userTask(
    id,
    undefined,
    { name },
    m.extensions(m.policy(...policy, { rejectionEndsRequest: true }), m.approvers(...people), more),
    m.element("multiInstanceLoopCharacteristics", { isSequential: false }),
  );

const claim = m.bpmn(
  { id: "true-claim", name: "True claim" },
  m.start(
    m.form(
      { name: "centre", label: "Cost centre", type: "text" },
      { name: "expenses", label: "Expenses", type: "lines", columns },
    ),
  ),
  approval("managers", "Managers", ["ana", "ben", "cy"], ["count", { count: 2 }], editing("centre")),
  approval("finance", "Finance", ["cfo"], ["all-pass", {}]),
  m.userTask("pay", undefined, { name: "Pay out", "flowable:candidateUsers": "clerk,di" }),
  m.end(),
  m.chain("start", "managers", "finance", "pay", "end"),
);

const lines = (amounts) => Object.entries(amounts).map(([what, amount]) => ({ what, amount }));

test("a request's page and its dialogs claim only what is so, from an edit and a return to the payment", async ({
  app,
  as,
}) => {
  await app.ok("POST", "/processes", claim);
  const variables = { centre: "CC-1", expenses: lines({ Taxi: "30", Hotel: "200", Bar: "80" }) };
  const { id } = await app.ok("POST", "/requests", { process: "true-claim", variables });
  const path = `/requests/${id}`;
  async function act(person, action, body = {}) {
    const { tasks } = await app.ok("GET", path);
    const task = tasks.find(({ state, assignee }) => state === "open" && (assignee ?? person) === person);
    expect((await app.call(person, "POST", `/tasks/${task.id}/${action}`, body)).status).toBe(200);
  }

  await act("ana", "approve");
  const [ben, cy] = [await as("ben", path), await as("cy", path)];
  const steps = card(cy, "Steps").locator("ol > li");
  await expect(card(cy, "Managers")).toContainText("1 of 3 approved, 1 more needed.");
  await expect(steps).toHaveText([
    "RequesterAdminSubmitted",
    "ManagersBen Ito and Cy OkoyeNow",
    "FinanceFay ChenTo come",
    /^Pay out.*To come$/,
  ]);
  await button(cy, "Approve").click();
  await cy.getByLabel("Comment").fill("Within the policy");

  // The promise is gone with the first key, and not only once the server has answered.
  await button(ben, "Approve").click();
  await expect(ben.getByRole("dialog")).toContainText("With this vote, “Managers” is accepted.");
  await ben.getByRole("dialog").getByLabel("Cost centre").fill("CC-2");
  expect(await ben.getByRole("dialog").textContent()).not.toContain("With this vote");
  await expect(ben.getByRole("dialog")).toContainText("the votes at “Managers” start again");
  await confirm(ben, "Approve");

  const dialog = cy.getByRole("dialog");
  await expect(dialog).toContainText(/you are asked again.*Cost centreBeforeCC-1NowCC-2/);
  await expectAccessible(cy);
  await button(dialog, "Approve").click();
  await expect(dialog).toContainText("Since you looked");
  await button(dialog, "Go on with the new values").click();
  await expect(dialog.getByLabel("Cost centre")).toHaveValue("CC-2");
  await expect(dialog).toContainText("With this vote, “Managers” is accepted.");
  await confirm(cy, "Approve");
  await expect(card(cy, "Timeline")).toContainText("Within the policy");

  await act("cfo", "return", { to: "requester", comment: "No bar bills" });
  await expect(steps).toHaveText([
    "RequesterAdminSubmitted",
    "FinanceFay ChenReturned",
    "Revise and resubmitAdminNow",
    /^Managers.*To come$/,
    /^Finance.*To come$/,
    /^Pay out.*To come$/,
  ]);
  await button(cy, "Diagram").click();
  await expect(cy.locator(".djs-shape.returned")).toHaveText("Finance");
  await expect(cy.locator(".djs-shape.returned")).toBeInViewport();
  await expect(cy.locator(".djs-element.passed")).toHaveCount(0);
  await expectAccessible(cy);

  await act("admin", "complete", { variables: { expenses: lines({ Taxi: "30", Hotel: "180", Train: "45" }) } });
  await expect(card(cy, "Changed since you last saw it").getByRole("row")).toHaveText([
    "ChangePaid forAmount",
    "Taxi$30.00",
    "ChangedHotelBefore $200.00 Now $180.00",
    "RemovedBar$80.00",
    "AddedTrain$45.00",
  ]);
  await expectAccessible(cy);
  await cy.setViewportSize({ width: 375, height: 640 });
  await expect(button(cy, "Approve")).toBeInViewport({ ratio: 1 });
  await expectAccessible(cy);

  await act("ana", "approve");
  await act("ben", "approve");
  await expect(steps.nth(1)).toHaveText("ManagersAna Ruiz and Ben ItoAccepted");
  await expect(status(cy)).toContainText("In progress");
  await act("cfo", "approve");
  await expect(status(cy)).toContainText("All approvals given");
  await expect(steps.last()).toHaveText("Pay outKit Larsen or Di NovakNow");
  await expectAccessible(cy);
  await act("clerk", "return", { to: "finance", comment: "Which account?" });
  await expect(status(cy)).toContainText("In progressReturned");

  await open(ben, `${path}/record`);
  await expect(ben.getByRole("table").filter({ hasText: "Result" }).getByRole("row")).toHaveText([
    /^Step/,
    /^Managers.*No longer countsThe values changed during the vote/,
    /^ManagersRound 2.*No longer countsIt had accepted: 2 of 3 approved$/,
    /^Finance.*Not decided/,
    /^ManagersRound 3.*Accepted2 of 3 approved$/,
    /^FinanceRound 2.*No longer countsIt had accepted/,
    /^FinanceRound 3.*In progress/,
  ]);
  await expectAccessible(ben);
});
