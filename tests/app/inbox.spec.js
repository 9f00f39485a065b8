import { addPeople } from "../support/app.js";
import { bpmn, chain, end, form, policy, start, step, translating } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { button, confirm, decide, expect, more, open, test } from "./fixtures.js";

const kinds = [
  { value: "a", label: "Annual leave" },
  { value: "t", label: "Training" },
];

/** Gives a function that files a request of a new process, whose one step asks `users`. */
async function processOf(app, name, rule) {
  const fields = form(
    { name: "purpose", label: "Purpose", type: "text" },
    { name: "amount", label: "Amount", type: "money", currency: "CNY" },
    { name: "kind", label: "Kind", type: "choice", options: kinds },
    { name: "users", label: "Approvers", type: "people" },
  );
  const parts = [start(fields), step("vote", policy(rule), { name: "Managers" }), end(), chain("start", "vote", "end")];
  const chinese = translating({ "zh-CN": [{ of: "Annual leave", text: "年假" }] });
  await app.ok("POST", "/processes", bpmn({ id: name, name }, chinese, parts));
  return (users, values) =>
    app.ok("POST", "/requests", {
      process: name,
      variables: { purpose: "A fair", amount: 50, kind: "t", users, ...values },
    });
}

async function act(app, person, { id }, action, body = {}) {
  const { tasks } = await app.ok("GET", `/requests/${id}`);
  const task = tasks.find(({ assignee, state }) => assignee === person && state === "open");
  expect((await app.call(person, "POST", `/tasks/${task.id}/${action}`, body)).status).toBe(200);
}

const rows = (page, tab) => page.getByRole("list", { name: tab }).getByRole("link");

test("the inbox finds a request in any tab, and says truly what became of it and of one's vote", async ({
  app,
  as,
}) => {
  await addPeople(app, [{ id: "ida", name: "Ida Berg" }]);
  const [either, both] = [await processOf(app, "Outing", "first-response"), await processOf(app, "Fair", "all-pass")];
  const unneeded = await either(["ida", "ben"], { purpose: "Café", amount: 29900, kind: "a" });
  await act(app, "ben", unneeded, "reject", { comment: "No" });
  const resent = await both(["ida", "ben"]);
  await act(app, "ida", resent, "approve");
  await act(app, "ben", resent, "return", { to: "requester", comment: "Why?" });
  await act(app, "admin", resent, "complete", { variables: { amount: 5000 } });
  await both(["ida"], { purpose: "Next" });
  await both(["ida"], { purpose: "First" });

  const ida = await as("ida");
  const title = await ida.getByRole("article").getAttribute("aria-label");
  await decide(ida, "Reject", "No");
  await expect(ida.getByRole("status").filter({ hasText: `You rejected ${title}` })).toBeVisible();
  await expect(ida.getByRole("article")).toContainText("Next");

  await ida.getByRole("searchbox").fill("年假 29,900.00 cafe");
  await expect(ida.getByRole("heading", { name: "Nothing in To do." })).toBeVisible();
  await expect(rows(ida, "Done")).toHaveText([/Outing.*Rejected.*You were not needed · Managers/]);
  await button(ida, "Filter").click();
  await expect(ida.getByLabel("Made from")).toBeVisible();
  await expectAccessible(ida);

  await open(ida, "/inbox?tab=done");
  await button(ida, "Filter").click();
  await ida.getByRole("combobox", { name: "Process" }).click();
  await ida.getByRole("option", { name: "Fair" }).click();
  await expect(rows(ida, "Done")).toHaveText([/Rejected.*You rejected/, /In progress.*5,000\.00.*no longer counts/]);

  await open(ida, "/notifications");
  await expect(ida.getByRole("link", { name: /^Outing #\d+ no longer needs you$/ })).toBeVisible();

  await open(ida, "/inbox");
  await button(ida, "Approve several").click();
  await ida.getByLabel("Select all 2").check();
  await act(app, "ben", resent, "return", { to: "requester", comment: "Why, again?" });
  await act(app, "admin", resent, "complete");
  await button(ida, "Approve 2").click();
  await button(ida.getByRole("dialog"), "Approve 2").click();
  await expect(ida.getByRole("dialog", { name: "1 approved, 1 skipped" })).toContainText(
    "It was returned and sent again after the list loaded. It is waiting for you",
  );
});

test("a mention is typed inline, and nobody gains access unannounced", async ({ app, as }) => {
  await addPeople(app, [
    { id: "wangf", name: "王芳" },
    { id: "yara", name: "Yara Haddad" },
    { id: "yann", name: "Yann Morel" },
  ]);
  const { id } = await (await processOf(app, "Talk", "all-pass"))(["ana", "ben"]);
  const reads = async (person) => (await app.call(person, "GET", `/requests/${id}`)).status === 200;
  const ana = await as("ana", `/requests/${id}`);
  await ana.setViewportSize({ width: 375, height: 667 });
  const dialog = ana.getByRole("dialog");
  const [text, send] = [dialog.getByRole("textbox", { name: "Comment" }), button(dialog, "Send")];

  // Send stays where it was while the list arrives, and picks nobody.
  await more(ana, "Comment");
  await text.fill("Ask @");
  const place = await send.boundingBox();
  await text.pressSequentially("ya");
  await expect(dialog.getByRole("option")).toHaveText([/Yann Morel.*Gains access/, /Yara Haddad/]);
  expect(await send.boundingBox()).toEqual(place);
  await expectAccessible(ana);
  await confirm(ana, "Send");
  expect([await reads("yann"), await reads("yara")]).toEqual([false, false]);

  // An input method's Enter ends its composition, and picks nobody either.
  await more(ana, "Comment");
  await text.fill("请＠王");
  await expect(dialog.getByRole("option")).toHaveText([/王芳/]);
  await text.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(text).toHaveValue("请＠王");
  await text.press("Enter");
  await text.pressSequentially("@ya");
  await expect(dialog.getByRole("option")).toHaveText([/Yann/, /Yara/]);
  await text.press("ArrowDown");
  await text.press("Enter");
  await expect(text).toHaveValue("请@王芳 @Yara Haddad ");
  await expect(dialog).toContainText("王芳 and Yara Haddad will be able to read this request");
  await confirm(ana, "Send");
  expect([await reads("wangf"), await reads("yara"), await reads("yann")]).toEqual([true, true, false]);

  // The list of a copy closes with each pick.
  await more(ana, "CC people");
  await dialog.getByRole("combobox").fill("Ya");
  await ana.getByRole("option", { name: "Yann Morel" }).click();
  await expect(ana.getByRole("listbox")).toBeHidden();
  await button(dialog, "Cancel").click();

  // A name that is typed out counts too, with a vote as well, once the writer has seen what it does.
  await button(ana, "Approve").click();
  await text.fill("Over to @yann");
  await button(dialog, "Approve").click();
  await expect(dialog).toContainText("Yann Morel will be able to read this request");
  expect(await reads("yann")).toBe(false);
  await confirm(ana, "Approve");
  expect(await reads("yann")).toBe(true);
});

test("a stand-in's notification says what happened, once the request is no longer open to them", async ({
  app,
  as,
}) => {
  await addPeople(app, [
    { id: "olga", name: "Olga Away" },
    { id: "corin", name: "Corin Cover" },
  ]);
  const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  await app.call("olga", "POST", "/stand-ins", { standIn: "corin", from: day(-1), until: day(1) });
  const request = await (await processOf(app, "Cover", "all-pass"))(["olga"]);
  const corin = await as("corin", "/notifications");
  await expect(corin.getByRole("link", { name: "Olga Away named you as their stand-in" })).toBeVisible();
  await expect(corin.getByRole("link", { name: /Cover #\d+ is waiting for you/ })).toBeVisible();
  await act(app, "olga", request, "approve");
  await corin.getByRole("link", { name: /Cover #\d+ no longer needs you/ }).click();
  await expect(corin.getByRole("main")).toContainText("You were told of it as Olga Away’s stand-in.");
});
