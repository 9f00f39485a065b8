import { Socket } from "node:net";
import addressparser from "nodemailer/lib/addressparser";
import MimeNode from "nodemailer/lib/mime-node";
import type { SentMessageInfo } from "nodemailer/lib/smtp-transport";
import type { Expression } from "../expressions/expression.ts";
import { toText } from "../expressions/operand.ts";
import { isSecret, type MailComponent, type Template } from "../model/component.ts";
import { componentLimits } from "../model/component-settings.ts";
import { inMarkup } from "./escaping.ts";
import { ComponentFailure, codeOf } from "./failure.ts";
import { headersOf } from "./headers.ts";
import { automatic, headerText, isPermanentReply, type MailServer, messageIdOf, oneLine, transportTo } from "./smtp.ts";
import type { Step } from "./step.ts";

/** With the server's `replies`, it is permanent if they all are. */
const failed = (reason: string, replies: Parameters<typeof isPermanentReply>[0][] = []) =>
  new ComponentFailure(
    "mail-failed",
    reason,
    replies.length && replies.every(isPermanentReply) ? "permanent" : undefined,
  );

/** Sends it to the recipients who are not in `delivered`, and adds those whom the server takes. It fails if any is left. */
export async function sendMail(
  step: Step,
  component: MailComponent,
  server: MailServer | undefined,
  delivered: string[],
): Promise<void> {
  if (!server) throw failed("no mail server is set up (COUNTERSIGN_SMTP_URL)");
  const { recipients, ...mail } = mailOf(step, component, server);
  const to = recipients.filter((address) => !delivered.includes(address));
  if (!to.length) return;
  // Nodemailer takes no signal, so the time limit ends its socket. While it connects, it hears only of errors.
  const socket = new Socket().on("error", () => {});
  const abort = () => step.signal.aborted && socket.destroy(new Error("The time ran out."));
  step.signal.addEventListener("abort", abort);
  socket.on("connect", abort);
  const { rejectedErrors = [] } = await transportTo(server, socket)
    .sendMail({ ...mail, envelope: { from: mail.from.address, to } })
    .catch((error) => {
      if (delivered.length && error.rejectedErrors) return error as SentMessageInfo;
      throw failed(
        `the mail server did not take it (${error.responseCode ?? codeOf(error)})`,
        error.rejectedErrors ?? [error],
      );
    });
  const refused = rejectedErrors.map(({ recipient }) => recipient);
  delivered.push(...to.filter((address) => !refused.includes(asSent(address))));
  if (!refused.length) return;
  step.show("outputs", "delivered", delivered);
  const answers = rejectedErrors.map(({ recipient, responseCode }) => `${recipient} (${responseCode})`);
  throw failed(`the mail server did not take it for ${answers.join(", ")}. The others have it`, rejectedErrors);
}

/** Nodemailer reports an address as it wrote it, with its domain in lower case and in ASCII. */
const asSent = (address: string) => new MimeNode().setEnvelope({ to: [address] }).getEnvelope().to[0];

function mailOf(step: Step, { addresses, subject, headers, text, html, flowable }: MailComponent, server: MailServer) {
  const textOf = (parts: Template, escaped = String as (text: string) => string) =>
    parts
      .map((part) => (typeof part === "string" || isSecret(part) ? part : escaped(toText(step.value(part)))))
      .join("");
  const [from, to, cc, bcc] = [addresses.from, addresses.to, addresses.cc, addresses.bcc].map((field) =>
    addressesIn(step, field),
  );
  const recipients = [to, cc, bcc].flatMap((each) => each?.map(({ address }) => address) ?? []);
  if (!recipients.length) throw failed("it has no recipient");
  if (recipients.length > componentLimits.recipients)
    throw failed(`it has more than ${componentLimits.recipients} recipients`);
  const content = {
    subject: subject ? toText(step.value(subject)) : "",
    ...(text && { text: textOf(text) }),
    // In Flowable's task a lone value, or `htmlVar`, is the whole page.
    ...(html && { html: textOf(html, flowable && html.length === 1 ? String : inMarkup) }),
  };
  for (const [name, value] of Object.entries({ recipients, ...content })) step.show("inputs", name, value);
  const own = headers.flatMap((header) => headersOf(header, textOf, "mail-failed"));
  return {
    ...content,
    recipients,
    subject: headerText(content.subject),
    from: from?.[0] ?? server.from,
    to,
    cc,
    bcc,
    messageId: messageIdOf(step.idempotencyKey, server),
    headers: { ...automatic, ...Object.fromEntries(own) },
  };
}

function addressesIn(step: Step, field: Expression | undefined) {
  const texts = [field ? step.value(field) : null].flat().map(toText);
  return texts
    .flatMap((text) => addressparser(oneLine(text), { flatten: true }))
    .map(({ name, address }) => {
      if (!/^[^\s@]+@[^\s@]+$/.test(address))
        throw failed(`"${(address || name).slice(0, 100)}" is not a mail address`);
      return { name, address };
    });
}
