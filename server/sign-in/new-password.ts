import { z } from "zod";
import { commandLine } from "../../common/audit-actions.ts";
import { directoryLimits } from "../../common/directory-limits.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { audit } from "../audit-log/write.ts";
import {
  changeDirectory,
  changeDirectoryAs,
  managedPerson,
  requireActive,
  type Transaction,
} from "../directory/changes.ts";
import { noteMailedLinkUsed } from "../directory/keyholders.ts";
import { clearFailures, hashPassword } from "../directory/passwords.ts";
import { watch } from "../directory/recording.ts";
import { storedName } from "../directory/sign-in-names.ts";
import { hashOf, newSecret } from "../directory/tokens.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { invalid, parseInput, passwordSchema } from "../platform/input.ts";
import { noSource } from "../platform/source.ts";
import { confirmedAccount } from "./accounts.ts";
import { noteKnown } from "./known-sources.ts";
import { linkPath, storeLinks, wayInByMail } from "./links.ts";

// The three ways to a new password: changing it, a one-time link, and the command line.

export const passwordChange = z.strictObject({ currentPassword: z.string().max(200), password: passwordSchema });
export type PasswordChange = z.input<typeof passwordChange>;

/** Ends every sign-in of the viewer's, this one too. Wrong current passwords are limited, like those of a sign-in. */
export async function changePassword(context: Context, viewer: Viewer, input: PasswordChange): Promise<void> {
  const { currentPassword, password } = parseInput(passwordChange, input);
  const wrong = () => invalid("currentPassword", "is not your present password");
  const account = await confirmedAccount(context, viewer, currentPassword);
  if (!account) throw wrong();
  const data = { passwordHash: await hashPassword(password, context.settings.passwordCost) };
  await changeDirectory(context, async (transaction) => {
    // An admin who has just shut out a thief must not be overwritten by that thief.
    const where = { id: viewer.id, passwordHash: account.hash, active: true };
    if (!(await transaction.person.updateMany({ where, data })).count) throw wrong();
    await transaction.passwordLink.deleteMany({ where: { personId: viewer.id } });
    const { id, name, tenant } = viewer;
    await audit(context, transaction, { tenant, actor: id, action: "person.password-changed", subject: id, name });
  });
}

/** For the command line: the account with this name, or why it cannot be given a password, before one is typed. */
export async function recoverableId({ prisma }: Context, name: string): Promise<string> {
  const id = await storedName(prisma, name);
  const person = await prisma.person.findUnique({ where: { id }, select: { kind: true, active: true } });
  if (!person) {
    const where = { active: true, roles: { has: "admin" } };
    const admins = await prisma.person.findMany({ where, select: { id: true }, orderBy: { id: "asc" }, take: 10 });
    const hint = admins.length ? ` Admins: ${admins.map((admin) => admin.id).join(", ")}.` : "";
    throw new Refusal("not-found", `Nobody has the sign-in name "${id}".${hint}`);
  }
  if (person.kind !== "person") throw new Refusal("forbidden", `"${id}" is a service account, which has no password.`);
  if (!person.active) throw new Refusal("forbidden", `"${id}" is deactivated. An admin must reactivate them first.`);
  return id;
}

/** For the command line alone, where whoever can open the database needs no other right. */
export async function resetPassword(context: Context, id: string, given: string): Promise<void> {
  const { password } = parseInput(z.object({ password: passwordSchema }), { password: given });
  const passwordHash = await hashPassword(password, context.settings.passwordCost);
  await changeDirectory(context, async (transaction) => {
    const record = await watch(context, transaction, { actor: commandLine, people: [id] });
    await transaction.person.update({ where: { id, kind: "person", active: true }, data: { passwordHash } });
    await transaction.passwordLink.deleteMany({ where: { personId: id } });
    await clearFailures(context, transaction, id);
    await record();
  });
}

export interface PasswordLink {
  /** Only a path, unless the public address is set. */
  url: string;
  expiresAt: Date;
}

/** The answer is the only place where the link ever appears. The present password works until it is used. */
export async function createPasswordLink(context: Context, viewer: Viewer, id: string): Promise<PasswordLink> {
  const token = newSecret();
  const expiresAt = new Date(context.clock.now().getTime() + directoryLimits.passwordLinkHours * 3_600_000);
  await changeDirectoryAs(context, viewer, async (transaction) => {
    const { id: personId, tenant, name } = await managedPerson(transaction, viewer, id);
    await requireActive(transaction, tenant, personId);
    await storeLinks(context, transaction, viewer, [{ personId, hash: hashOf(token) }], expiresAt);
    await audit(context, transaction, {
      tenant,
      actor: viewer.id,
      action: "person.password-link-made",
      subject: personId,
      name,
    });
  });
  return { url: (context.settings.publicUrl ?? "") + linkPath(token), expiresAt };
}

/** What a mailed link may do is asked again, since its person may have become an admin, or linked single sign-on. */
async function openLink({ clock, settings }: Context, database: Transaction, token: string) {
  const where = { hash: hashOf(token), expiresAt: { gt: clock.now() } };
  const link = await database.passwordLink.findFirst({ where, include: { person: true } });
  if (!link?.address) return link;
  const { person } = link;
  return person.active && person.email === link.address && wayInByMail(settings, person, link) === "link" ? link : null;
}

/** Looking does not use the link up, because mail and chat programs open links to preview them. */
export async function passwordLinkHolder(context: Context, token: string) {
  const link = await openLink(context, context.prisma, token);
  return link ? { id: link.person.id, name: link.person.name } : undefined;
}

const redeeming = z.strictObject({ token: z.string(), password: passwordSchema });
export type Redeeming = z.input<typeof redeeming>;

/** Authorized by the link alone. Its person can then sign in from `source`, whatever others have guessed there. */
export async function redeemPasswordLink(context: Context, input: Redeeming, source = noSource): Promise<void> {
  const { token, password } = parseInput(redeeming, input);
  const spent = () => new Refusal("not-found", "This link has been used, or has expired. Ask for a new one.");
  const holder = await passwordLinkHolder(context, token);
  if (!holder) throw spent();
  const passwordHash = await hashPassword(password, context.settings.passwordCost);
  await changeDirectory(context, async (transaction) => {
    const link = await openLink(context, transaction, token);
    if (!link) throw spent();
    const { id } = holder;
    const origin = link.address || !link.createdBy ? ({ through: "mail" } as const) : { madeBy: link.createdBy };
    const record = await watch(context, transaction, { actor: null, link: origin, people: [id] });
    if (link.address) await noteMailedLinkUsed(context, transaction, link.person);
    await transaction.passwordLink.deleteMany({ where: { personId: id } });
    await transaction.person.update({ where: { id }, data: { passwordHash } });
    await clearFailures(context, transaction, id);
    await record();
  });
  await noteKnown(context, holder.id, source);
}
