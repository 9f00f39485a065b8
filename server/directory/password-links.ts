import { z } from "zod";
import { directoryLimits } from "../../common/directory-limits.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { requireAdmin, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, passwordSchema } from "../platform/input.ts";
import { managedPerson, requireActive } from "./find.ts";
import { changeDirectory, type Transaction } from "./lock.ts";
import { hashPassword } from "./passwords.ts";
import { hashOf, newSecret } from "./secrets.ts";
import { clearFailures } from "./sign-in-limit.ts";

export interface PasswordLink {
  /** Only a path, unless the public address is set. */
  url: string;
  expiresAt: Date;
}

/** The answer is the only place where the link ever appears. The present password works until it is used. */
export async function createPasswordLink(context: Context, viewer: Viewer, id: string): Promise<PasswordLink> {
  requireAdmin(viewer);
  const token = newSecret();
  const expiresAt = new Date(context.clock.now().getTime() + directoryLimits.passwordLinkHours * 3_600_000);
  await changeDirectory(context, async (transaction) => {
    const { id: personId, tenant } = await managedPerson(transaction, viewer, id);
    await requireActive(transaction, tenant, personId);
    const link = { hash: hashOf(token), createdBy: viewer.id, expiresAt };
    await transaction.passwordLink.upsert({ where: { personId }, create: { ...link, personId }, update: link });
  });
  return { url: `${context.settings.publicUrl ?? ""}/password?token=${token}`, expiresAt };
}

const openLink = ({ clock }: Context, token: string) => ({ hash: hashOf(token), expiresAt: { gt: clock.now() } });

/** Looking does not use the link up, because chat programs open links to preview them. */
export async function passwordLinkHolder(context: Context, token: string) {
  const select = { person: { select: { id: true, name: true } } };
  return (await context.prisma.passwordLink.findFirst({ where: openLink(context, token), select }))?.person;
}

const redeeming = z.strictObject({ token: z.string(), password: passwordSchema });
export type Redeeming = z.input<typeof redeeming>;

/** Authorized by the link alone. */
export async function redeemPasswordLink(context: Context, input: Redeeming): Promise<void> {
  const { token, password } = parseInput(redeeming, input);
  const spent = () => new Refusal("not-found", "This link has been used, or has expired. Ask an admin for a new one.");
  const holder = await passwordLinkHolder(context, token);
  if (!holder) throw spent();
  const passwordHash = await hashPassword(password);
  await changeDirectory(context, async (transaction) => {
    if (!(await transaction.passwordLink.deleteMany({ where: openLink(context, token) })).count) throw spent();
    await transaction.person.update({ where: { id: holder.id }, data: { passwordHash } });
    await clearFailures(context, transaction, holder.id);
  });
}

/** A link is a way into an account, so it ends with its person, and with the rights of the admin who saw it. */
export async function revokeStaleLinks(transaction: Transaction): Promise<void> {
  await transaction.$executeRaw`delete from password_link
    where exists (select from person where id = person_id and not active)
    or not exists (select from person where id = created_by and active and 'admin' = any(roles))`;
}
