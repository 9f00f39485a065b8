import { z } from "zod";
import { Refusal } from "../../engine/refusal.ts";
import type { Context } from "../context.ts";
import { parseInput } from "../input.ts";
import { changeDirectory } from "./lock.ts";
import { hashPassword, passwordSchema } from "./passwords.ts";
import { clearFailures } from "./sign-in-limit.ts";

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
