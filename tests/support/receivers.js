// A mail server and a webhook receiver on loopback. Each keeps what it is sent, and answers as its test tells it to.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer, text } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";

export const smtpPassword = "p@ss:word/for tests";

/** Tests kill senders in mid-message, which then does not count as received. */
function senderDied(error) {
  if (!["ECONNECTION", "ECONNRESET", "EPIPE"].includes(error.code)) throw error;
}

export async function startMailServer() {
  const mailbox = {
    /** Parsed, and with the envelope's `recipients`. Refused ones are here too. */
    mails: [],
    /** An SMTP code to refuse each message with. */
    refusing: undefined,
    /** Whether that refusal quotes the message's first link, as a spam filter's can. */
    quotesLink: false,
    /** SMTP codes to refuse single recipients with, by address. */
    refusals: {},
    /** SMTP codes to refuse with at `connect`, `auth` or `from`. */
    stages: {},
    take: () => mailbox.mails.splice(0),
    close: () => new Promise((closed) => server.close(closed)),
  };
  const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode });
  const refusalAt = (stage) => (mailbox.stages[stage] ? refusal(mailbox.stages[stage], "Not taken") : null);
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1000,
    onConnect: (_, answer) => answer(refusalAt("connect")),
    onAuth: ({ username, password }, _, answer) =>
      password === smtpPassword
        ? answer(refusalAt("auth"), { user: username })
        : answer(refusal(535, "Wrong password")),
    onMailFrom: (_, __, answer) => answer(refusalAt("from")),
    onRcptTo({ address }, _, answer) {
      const code = address.startsWith("unknown") ? 550 : mailbox.refusals[address];
      answer(code ? refusal(code, code < 500 ? "Try later" : "No such user") : null);
    },
    async onData(stream, { envelope }, answer) {
      const bytes = await buffer(stream).catch(senderDied);
      if (!bytes) return;
      const mail = await PostalMime.parse(bytes);
      mailbox.mails.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) });
      const reason = mailbox.quotesLink ? `Blocked: ${/http\S+/.exec(mail.text)}` : "Try later";
      answer(mailbox.refusing ? refusal(mailbox.refusing, reason) : null);
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.on("error", senderDied);
  const url = `smtp://countersign:${encodeURIComponent(smtpPassword)}@127.0.0.1:${server.server.address().port}`;
  mailbox.settings = { COUNTERSIGN_SMTP_URL: url, COUNTERSIGN_MAIL_FROM: "Approvals <approvals@example.com>" };
  return mailbox;
}

export async function startReceiver() {
  const receiver = {
    calls: [],
    /** Gives a call's status, or that and its headers. It may take its time. */
    answer: () => 204,
    take: () => receiver.calls.splice(0),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(senderDied);
    if (body === undefined) return;
    const call = { path: request.url, headers: request.headers, body, at: Date.now() };
    receiver.calls.push(call);
    const [status, headers] = [await receiver.answer(call)].flat();
    response.writeHead(status, { location: "/elsewhere", ...headers }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return Object.assign(receiver, { url: `http://${host}`, settings: { COUNTERSIGN_ALLOWED_HOSTS: host } });
}
