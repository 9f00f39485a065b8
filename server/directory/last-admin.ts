import { Refusal } from "../../engine/base/refusal.ts";
import type { Context } from "../platform/context.ts";
import type { Person } from "../platform/database/generated/client.ts";
import type { Transaction } from "./lock.ts";

// An admin with no tenant can appoint every other admin, so one of them must always be able to get in.

export const isTopAdmin = ({ tenant, roles, active }: Pick<Person, "tenant" | "roles" | "active">) =>
  active && tenant === "" && roles.includes("admin");

export const canSignIn = ({ settings: { demo, oidc } }: Context, person: Pick<Person, "passwordHash" | "ssoIssuer">) =>
  demo || person.passwordHash !== null || person.ssoIssuer === oidc?.issuer;

/** Call it after the change, under the directory's lock. */
export async function checkAdminRemains(context: Context, transaction: Transaction, before: Person, after: Person) {
  if (!isTopAdmin(before) || isTopAdmin(after)) return;
  const admins = await transaction.person.findMany({ where: { active: true, tenant: "", roles: { has: "admin" } } });
  if (!admins.some((admin) => canSignIn(context, admin)))
    throw new Refusal("last-admin", "This is the last admin. First make someone else, who can sign in, an admin.");
}
