import { addPeople } from "../support/app.js";
import {
  approvers,
  bpmn,
  chain,
  committee,
  extensions,
  form,
  policy,
  start,
  stepSettings,
  userTask,
} from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, expect, test } from "./fixtures.js";

test("of 40 claims approved at once, one was withdrawn and one edited since the list loaded", async ({ app, as }) => {
  await addPeople(app, [{ id: "payer", name: "Pat Payer" }]);
  const editable = stepSettings({ fields: [{ name: "amount", access: "editable" }] });
  const model = bpmn(
    "month-end",
    start(form({ name: "amount", type: "money", currency: "USD" })),
    userTask("check", undefined, {}, extensions(policy("all-pass"), approvers("payer", "clerk"), editable)),
    chain("start", "check"),
  );
  await app.ok("POST", "/processes", model);
  const claims = [];
  for (let amount = 1; amount <= 40; amount++)
    claims.push(await app.ok("POST", "/requests", { process: "month-end", variables: { amount } }));
  const [withdrawn, edited, plain] = claims;

  const payer = await as("payer");
  await button(payer, "Approve several").click();
  await expect(payer.getByLabel("Select all 40")).toBeVisible();
  await app.ok("POST", `/requests/${withdrawn.id}/withdraw`, {});
  const edit = await app.call("clerk", "POST", `/tasks/${edited.tasks[1].id}/approve`, { variables: { amount: 2000 } });
  expect(edit.status).toBe(200);
  await expect(payer.getByRole("navigation", { name: "Inbox" })).toContainText("To do39");
  await payer.getByLabel("Select all 40").check();
  await button(payer, "Approve 40").click();
  await button(payer.getByRole("dialog"), "Approve 40").click();

  const results = payer.getByRole("dialog", { name: "38 approved, 2 skipped" }).getByRole("listitem");
  await expect(results).toHaveCount(40);
  await expect(results.nth(0)).toContainText("It was changed after the list loaded.");
  await expect(results.nth(1)).toContainText("The requester withdrew it.");
  await expectAccessible(payer);
  expect((await app.ok("GET", `/requests/${plain.id}`)).tasks[0].state).toBe("approved");
  await results.nth(0).getByRole("link").click();
  await expect(card(payer, "Changed since you last saw it")).toContainText("Before$2.00Now$2,000.00");
  await expect(card(payer, "Timeline")).toContainText("Voting starts again");
  await expect(payer.getByRole("list", { name: "To do" }).getByRole("link")).toHaveCount(1);
});

test("two people cast the deciding vote together, one with a double click", async ({ app, as }) => {
  await app.ok("POST", "/processes", committee("together", policy("count", { count: 1 }), { name: "Committee" }));
  const { id } = await app.ok("POST", "/requests", { process: "together", variables: { users: ["ana", "ben"] } });
  const pages = [await as("ana", `/requests/${id}`), await as("ben", `/requests/${id}`)];
  for (const page of pages) await button(page, "Approve").click();
  const [first, second] = pages.map((page) => button(page.getByRole("dialog"), "Approve"));
  await Promise.all([first.dblclick(), second.click()]);

  for (const page of pages)
    await expect(page.getByText(/You approved together #|This task is already closed/)).toHaveCount(1);
  const { tasks } = await app.ok("GET", `/requests/${id}`);
  expect(tasks.map(({ step, state }) => `${step} ${state}`).sort()).toEqual([
    "pay open",
    "vote approved",
    "vote not-needed",
  ]);
});
