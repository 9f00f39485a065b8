import { z } from "zod";
import type { Locale } from "../../messages/index.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput } from "../platform/input.ts";

export interface NotificationSettings {
  /** The person's own choice. */
  mail: boolean;
  /** Whether this installation sends mail at all. */
  mailAvailable: boolean;
  email: string | null;
}

export async function notificationSettings(
  { prisma, settings: { mail } }: Context,
  viewer: Viewer,
): Promise<NotificationSettings> {
  const select = { email: true, preference: true };
  const { email, preference } = await prisma.person.findUniqueOrThrow({ where: { id: viewer.id }, select });
  return { mail: preference?.mail ?? true, mailAvailable: mail !== undefined, email };
}

export const settingsChange = z.strictObject({ mail: z.boolean() });
export type SettingsChange = z.input<typeof settingsChange>;

export async function saveNotificationSettings(
  context: Context,
  viewer: Viewer,
  input: SettingsChange,
): Promise<NotificationSettings> {
  const { mail } = parseInput(settingsChange, input);
  await context.sql`insert into preference (person_id, mail) values (${viewer.id}, ${mail})
    on conflict (person_id) do update set mail = excluded.mail`;
  return notificationSettings(context, viewer);
}

/** Mail is written in the language that its reader last saw the pages in. Nothing is written unless that changed. */
export async function rememberLanguage({ sql }: Context, viewer: Viewer, language: Locale): Promise<void> {
  await sql`insert into preference (person_id, language) select ${viewer.id}, ${language}
    where not exists (select from preference where person_id = ${viewer.id} and language = ${language})
    on conflict (person_id) do update set language = excluded.language`;
}
