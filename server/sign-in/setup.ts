import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { auditStatement } from "../audit-log/write.ts";
import { hashPassword } from "../directory/passwords.ts";
import { emailAddress, personName } from "../directory/people.ts";
import type { Context } from "../platform/context.ts";
import { zone } from "../platform/days.ts";
import { newName, parseInput, passwordSchema } from "../platform/input.ts";
import { changeTimeZone } from "./time-zone.ts";

/** The same on every node that shares the secret, and worthless once anyone has an account. */
export function setupToken({ settings: { secret } }: Context): string {
  return createHmac("sha256", secret).update("first admin").digest("base64url");
}

export async function needsSetup({ prisma }: Context): Promise<boolean> {
  return (await prisma.person.findFirst({ select: { id: true } })) === null;
}

export async function acceptsSetup(context: Context, token: string): Promise<boolean> {
  const digest = (value: string) => createHash("sha256").update(value).digest();
  return timingSafeEqual(digest(token), digest(setupToken(context))) && (await needsSetup(context));
}

const firstAdmin = z.object({ id: newName, name: personName, email: emailAddress.nullish(), password: passwordSchema });

/** Returns false if someone else was first. */
export async function createFirstAdmin(
  { sql, settings, clock }: Context,
  admin: z.input<typeof firstAdmin>,
): Promise<boolean> {
  const { id, name, email = null, password } = parseInput(firstAdmin, admin);
  const hash = await hashPassword(password, settings.passwordCost);
  return sql.begin("isolation level read committed", async (transaction) => {
    await transaction`lock table person in exclusive mode`;
    const created = await transaction`insert into person (id, name, email, password_hash, roles)
      select ${id}, ${name}, ${email}, ${hash}, '{admin}' where not exists (select from person)`;
    if (!created.count) return false;
    const after = { name, email, roles: ["admin"], active: true };
    await auditStatement({ clock }, transaction, {
      tenant: "",
      actor: id,
      action: "person.created",
      subject: id,
      name,
      after,
    });
    return true;
  });
}

/** The zone that set-up begins with, or null if the operator has fixed it. */
export const timeZoneToChoose = async ({ settings }: Context) => (settings.fixedTimeZone ? null : settings.timeZone);

const choices = z.object({ timeZone: zone.optional() });
export type SettingUp = z.input<typeof firstAdmin> & z.input<typeof choices>;

export async function setUp(context: Context, token: string, admin: SettingUp): Promise<void> {
  const { timeZone } = parseInput(choices, admin);
  const created = (await acceptsSetup(context, String(token))) && (await createFirstAdmin(context, admin));
  if (!created) throw new Refusal("forbidden", "This set-up link is not valid, or has been used.");
  if (timeZone && !context.settings.fixedTimeZone)
    await changeTimeZone(context, timeZone, parseInput(newName, admin.id));
}
