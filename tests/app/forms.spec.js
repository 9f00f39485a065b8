import {
  bpmn,
  chain,
  element,
  end,
  exclusive,
  extensions,
  field,
  flow,
  form,
  start,
  userTask,
} from "../support/models.js";
import { button, card, confirm, decide, expect, openProcess, pick, status, test } from "./fixtures.js";

async function openStartForm(page, process) {
  await openProcess(page, process);
  await page.getByRole("link", { name: "Start a request" }).click();
}

test("a file with no forms is started and decided without typing JSON", async ({ app, as }) => {
  const model = bpmn(
    { id: "loan", name: "Loan" },
    [
      start(),
      exclusive("size", "size-end"),
      userTask("review", "${reviewer}"),
      exclusive("answer"),
      end(),
      end("refused"),
    ],
    [chain("start", "size", "end"), flow("size", "review", "${loanAmount > 1000}"), chain("review", "answer")],
    [flow("answer", "end", "${result == '同意'}"), flow("answer", "refused", "${result == '不同意'}")],
  );
  await app.ok("POST", "/processes", model);
  const admin = await as("admin");
  await openStartForm(admin, "Loan");
  await admin.getByLabel("Loan amount").fill("1.000,01");
  await pick(admin, "Reviewer", "Ana Ruiz");
  await button(admin, "Submit").click();
  await expect(admin.getByText("Write a number like 1,234.56")).toBeVisible();
  await expect(admin.getByLabel("Result")).toHaveCount(0);
  await admin.getByLabel("Loan amount").fill("1,000.01");
  await button(admin, "Submit").click();
  await expect(card(admin, "Details")).toContainText("Loan amount1,000.01ReviewerAna Ruiz");

  await decide(await as("ana", "/inbox?search=Loan"), "Reject", "Too risky");
  await expect(status(admin)).toContainText("Rejected");
});

test("declared forms keep every digit, and an offered task is claimed, released and completed", async ({ app, as }) => {
  const amount = field("amount", "money", { name: "Amount", currency: "USD", required: true });
  const kind = field(
    "kind",
    "enum",
    { name: "Kind" },
    element("flowable:value", { id: "wire", name: "Wire transfer" }),
  );
  const payment = extensions(field("reference", "string", { name: "Reference", required: true }));
  const model = bpmn(
    { id: "payout", name: "Payout" },
    start(amount, kind, field("day", "date", { name: "Day" }), field("urgent", "boolean", { name: "Urgent" })),
    [
      userTask("pay", undefined, { "flowable:candidateGroups": "payments" }, payment),
      end(),
      chain("start", "pay", "end"),
    ],
  );
  await app.ok("POST", "/processes", model);
  const admin = await as("admin");
  await openStartForm(admin, "Payout");
  await admin.getByLabel("Amount").fill("90071992547409.93");
  await admin.getByLabel("Kind").selectOption("Wire transfer");
  await admin.getByLabel("Day").fill("2031-03-01");
  await admin.getByLabel("No", { exact: true }).check();
  await button(admin, "Submit").click();
  await expect(card(admin, "Details")).toContainText(
    "Amount$90,071,992,547,409.93KindWire transferDayMar 1, 2031UrgentNo",
  );

  const [clerk, di] = [await as("clerk", "/inbox?search=Payout"), await as("di", "/inbox?search=Payout")];
  const rowOfDi = di.getByRole("list", { name: "To do" }).getByRole("link");
  await expect(rowOfDi).toContainText("Not taken yet");
  await button(clerk, "Take it").click();
  await expect(rowOfDi).toBeHidden();
  await button(clerk, "More").click();
  await clerk.getByRole("menuitem", { name: "Release" }).click();

  await button(di, "Complete").click();
  await button(di.getByRole("dialog"), "Complete").click();
  await expect(di.getByText("This is required.")).toBeVisible();
  await di.getByLabel("Reference").fill("TX-7");
  await confirm(di, "Complete");
  await expect(status(admin)).toContainText("Completed");
  await expect(card(admin, "Details")).toContainText("ReferenceTX-7");
});

test("a number is read with its grouping and shown as understood, and one that could be thousands is asked about", async ({
  app,
  as,
}) => {
  const fields = form({ name: "Fee", type: "money", currency: "EUR" }, { name: "Weight", type: "number" });
  const parts = [start(fields), userTask("weigh", "zed"), end(), chain("start", "weigh", "end")];
  await app.ok("POST", "/processes", bpmn({ id: "freight", name: "Freight" }, parts));
  const admin = await as("admin");
  await openStartForm(admin, "Freight");
  await admin.getByLabel("Fee").fill("5.000");
  await admin.getByLabel("Weight").fill("1.500");
  await button(admin, "Submit").click();
  await expect(admin.getByText("Is that 5 or 5,000?")).toBeVisible();
  await expect(admin.getByText("Is that 1.5 or 1,500?")).toBeVisible();
  await admin.getByLabel("Fee").fill("5,000");
  await admin.getByLabel("Weight").fill("1 500");
  await expect(admin.getByText("Read as €5,000.00")).toBeVisible();
  await button(admin, "Submit").click();
  await expect(card(admin, "Details")).toContainText("Fee€5,000.00Weight1,500");
});
