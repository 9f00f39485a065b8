import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { changeDirectory } from "../directory/lock.ts";
import { hashPassword } from "../directory/passwords.ts";
import { clearFailures } from "../directory/sign-in-limit.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { invalid, parseInput, passwordSchema } from "../platform/input.ts";
import { accountByPassword } from "./sign-in.ts";

export const passwordChange = z.strictObject({ currentPassword: z.string().max(200), password: passwordSchema });
export type PasswordChange = z.input<typeof passwordChange>;

/** Ends every sign-in of the viewer's, this one too. A wrong current password counts as a failed sign-in. */
export async function changePassword(context: Context, viewer: Viewer, input: PasswordChange): Promise<void> {
  if (viewer.service) throw new Refusal("forbidden", "A service account has no password.");
  const { currentPassword, password } = parseInput(passwordChange, input);
  const wrong = () => invalid("currentPassword", "is not your present password");
  const account = await accountByPassword(context, viewer.id, currentPassword);
  if (!account) throw wrong();
  const data = { passwordHash: await hashPassword(password) };
  await changeDirectory(context, async (transaction) => {
    // An admin who has just shut out a thief must not be overwritten by that thief.
    const where = { id: viewer.id, passwordHash: account.hash, active: true };
    if (!(await transaction.person.updateMany({ where, data })).count) throw wrong();
    await transaction.passwordLink.deleteMany({ where: { personId: viewer.id } });
  });
}

// For the command line alone, where whoever can open the database needs no other right.

export async function requireRecoverable({ prisma }: Context, id: string): Promise<void> {
  const person = await prisma.person.findUnique({ where: { id }, select: { kind: true, active: true } });
  if (!person) {
    const where = { active: true, roles: { has: "admin" } };
    const admins = await prisma.person.findMany({ where, select: { id: true }, orderBy: { id: "asc" }, take: 10 });
    const hint = admins.length ? ` Admins: ${admins.map((admin) => admin.id).join(", ")}.` : "";
    throw new Refusal("not-found", `Nobody has the sign-in name "${id}".${hint}`);
  }
  if (person.kind !== "person") throw new Refusal("forbidden", `"${id}" is a service account, which has no password.`);
  if (!person.active) throw new Refusal("forbidden", `"${id}" is deactivated. An admin must reactivate them first.`);
}

export async function resetPassword(context: Context, id: string, given: string): Promise<void> {
  const { password } = parseInput(z.object({ password: passwordSchema }), { password: given });
  const passwordHash = await hashPassword(password);
  await changeDirectory(context, async (transaction) => {
    await transaction.person.update({ where: { id, kind: "person", active: true }, data: { passwordHash } });
    await transaction.passwordLink.deleteMany({ where: { personId: id } });
    await clearFailures(context, transaction, id);
  });
}
