import { automatic, headerText, isPermanentReply, messageIdOf, oneLine, transportTo } from "../../engine/host.ts";
import type { Locale } from "../../messages/index.ts";
import type { Context } from "../platform/context.ts";
import { inLanguage } from "../platform/language.ts";
import { accountNoticesWhere } from "./account-notices.ts";
import { accountLetterOf, letterOf } from "./letter.ts";
import { aboutPassword } from "./password-mail.ts";
import { type Delivery, Undeliverable } from "./queue.ts";
import { mayBeTold, wantsMail } from "./readers.ts";
import { notificationsWhere } from "./views.ts";

interface Reader {
  name: string;
  email: string;
  language: Locale | null;
}

/** The reader is looked up for each attempt: since the first they may have left, or turned mail off. */
async function aboutRequest(context: Context, { tenant, notificationId }: Delivery, language: Locale, url: string) {
  const { sql, settings } = context;
  const [reader] = await sql<Reader[]>`
    select name, email, language from notification join person on person.id = notification.person_id
    left join preference on preference.person_id = person.id
    where notification.id = ${notificationId} and ${mayBeTold(sql, tenant)} and ${wantsMail(sql)}`;
  const reading = inLanguage(context, reader?.language ?? language);
  const [notification] = await notificationsWhere(reading, tenant, sql`notification.id = ${notificationId}`, 1);
  // What no longer holds is not worth a mail. A missed deadline is, also where a rule has then decided.
  if (!reader || !notification || (notification.lapse && notification.kind !== "deadline-passed")) return undefined;
  return { reader, letter: await letterOf(notification, reader.language ?? language, url, settings.timeZone) };
}

/** The address was fixed with the change, so that no later one, nor a deactivation, can divert or stop the mail. */
async function aboutAccount(context: Context, { notificationId, payload }: Delivery, language: Locale, url: string) {
  const { sql } = context;
  const [reader] = await sql<Reader[]>`
    select name, ${payload}::text as email, language from notification join person on person.id = notification.person_id
    left join preference on preference.person_id = person.id where notification.id = ${notificationId}`;
  const [notice] = await accountNoticesWhere(
    inLanguage(context, reader?.language ?? language),
    sql`notification.id = ${notificationId}`,
    1,
  );
  if (!reader || !notice) return undefined;
  return { reader, letter: await accountLetterOf(notice, reader.language ?? language, url) };
}

interface Post {
  reader: Pick<Reader, "name" | "email">;
  letter: { subject: string; text: string; html: string };
  /** That of a password link in the letter. */
  secret?: string;
}

function writerOf({ rootId, notificationId }: Delivery) {
  if (rootId) return aboutRequest;
  return notificationId ? aboutAccount : aboutPassword;
}

function failureWithout(secret: string, error: Error & { responseCode?: number; command?: string }): Error {
  const message = error.message.replaceAll(secret, "…");
  return isPermanentReply(error) ? new Undeliverable(message) : new Error(message);
}

export async function sendMail(context: Context, delivery: Delivery, url: string): Promise<void> {
  const { mail } = context.settings;
  if (!mail) throw new Error("Mail is off.");
  const post: Post | undefined = await writerOf(delivery)(context, delivery, mail.language, url);
  if (!post) return;
  const { reader, letter, secret } = post;
  await transportTo(mail)
    .sendMail({
      ...letter,
      subject: headerText(letter.subject),
      from: mail.from,
      to: { name: oneLine(reader.name), address: reader.email },
      // Each attempt has a new link, so its reader must not take it for a copy of the last.
      messageId: messageIdOf(secret ? delivery.leaseId : delivery.id, mail),
      headers: automatic,
    })
    .catch((error) => {
      // A filter's refusal can quote the link, and a failure is logged and stored.
      if (secret) throw failureWithout(secret, error);
      throw isPermanentReply(error) ? new Undeliverable(error.message) : error;
    });
}
