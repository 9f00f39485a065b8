import { expect, test } from "@playwright/test";
import { addPeople, anyDatabase, startApp } from "../../support/app.js";
import { straight, userTask } from "../../support/models.js";
import { smtpPassword, startMailServer, startReceiver } from "../../support/receivers.js";

test("notifications outlive a kill before they are sent, and one in mid-call", async () => {
  const [mailbox, receiver] = [await startMailServer(), await startReceiver()];
  const settings = { ...(await anyDatabase()), COUNTERSIGN_JOB_LEASE_SECONDS: "1", ...receiver.settings };
  let app = await startApp({ ...settings, COUNTERSIGN_WORKER: "off" });
  try {
    await addPeople(app, [{ id: "ana", email: "ana@example.com" }]);
    await app.ok("POST", "/processes", straight("note", userTask("read", "ana")));
    const { secret } = await app.ok("POST", "/webhooks", { url: receiver.url, events: ["task.opened"] });
    const { id } = await app.ok("POST", "/requests", { process: "note" });
    await app.stop("SIGKILL");
    expect(receiver.calls).toEqual([]);

    receiver.answer = () => new Promise(() => {});
    app = await startApp({ ...settings, ...mailbox.settings });
    await expect.poll(() => [receiver.calls.length, mailbox.mails.length]).toEqual([1, 1]);
    expect(mailbox.mails[0].text).toContain(`${app.url}/requests/${id}`);
    await app.stop("SIGKILL");
    expect(app.output()).not.toContain(encodeURIComponent(smtpPassword));

    receiver.answer = () => 200;
    app = await startApp(settings);
    await expect.poll(() => receiver.calls.length).toBe(2);
    const [first, again] = receiver.calls.map(({ headers, body }) => [headers["webhook-id"], body]);
    expect(again).toEqual(first);
    expect((await app.call("ana", "GET", "/notifications")).body.items).toMatchObject([{ requestId: id }]);
    expect(await app.stop()).toBe(0);
    expect(app.output()).not.toContain(secret);
  } finally {
    await app.stop("SIGKILL");
    receiver.close();
    await mailbox.close();
  }
});
