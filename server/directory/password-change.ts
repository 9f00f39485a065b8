import { z } from "zod";
import { Refusal } from "../../engine/refusal.ts";
import type { Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { parseInput } from "../input.ts";
import { invalid } from "./find.ts";
import { changeDirectory } from "./lock.ts";
import { hashPassword, passwordSchema } from "./passwords.ts";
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
