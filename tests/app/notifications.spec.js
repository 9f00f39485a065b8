import { Webhook } from "standardwebhooks";
import { addPeople, startOnAnyDatabase } from "../support/app.js";
import { straight, userTask } from "../support/models.js";
import { startMailServer, startReceiver } from "../support/receivers.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, open, signIn, test } from "./fixtures.js";

const bell = (page, name) => page.getByRole("banner").getByRole("link", { name, exact: true });

test("the bell counts live, and reading clears it; with no mail server the page says so", async ({ app, as }) => {
  await addPeople(app, [{ id: "nadia" }]);
  await app.ok("POST", "/processes", straight({ id: "memo", name: "Memo <b>" }, userTask("read", "nadia")));
  const page = await as("nadia");
  await page.setViewportSize({ width: 375, height: 740 });
  await expect(bell(page, "Notifications")).toBeVisible();
  for (let count = 0; count < 4; count++) await app.ok("POST", "/requests", { process: "memo" });
  await bell(page, "Notifications, 4 unread").click();
  await expect(page.getByText("Mail is off on this server")).toBeVisible();
  await expectAccessible(page);

  await button(page, "Mark as read").last().click();
  await expect(bell(page, "Notifications, 3 unread")).toBeVisible();
  await page
    .getByRole("link", { name: /^Memo <b> #\d+ is waiting for you$/ })
    .first()
    .click();
  await expect(page).toHaveURL(/\/requests\//);
  await bell(page, "Notifications, 2 unread").click();
  await button(page, "Mark all as read").click();
  await expect(bell(page, "Notifications")).toBeVisible();
});

test("a task that arrives while a page is connecting for live updates is shown", async ({ app, as }) => {
  await addPeople(app, [{ id: "omar" }]);
  await app.ok("POST", "/processes", straight({ id: "notice", name: "Notice" }, userTask("read", "omar")));
  const connected = await as("omar");
  const late = await as("omar", "/account");
  let connect;
  const held = new Promise((resolve) => (connect = resolve));
  await late.route("**/api/live?*", (route) => held.then(() => route.continue()));
  await open(late, "/inbox");
  await app.ok("POST", "/requests", { process: "notice" });
  await expect(bell(connected, "Notifications, 1 unread")).toBeVisible();
  await expect(bell(late, "Notifications")).toBeVisible();
  connect();
  await expect(bell(late, "Notifications, 1 unread")).toBeVisible();
});

test("a page is read again after a gap in its live connection, and not when it has just loaded", async ({
  app,
  as,
}) => {
  await addPeople(app, [{ id: "petra" }]);
  const page = await as("petra", "/account");
  const [connection] = await Promise.all([page.waitForRequest("**/api/live?*"), page.reload()]);
  const { cookie } = await connection.allHeaders();
  const { body } = await fetch(connection.url(), { headers: { cookie } });
  const heard = [];
  const keep = new WritableStream({ write: (text) => heard.push(text) });
  // A change would come with the first bytes.
  await expect(
    body.pipeThrough(new TextDecoderStream()).pipeTo(keep, { signal: AbortSignal.timeout(500) }),
  ).rejects.toThrow();
  expect(heard.join("")).not.toContain("changed");

  // A new name is not announced, so it shows only on a page that is read again.
  const rename = (name) => app.ok("PATCH", "/users/petra", { name });
  const shown = (name) => expect(page.getByRole("banner")).toContainText(name);

  async function cutShort(route) {
    await rename("Petra Cut");
    await route.fulfill({ contentType: "text/event-stream", body: "" });
  }
  await page.route("**/api/live?*", cutShort, { times: 1 });
  await open(page, "/inbox");
  await shown("Petra Cut");

  await rename("Petra Back");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await shown("Petra Back");
});

test("an admin adds an endpoint and retries its failure, and gets mail in the language of her pages", async ({
  page,
}) => {
  const [mailbox, receiver] = [await startMailServer(), await startReceiver()];
  const app = await startOnAnyDatabase({ ...mailbox.settings, ...receiver.settings });
  try {
    await page.setViewportSize({ width: 375, height: 740 });
    await page.goto(`${app.url}/sign-in?next=/webhooks`);
    await signIn(page, "admin");
    await expect(card(page, "Mail")).toContainText("Sent from approvals@example.com");
    await button(page, "Add an endpoint").click();
    await page.getByLabel("Address").fill(receiver.url.replace("127.0.0.1", "localhost"));
    await button(page, "Save").click();
    await expect(page.getByRole("dialog")).toContainText("is not an allowed host");
    await page.getByLabel("Address").fill(`${receiver.url}/erp`);
    await button(page, "Save").click();
    const secret = await page.getByLabel("Signing secret").inputValue();
    await confirm(page, "Done");

    receiver.answer = () => 500;
    await open(page, `${app.url}/webhooks`);
    expect(await page.content()).not.toContain(secret);
    await button(page, "Send a test").click();
    const failures = card(page, "Failed deliveries");
    await expect(card(page, "Webhooks")).toContainText("The test failed: HTTP 500");
    await expect(failures).toContainText("2 attempts");
    await expect(failures).toContainText("HTTP 500");
    await expectAccessible(page);
    await open(page, `${app.url}/operations?view=failed`);
    await expect(page.getByRole("table")).toContainText("1 delivery has failed");
    await open(page, `${app.url}/webhooks`);
    receiver.answer = () => 200;
    await button(failures, "Retry").click();
    await expect(failures).toContainText("Nothing has failed");
    await expect(card(page, "Webhook deliveries").getByRole("listitem")).toHaveText(
      /^DeliveredTest.*HTTP 200.*Retried by/,
    );
    await button(page, "Send a test").click();
    await expect(card(page, "Webhooks")).toContainText("The test was delivered: HTTP 200");
    const { body, headers } = receiver.calls.at(-1);
    expect(new Webhook(secret).verify(body, headers).type).toBe("webhook.test");

    const endpoints = card(page, "Webhooks");
    await button(endpoints, "More").click();
    await page.getByRole("menuitem", { name: "New secret" }).click();
    await button(page.getByRole("dialog"), "New secret").click();
    const rotated = await page.getByLabel("Signing secret").inputValue();
    await confirm(page, "Done");
    receiver.answer = () => 410;
    await button(page, "Send a test").click();
    await expect(failures).toContainText("HTTP 410");
    const gone = receiver.calls.at(-1);
    for (const key of [secret, rotated]) new Webhook(key).verify(gone.body, gone.headers);
    await expect(endpoints).toContainText("410 Gone");
    await expectAccessible(page);
    receiver.answer = () => 200;
    await button(endpoints, "Turn on").click();
    await expect(button(endpoints, "Send a test")).toBeVisible();

    await app.ok("PATCH", "/users/admin", { email: "admin@example.com" });
    await page.context().addCookies([{ name: "locale", value: "zh-CN", url: app.url }]);
    await open(page, `${app.url}/notifications`);
    await app.ok("POST", "/processes", straight({ id: "seal", name: "用印" }, userTask("stamp", "nobody")));
    const { id } = await app.ok("POST", "/requests", { process: "seal" });
    await expect.poll(() => mailbox.mails.map(({ subject }) => subject)).toEqual(["“用印 #1”无人可处理，待指派"]);
    const [request, settings] = mailbox.mails[0].text.match(/http\S+/g);
    await open(page, request);
    await expect(page.getByRole("article")).toContainText("用印");
    expect((await app.ok("GET", `/requests/${id}`)).tasks).toMatchObject([{ state: "open" }]);
    await open(page, settings);
    await page.getByRole("switch", { name: "同时发邮件到 admin@example.com" }).click();
    await expect(page.getByRole("switch")).not.toBeChecked();
    expect((await app.ok("GET", "/notifications/settings")).mail).toBe(false);
  } finally {
    await app.stop("SIGKILL");
    receiver.close();
    await mailbox.close();
  }
});
