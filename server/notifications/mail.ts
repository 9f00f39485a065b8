import { createTransport } from "nodemailer";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import type { Locale } from "../../messages/index.ts";
import type { Context } from "../context.ts";
import { isLoopback } from "../loopback.ts";
import { letterOf } from "./letter.ts";
import { type Delivery, Undeliverable } from "./queue.ts";
import { mayBeTold, wantsMail } from "./readers.ts";
import { notificationsWhere } from "./views.ts";

const timeouts = { dnsTimeout: 10_000, connectionTimeout: 10_000, greetingTimeout: 15_000, socketTimeout: 60_000 };

/** The reader is looked up for each attempt: since the first they may have left, or turned mail off. */
export async function sendMail(context: Context, { id, tenant, notificationId }: Delivery, url: string): Promise<void> {
  const { sql, mail } = context;
  if (!mail) throw new Error("Mail is off.");
  const [reader] = await sql<{ name: string; email: string; language: Locale | null }[]>`
    select name, email, language from notification join person on person.id = notification.person_id
    left join preference on preference.person_id = person.id
    where notification.id = ${notificationId} and ${mayBeTold(sql, tenant)} and ${wantsMail(sql)}`;
  const [notification] = await notificationsWhere(context, tenant, sql`notification.id = ${notificationId}`, 1);
  if (!reader || !notification) return;

  const letter = await letterOf(notification, reader.language ?? mail.language, url, context.timeZone);
  const { password, hostname } = new URL(mail.smtpUrl);
  const requireTLS = password !== "" && !isLoopback(hostname);
  await createTransport({ ...timeouts, requireTLS, url: mail.smtpUrl })
    .sendMail({
      ...letter,
      subject: headerText(letter.subject),
      from: mail.from,
      to: { name: oneLine(reader.name), address: reader.email },
      messageId: `<${id}@${mail.from.address.split("@").at(-1)}>`,
      // Keeps out-of-office replies away (RFC 3834).
      headers: { "Auto-Submitted": "auto-generated" },
    })
    .catch((error) => {
      const isUnknownThere = error.command === "RCPT TO" && error.responseCode >= 500;
      throw isUnknownThere ? new Undeliverable(error.message) : error;
    });
}

const oneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

/** Nodemailer passes on text that looks like an encoded word, and the reader's program would decode it. */
const headerText = (text: string) => (text.includes("=?") ? encodeWord(oneLine(text), "Q", 52) : oneLine(text));
