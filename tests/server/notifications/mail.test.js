import { readFileSync } from "node:fs";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { readDefinitions } from "../../../engine/compile/read/definitions.ts";
import { forgetOldNotifications } from "../../../server/notifications/list.ts";
import { rememberLanguage } from "../../../server/notifications/preferences.ts";
import { readSettings } from "../../../server/platform/settings.ts";
import { mostInSummary, summaryFieldsOf } from "../../../server/requests/views/heading.ts";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { url, usePost } from "./support.js";

onDatabase((database) => {
  const api = usePost(database, { rita: {}, ana: {}, ben: {}, cy: {} });
  const failures = async () => (await api.get("admin", "/failed-deliveries")).body.items;
  const ask = (...users) => api.start("budget", { users }, "rita");
  async function delivered(settings) {
    await api.deliver(settings);
    return api.mailbox.take().sort((a, b) => a.recipients[0].localeCompare(b.recipients[0]));
  }
  beforeAll(async () => {
    const model = m.committee({ id: "budget", name: "Budget" }, m.policy("all-pass"), { name: "Committee" });
    await api.publish(model, { everyoneMayStart: true });
  });
  beforeEach(async () => {
    for (const id of ["rita", "ana", "ben"])
      await api.update(id, { name: id, email: `${id}@example.com`, active: true });
  });

  test("each reader gets a mail in their own language, whose links only open pages", async () => {
    await rememberLanguage(api.context, await api.viewer("ben"), "zh-CN");
    const request = await ask("ana", "ben", "cy");
    const mails = await delivered();
    expect(mails).toMatchObject([
      { recipients: ["ana@example.com"], subject: expect.stringMatching(/^Budget #\d+ is waiting for you$/) },
      { recipients: ["ben@example.com"], subject: expect.stringMatching(/^“Budget #\d+”等待你处理$/) },
    ]);
    expect(mails[0].from).toEqual({ name: "Approvals", address: "approvals@example.com" });
    expect(mails[0].text).toContain("Requester: rita\nStep: Committee");
    for (const body of [mails[0].text, mails[0].html])
      expect(body.match(/https?:[^\s"]+/g)).toEqual([`${url}/requests/${request.id}`, `${url}/notifications`]);
  });

  test("names and comments stay text, in the headers and in both bodies", async () => {
    const request = await ask("cy");
    await api.update("admin", { name: "<i>=?utf-8?B?Q0ZP?=</i>\r\nBcc: spy@example.com" });
    await api.update("ana", { name: 'Ana", spy@example.com, "' });
    const comment = '<a href="https://example.com">{request}</a>\n.\nQUIT';
    await api.post("admin", `${request.task("cy")}/transfer`, { to: "ana", comment });
    const [mail, ...others] = await delivered();
    expect([mail.recipients, mail.bcc, others]).toEqual([["ana@example.com"], undefined, []]);
    expect(mail.to).toEqual([{ name: 'Ana", spy@example.com, "', address: "ana@example.com" }]);
    expect(mail.subject).toMatch(/^<i>=\?utf-8\?B\?Q0ZP\?=<\/i> Bcc: spy@example.com transferred Budget #\d+ to you$/);
    expect(mail.text).toContain('> <a href="https://example.com">{request}</a>\n> .\n> QUIT');
    expect(mail.html).toContain("&lt;a href=&quot;https://example.com&quot;&gt;{request}&lt;/a&gt;");
    expect(mail.html).not.toContain("<i>");
  });

  test("a mail has no value that is hidden from anyone, and a webhook none at all, even in a task's name", async () => {
    const hiding = m.extensions(m.stepSettings({ fields: [{ name: "salary", access: "hidden" }] }));
    const tasks = [m.userTask("check", "ana", { name: "Check ${role}" }), m.userTask("file", "ben", {}, hiding)];
    const form = m.start(m.field("salary"), m.field("role"));
    await api.publish(m.bpmn("raise", form, tasks, m.end(), m.chain("start", "check", "file", "end")));
    await api.post("admin", "/webhooks", { url: api.receiver.url, events: ["request.started", "task.opened"] });
    const request = await api.start("raise", { salary: "ninety thousand", role: "Welder" });
    expect(request.tasks[0].name).toBe("Check Welder");
    const [mails, calls] = [await delivered(), api.receiver.take()];
    expect([mails.length, calls.length]).toEqual([1, 2]);
    expect(JSON.stringify([mails, calls])).not.toContain("ninety");
    expect(mails[0].text).toContain("Welder");
    expect(JSON.stringify(calls)).not.toContain("Welder");
  });

  test("a mail gives the amount and the purpose, also where the process names no summary", async () => {
    const early = ["a", "b", "c"].map((name) => ({ name, type: "integer" }));
    const form = m.form(...early, { name: "Why", type: "long-text" }, { name: "Sum", type: "money", currency: "EUR" });
    await api.publish(
      m.bpmn("claim", m.start(form), m.userTask("check", "ana"), m.end(), m.chain("start", "check", "end")),
    );
    await api.start("claim", { a: 1, b: 2, c: 3, Why: "A fair\nin Lyon", Sum: 29900 });
    expect((await delivered())[0].text).toContain("a: 1\nWhy: A fair in Lyon\nSum: €29,900.00\n");
  });

  test.each([
    ["contract", ["counterparty", "amount"]],
    ["expense", ["purpose", "total"]],
    ["leave", ["kind", "period", "note"]],
    ["payment-plan", ["supplier", "amount"]],
    ["purchase", ["item", "amount"]],
  ])("so does that of the sample %s", (name, fields) => {
    const bytes = readFileSync(`examples/processes/${name}.bpmn`);
    const [{ model }] = readDefinitions(bytes, api.context.engine.registry).processes;
    const summary = summaryFieldsOf({ model, fields: model.start.form }).slice(0, mostInSummary);
    const given = [model.start.titleField, ...summary.map((field) => field.name)];
    expect(given).toEqual(expect.arrayContaining(fields));
  });

  test("a refused mail is tried again under its id, unless what it says no longer holds", async () => {
    const request = await ask("ana");
    api.mailbox.refusing = 451;
    await delivered();
    expect(await failures()).toMatchObject([{ to: "ana@example.com", error: expect.stringContaining("451") }]);
    await api.post("ana", `${request.task("ana")}/reject`, { comment: "Too dear" });
    const [refused] = await delivered();
    expect([refused.subject, refused.text]).toEqual(
      ["was rejected", "> ana: Too dear"].map((text) => expect.stringContaining(text)),
    );
    api.mailbox.refusing = undefined;
    api.clock.move("PT5S");
    expect(await delivered()).toMatchObject([{ messageId: refused.messageId, subject: refused.subject }]);
    expect(await failures()).toEqual([]);
  });

  test("an address that the server does not know is given up at once, and forgotten after 90 days", async () => {
    await api.update("ana", { email: "unknown@example.com" });
    await ask("ana");
    await api.deliver();
    const kept = async (duration) => {
      api.clock.move(duration);
      await forgetOldNotifications(api.context);
      return [await failures(), (await api.get("ana", "/notifications")).body.items.length];
    };
    expect(await kept("P89D")).toMatchObject([[{ channel: "mail", attempts: 1, nextAttemptAt: null }], 1]);
    expect(await kept("P2D")).toEqual([[], 0]);
  });

  test.each([
    ["the greeting", 554, 421, (code) => ({ stages: { connect: code } })],
    ["AUTH", 535, 454, (code) => ({ stages: { auth: code } })],
    ["MAIL FROM", 553, 451, (code) => ({ stages: { from: code } })],
    ["RCPT TO", 550, 552, (code) => ({ refusals: { "ana@example.com": code } })],
    ["the end of DATA", 552, 452, (code) => ({ refusing: code })],
  ])("at %s, %i gives a mail up and %i does not", async (_, permanent, temporary, refusing) => {
    await api.update("ana", { email: "ana@example.com" });
    await ask("ana");
    const nextAttempts = [];
    for (const code of [temporary, permanent]) {
      Object.assign(api.mailbox, refusing(code));
      await api.deliver();
      const [{ error, nextAttemptAt }] = await failures();
      expect(error).toContain(String(code));
      nextAttempts.push(nextAttemptAt);
      api.clock.move("PT5S");
    }
    expect(nextAttempts).toEqual([expect.any(String), null]);
  });

  test("whoever turns mail off or is deactivated gets none, not even what was waiting", async () => {
    await ask("ana", "ben");
    api.mailbox.refusing = 451;
    expect(await delivered()).toHaveLength(2);
    expect((await api.call("ana", "PUT", "/notifications/settings", { mail: false })).body.mail).toBe(false);
    await api.update("ben", { active: false });
    api.clock.move("PT5S");
    await ask("ana");
    expect([await delivered(), await failures()]).toEqual([[], []]);
    expect((await api.get("ana", "/notifications")).body.unread).toBe(2);
  });

  test("with no mail server, people are still told, and no mail waits for one", async () => {
    await ask("ana");
    expect([await delivered({ mail: undefined }), await delivered()]).toEqual([[], []]);
    expect(await api.told()).toEqual(["ana assigned"]);
  });
});

test.each([
  [{ COUNTERSIGN_SMTP_URL: "smtp://mail.example.com" }, "COUNTERSIGN_MAIL_FROM: is needed"],
  [{ COUNTERSIGN_SMTP_URL: "mail.example.com:25" }, "COUNTERSIGN_SMTP_URL: must be like"],
  [{ COUNTERSIGN_MAIL_FROM: "Approvals" }, "COUNTERSIGN_MAIL_FROM: must be one address"],
  [{ COUNTERSIGN_MAIL_FROM: "a@example.com, b@example.com" }, "COUNTERSIGN_MAIL_FROM: must be one address"],
  [{ COUNTERSIGN_MAIL_LANGUAGE: "fr" }, "COUNTERSIGN_MAIL_LANGUAGE: must be en or zh-CN"],
  [{ COUNTERSIGN_ALLOWED_HOSTS: "https://erp.example.com" }, "COUNTERSIGN_ALLOWED_HOSTS: must list host:port"],
])("%j is refused by name", (settings, message) => {
  expect(() => readSettings(settings)).toThrow(message);
});
