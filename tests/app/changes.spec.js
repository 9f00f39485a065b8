import { model, path } from "../engine/elements/drawing.js";
import {
  approvers,
  end,
  exclusive,
  extensions,
  externalTask,
  form,
  policy,
  start,
  stepSettings,
  userTask,
} from "../support/models.js";
import { button, card, confirm, expect, more, status, test } from "./fixtures.js";

const approval = (id, name, person, settings = {}) =>
  userTask(
    id,
    undefined,
    { name },
    extensions(policy("all-pass", {}, { rejectionEndsRequest: true }), approvers(person), stepSettings(settings)),
  );

const claim = model(
  "claim-raised",
  path(
    start(form({ name: "amount", label: "Amount", type: "money", currency: "USD", required: true })),
    exclusive("size", "size-manager"),
    "${amount >= 1000}",
    approval("chief", "CFO", "cfo"),
    externalTask("pay", "claims-raised", { name: "Pay out" }),
    end(),
  ),
  path("size", approval("manager", "Manager", "ana", { fields: [{ name: "amount", access: "editable" }] }), "pay"),
);

test("a dialog says that a change sends the request back, or cannot be made, before it is confirmed", async ({
  app,
  as,
}) => {
  await app.ok("POST", "/processes", claim);
  const { id } = await app.ok("POST", "/requests", { process: "claim-raised", variables: { amount: "900" } });
  const manager = await as("ana", `/requests/${id}`);
  const dialog = manager.getByRole("dialog");
  await button(manager, "Reject").click();
  await expect(dialog.getByRole("textbox")).toHaveCount(1);
  await button(dialog, "Cancel").click();
  await button(manager, "Approve").click();
  await dialog.getByLabel("Amount").fill("900000");
  await expect(dialog).toContainText("This change sends the request back. It then goes to “CFO”.");
  await expect(dialog).not.toContainText("With this vote");
  await confirm(manager, "Approve");
  await expect(card(manager, "Timeline")).toContainText("Amount changed, so the route was worked out again");
  await expect(card(manager, "Timeline")).toContainText("No longer counts");
  await expect(status(manager)).toContainText("In progress");

  const { tasks } = await app.ok("GET", `/requests/${id}`);
  expect((await app.call("cfo", "POST", `/tasks/${tasks.at(-1).id}/approve`)).status).toBe(200);
  const admin = await as("admin", `/requests/${id}`);
  await more(admin, "Correct");
  await admin.getByRole("dialog").getByLabel("Amount").fill("800000");
  await expect(admin.getByRole("dialog")).toContainText("It would send the request back to before “Pay out”");
});
