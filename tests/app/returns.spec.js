import { addPeople } from "../support/app.js";
import {
  approvers,
  bpmn,
  chain,
  end,
  exclusive,
  extensions,
  flow,
  form,
  parallel,
  policy,
  start,
  stepSettings,
  userTask,
} from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, decide, expect, open, searched, status, test } from "./fixtures.js";

const approval = (id, name, person, settings = {}) =>
  userTask(id, undefined, { name }, extensions(policy("all-pass"), approvers(person), stepSettings(settings)));
const keeps = { keepsVotes: true, guards: ["amount", "contract"] };

const contract = (key) =>
  bpmn(
    key,
    start(
      form(
        { name: "amount", label: "Amount", type: "money", currency: "USD", required: true },
        { name: "costCentre", label: "Cost centre", type: "text", required: true },
        { name: "contract", label: "Signed copy", type: "files" },
      ),
    ),
    approval("manager", "Manager", "ana", keeps),
    parallel("fork"),
    approval("legal", "Legal", "ben", { ...keeps, fields: [{ name: "costCentre", access: "hidden" }] }),
    approval("finance", "Finance", "cy"),
    parallel("join"),
    exclusive("size", "size-end"),
    approval("chief", "CFO", "cfo"),
    end(),
    chain("start", "manager", "fork", "legal", "join", "size", "end"),
    chain("fork", "finance", "join"),
    flow("size", "chief", "${amount >= 100000}"),
    chain("chief", "end"),
  );

async function attach(page, name) {
  const file = { name, mimeType: "application/pdf", buffer: Buffer.from(`%PDF ${name}`) };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(button(page, `Remove ${name}`)).toBeVisible();
}

async function approve(app, id, ...people) {
  for (const person of people) {
    const task = (await app.ok("GET", `/requests/${id}`)).tasks.findLast(({ assignee }) => assignee === person);
    expect((await app.call(person, "POST", `/tasks/${task.id}/approve`)).status).toBe(200);
  }
}

const entry = (page, text) => card(page, "Timeline").getByRole("listitem").filter({ hasText: text });

test("a contract comes back twice: votes carry over a small correction, and not a new amount", async ({ app, as }) => {
  await app.ok("POST", "/processes", contract("contract-returned"));
  const admin = await as("admin", searched("/new", "contract-returned"));
  await admin.getByRole("link", { name: "contract-returned" }).click();
  await admin.getByLabel("Amount").fill("90000");
  await admin.getByLabel("Cost centre").fill("CC-OLD");
  await attach(admin, "first.pdf");
  await button(admin, "Submit").click();
  await expect(status(admin)).toContainText("In progress");
  const id = new URL(admin.url()).searchParams.get("request");
  const path = `/requests/${id}`;
  await approve(app, id, "ana", "ben");

  const finance = await as("cy", path);
  await decide(finance, "Return", "Wrong cost centre");
  await expect(status(admin)).toContainText("Returned");
  await expect(admin.getByRole("list", { name: "My requests" }).getByRole("link").first()).toContainText(
    /Returned.*Revise and resubmit/,
  );
  await admin.getByRole("link", { name: "Resubmit", exact: true }).click();
  await admin.getByLabel("Cost centre").fill("CC-NEW");
  await button(admin, "Resubmit").click();
  await expect(entry(admin, "Carried over")).toHaveText([/^Ana RuizApproved/, /^Ben ItoApproved/]);
  await expect(entry(admin, "Pending")).toHaveText([/^Cy Okoye/]);
  await expect(entry(admin, "CFO")).toBeHidden();
  await expect(card(finance, "Changed since you last saw it")).toContainText("Cost centreBeforeCC-OLDNowCC-NEW");

  await decide(finance, "Return", "The price has gone up");
  await admin.getByRole("link", { name: "Resubmit", exact: true }).click();
  await expect(card(admin, "Why it was returned")).toContainText(/Cy Okoye.*The price has gone up/);
  const route = card(admin, "Who will be asked");
  await expect(route).toContainText("Finance");
  await expect(route).not.toContainText("CFO");
  await admin.getByLabel("Amount").fill("120,000");
  await expect(route).toContainText(/CFO.*Fay Chen/);
  await admin.getByRole("link", { name: /^#\d+$/ }).click();
  await admin.getByRole("link", { name: "Resubmit", exact: true }).click();
  await expect(admin.getByLabel("Amount")).toHaveValue("120000");
  await button(admin, "Remove first.pdf").click();
  await attach(admin, "second.pdf");
  await button(admin, "Resubmit").click();
  await expect(entry(admin, "Pending")).toHaveText([/^Ana Ruiz/]);
  await expect(entry(admin, "No longer counts")).toHaveCount(4);
  await expect(card(admin, "Steps").getByRole("listitem").filter({ hasText: "CFO" })).toContainText("To come");
  await approve(app, id, "ana");

  const legal = await as("ben", path);
  await expect(card(legal, "Changed since you last saw it")).toContainText(
    /AmountBefore\$90,000.00Now\$120,000.00Signed copyBeforefirst.pdf.*Nowsecond.pdf/,
  );
  expect(await (await legal.request.get(path)).text()).not.toMatch(/CC-OLD|CC-NEW|Cost centre/);
  await expectAccessible(legal);
  await decide(legal, "Approve");
  await decide(finance, "Approve");
  await approve(app, id, "cfo");
  await expect(status(admin)).toContainText("Approved");
});

test("exactly 100,000.00 needs the CFO, who returns it to a step", async ({ app, as }) => {
  await app.ok("POST", "/processes", contract("contract-exact"));
  const variables = { amount: "100000.00", costCentre: "CC-1" };
  const { id } = await app.ok("POST", "/requests", { process: "contract-exact", variables });
  await approve(app, id, "ana", "ben", "cy");

  const cfo = await as("cfo", `/requests/${id}`);
  await button(cfo, "Return").click();
  await expect(cfo.getByRole("radiogroup")).toHaveText("The requester, AdminManager");
  await cfo.getByRole("radio", { name: "Manager" }).check();
  await cfo.getByLabel("Reason").fill("Look again");
  await confirm(cfo, "Return");
  await expect(status(cfo)).toContainText("In progressReturned");
  await expect(cfo.getByText("Fay Chen returned this request to “Manager”.")).toBeVisible();

  const auditor = await as("audrey", "/requests?status=returned&search=contract-exact");
  await expect(auditor.getByRole("table")).toContainText("In progressReturned");
  await open(auditor, `/requests/${id}`);
  await expect(button(auditor, "Comment")).toBeHidden();
});

test("a draft from before a correction says so, and a resubmission mentions someone", async ({ app, as }) => {
  await app.ok("POST", "/processes", contract("contract-corrected"));
  await app.ok("PATCH", "/processes/contract-corrected/access", { everyoneMayStart: true });
  await addPeople(app, [{ id: "reviser" }]);
  const asked = { process: "contract-corrected", variables: { amount: "5", costCentre: "CC-1" } };
  const file = async () => (await app.call("reviser", "POST", "/requests", asked)).body;
  const [older, { id }] = [await file(), await file()];

  const ana = await as("ana", searched("/inbox", "contract-corrected"));
  await expect(ana).toHaveURL(new RegExp(id));
  await ana.getByRole("list", { name: "To do" }).getByRole("link").first().press("Enter");
  await expect(ana.getByRole("article")).toBeFocused();
  await button(ana, "Return").press("Enter");
  await expect(ana.getByLabel("Reason")).toBeFocused();
  await ana.keyboard.type("Too little");
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  await ana.route(new RegExp(older.id), (route) => arrival.then(() => route.continue()));
  await ana.keyboard.press("Control+Enter");
  await expect(ana.getByRole("dialog")).toBeHidden();
  await expect(button(ana, "Approve")).toBeHidden();
  arrive();
  await expect(ana).toHaveURL(new RegExp(older.id));
  await expect(ana.getByRole("article")).toBeFocused();

  const reviser = await as("reviser", `/requests/${id}/resubmit`);
  await reviser.getByLabel("Amount").fill("50");
  await expect(reviser.getByText("Kept as a draft")).toBeVisible();
  await open(reviser, "/new");
  const correction = { action: "correct", ids: [id], variables: { costCentre: "CC-2" }, reason: "Moved" };
  await app.ok("POST", "/operations/interventions", correction);

  await open(reviser, `/requests/${id}/resubmit`);
  const corrected = card(reviser, "Corrected since it was returned");
  await expect(corrected).toContainText(/BeforeCC-1NowCC-2.*other values for Cost centre/);
  await expectAccessible(reviser);
  await button(corrected, "Use the corrected values").click();
  await expect(corrected).not.toContainText("other values");
  await reviser.getByLabel("Comment for the approvers").fill("@Fay Chen knows why");
  await expect(reviser.getByText("Fay Chen will be able to read this request")).toBeVisible();
  await button(reviser, "Resubmit").click();
  await expect(card(reviser, "Details")).toContainText(/\$50.00.*CC-2/);
  expect((await app.call("cfo", "GET", `/requests/${id}`)).status).toBe(200);
});
