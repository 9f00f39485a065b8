import { bpmn, chain, element, end, exclusive, flow, start, userTask } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, expect, open, openProcess, test } from "./fixtures.js";

const named = (id, name) => element("endEvent", { id, name });

/** Small amounts go past Ana. After her, the CFO's `decision` picks the end. */
const pettyCash = (id, name) =>
  bpmn(
    { id, name },
    [start(), exclusive("small", "small-boss"), userTask("boss", "ana", { name: "Manager" }), end("paid")],
    [userTask("cfo", "cfo", { name: "Budget check" }), exclusive("fork", "fork-funded")],
    [named("funded", "Funded"), named("dropped", "Dropped"), end("stopped")],
    [chain("start", "small", "boss"), flow("small", "paid", "${autoApproved || amount <= approvalLimit}")],
    [flow("boss", "cfo", "${approved}"), flow("boss", "stopped", "${!approved}")],
    [chain("cfo", "fork", "funded"), flow("fork", "dropped", "${decision == 'no'}")],
  );

test("an admin settles the fields where they open a process, and says which answer is a yes", async ({ app, as }) => {
  await app.ok("POST", "/processes", pettyCash("petty-cash", "Petty cash"));
  const admin = await as("admin");
  await openProcess(admin, "Petty cash");
  const access = card(admin, "Access");
  const choose = (field, label) => access.getByRole("radiogroup", { name: field }).getByLabel(label).check();
  await access.getByRole("radio", { name: "Everyone" }).check();
  await choose("Amount", "The requester fills it in");
  await button(access, "Save").click();
  await expect(admin.getByText(/Members cannot start it yet.*Auto approved, Approval limit/)).toBeVisible();

  await choose("Auto approved", "It has a given value");
  await choose("Approval limit", "It has a given value");
  await button(access, "Save").click();
  await expect(access.getByLabel("Value of Approval limit")).toHaveAttribute("aria-invalid", "true");
  await choose("Value of Auto approved", "No");
  await access.getByLabel("Value of Approval limit").fill("1000");
  await expectAccessible(admin);
  await button(access, "Save").click();
  await expect(admin.getByText("Members cannot start it yet")).toBeHidden();
  await expect(card(admin, "Versions")).toContainText(/Said who fills in (Auto approved|Approval limit), A/);
  const { fields } = await app.ok("GET", "/processes/petty-cash/bindings");
  expect(fields.map(({ binding }) => binding.value)).toEqual(["false", undefined, "1000"]);

  await admin.getByRole("link", { name: "Say which is a yes" }).click();
  await admin.getByRole("radio", { name: "Anything else → Funded" }).check();
  await button(admin, "Publish version 4").click();
  const step = card(admin, "Steps").getByRole("listitem").filter({ hasText: "Budget check" });
  await expect(step).toContainText("Approve");

  const { id } = await app.ok("POST", "/process-drafts", { process: "petty-cash" });
  await open(admin, `/design/${id}/diagram`);
  await admin.getByRole("combobox", { name: "Selected element" }).fill("Budget check");
  await admin.getByRole("option", { name: "Budget check", exact: true }).click();
  await admin.getByText("Which answer is a yes").first().click();
  await expect(admin.getByRole("radio", { name: "Anything else → Funded" })).toBeChecked();
});
