import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { assemble } from "../../../engine/services/engine.ts";
import { onPostgres } from "../../support/databases.js";
import { serviceTask } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { startMailServer } from "../../support/receivers.js";
import { task } from "../elements/drawing.js";
import { catching, component, flowableTask, logic, usePlant } from "../logic/plant.js";

const from = { name: "Approvals", address: "approvals@example.com" };

onPostgres((database) => {
  let mailbox;
  const plant = usePlant(database, async () => {
    mailbox = await startMailServer();
    return { mail: { smtpUrl: mailbox.settings.COUNTERSIGN_SMTP_URL, from } };
  });
  beforeEach(() => Object.assign(mailbox, { refusing: undefined, refusals: {} }).take());
  afterAll(() => mailbox.close());
  const mail = (more) =>
    component("mail", { type: "mail", to: "${to}", subject: "Re: ${note}", text: "Said: ${note}", ...more });
  const note = '<b>"x"</b>\r\nBcc: eve@example.com';

  test("a mail goes to its recipients, and a value stays text in its subject and its page", async () => {
    await plant.run(logic([mail({ cc: "Cy <cy@example.com>, di@example.com", html: "<p>${note}</p>" })]), {
      to: ["ana@example.com"],
      note,
    });
    const [sent] = mailbox.take();
    expect(sent).toMatchObject({ from, recipients: ["ana@example.com", "cy@example.com", "di@example.com"] });
    expect(sent.subject).toBe('Re: <b>"x"</b> Bcc: eve@example.com');
    expect(sent.html).toContain("<p>&#60;b&#62;&#34;x&#34;");
    expect(sent.text).toContain('Said: <b>"x"</b>');
  });

  test("a mail with no good address is refused, and says why", async () => {
    const reasonFor = async (to) => (await refusalOf(plant.run(logic([mail()]), { to, note }))).reason;
    expect(await reasonFor("ana")).toBe('"ana" is not a mail address');
    expect(await reasonFor(null)).toBe("it has no recipient");
    expect(await reasonFor(Array(101).fill("a@example.com"))).toBe("it has more than 100 recipients");
    expect(await reasonFor("unknown@example.com")).toBe("the mail server did not take it (550)");
  });

  test("after a vote it is tried again with the same id, and is not sent again once it has gone", async () => {
    const request = await plant.start(logic([task("ana"), mail(), serviceTask("next", "work")]), {
      to: "ana@example.com",
      note,
    });
    mailbox.refusing = 451;
    await request.complete("ana");
    mailbox.refusing = undefined;
    plant.work = () => Promise.reject(new Error("not yet"));
    await plant.after("PT10S");
    plant.work = () => {};
    await plant.after("PT10S");
    const [refused, sent, ...more] = mailbox.take();
    expect([sent.messageId, more, await request.status()]).toEqual([refused.messageId, [], "completed"]);
  });

  const deliveries = () => mailbox.take().map(({ recipients }) => recipients.join());

  test.each(["in a start", "after a vote"])(
    "a recipient who is refused for now %s is tried again, and the others get it once",
    async (when) => {
      mailbox.refusals = { "ben@example.com": 450 };
      const before = when === "in a start" ? [] : [task("ana")];
      const request = await plant.start(logic([...before, mail({ bcc: "Ben <ben@Example.COM>" })]), {
        to: "ana@example.com",
        note,
      });
      if (before.length) await request.complete("ana");
      await plant.after("PT10S");
      expect([deliveries(), await request.status()]).toEqual([["ana@example.com"], "running"]);
      mailbox.refusals = {};
      await plant.after("PT10S");
      expect([deliveries(), await request.status()]).toEqual([["ben@example.com"], "completed"]);
    },
  );

  test("a recipient who is refused for good is an incident, or an error to catch, and the others get it once", async () => {
    const variables = { to: ["ana@example.com", "unknown@example.com"], note };
    const reason = "the mail server did not take it for unknown@example.com (550). The others have it";
    const request = await plant.start(logic([mail()]), variables);
    expect((await plant.engine.componentRuns(request.id))[0].error?.message).toBe(reason);
    await plant.after("PT0S");
    expect(await plant.jobsOf(request)).toMatchObject([{ retries: 0, error: expect.stringContaining("550") }]);
    expect(deliveries()).toEqual(["ana@example.com"]);

    const caught = await plant.start(logic([mail()], { beside: catching("mail", "mail-failed") }), variables);
    await plant.after("PT0S");
    expect(await caught.variables()).toMatchObject({ reason });
    expect(deliveries()).toEqual(["ana@example.com"]);
  });

  test("Flowable's mail task sends its fields, takes a variable's text as it is, and can ignore a failure", async () => {
    const fields = {
      to: "${to}",
      bcc: "bo@example.com",
      from: "hr@example.com",
      subject: "Leave",
      textVar: "note",
      headers: "X-Case: ${1 + 1}",
    };
    await plant.run(logic([flowableTask("mail", "mail", fields)]), { to: "ana@example.com", note: "${to}" });
    const [sent] = mailbox.take();
    expect(sent).toMatchObject({
      from: { address: "hr@example.com" },
      recipients: ["ana@example.com", "bo@example.com"],
      text: "${to}\n",
    });
    expect(sent.headers).toContainEqual(expect.objectContaining({ key: "x-case", value: "2" }));
    mailbox.refusing = 451;
    const tolerant = flowableTask("mail", "mail", { ...fields, ignoreException: true, exceptionVariableName: "why" });
    expect(await plant.run(logic([tolerant]), { to: "ana@example.com", note })).toMatchObject({
      why: "the mail server did not take it (451)",
    });
  });

  test("a silent mail server is left at the timeout", async () => {
    const silent = createServer(() => plant.clock.move("PT1S")).listen(0, "127.0.0.1");
    onTestFinished(() => silent.close());
    await once(silent, "listening");
    const { engine } = assemble({
      sql: database.sql,
      clock: plant.clock,
      mail: { smtpUrl: `smtp://127.0.0.1:${silent.address().port}`, from },
    });
    await plant.deploy(logic([mail({ timeoutMs: 1000 })]));
    expect(
      await refusalOf(engine.start({ process: "logic", variables: { to: "ana@example.com", note } })),
    ).toMatchObject({ code: "timed-out" });
  });
});
