import { automatic, headerText, messageIdOf, oneLine, transportTo } from "../../engine/host.ts";
import type { Locale } from "../../messages/index.ts";
import type { Context } from "../platform/context.ts";
import { letterOf } from "./letter.ts";
import { type Delivery, Undeliverable } from "./queue.ts";
import { mayBeTold, wantsMail } from "./readers.ts";
import { notificationsWhere } from "./views.ts";

/** The reader is looked up for each attempt: since the first they may have left, or turned mail off. */
export async function sendMail(context: Context, { id, tenant, notificationId }: Delivery, url: string): Promise<void> {
  const {
    sql,
    settings: { mail },
  } = context;
  if (!mail) throw new Error("Mail is off.");
  const [reader] = await sql<{ name: string; email: string; language: Locale | null }[]>`
    select name, email, language from notification join person on person.id = notification.person_id
    left join preference on preference.person_id = person.id
    where notification.id = ${notificationId} and ${mayBeTold(sql, tenant)} and ${wantsMail(sql)}`;
  const [notification] = await notificationsWhere(context, tenant, sql`notification.id = ${notificationId}`, 1);
  if (!reader || !notification) return;

  const letter = await letterOf(notification, reader.language ?? mail.language, url, context.settings.timeZone);
  await transportTo(mail)
    .sendMail({
      ...letter,
      subject: headerText(letter.subject),
      from: mail.from,
      to: { name: oneLine(reader.name), address: reader.email },
      messageId: messageIdOf(id, mail),
      headers: automatic,
    })
    .catch((error) => {
      const isUnknownThere = error.command === "RCPT TO" && error.responseCode >= 500;
      throw isUnknownThere ? new Undeliverable(error.message) : error;
    });
}
