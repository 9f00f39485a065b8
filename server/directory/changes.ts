import { Refusal } from "../../engine/base/refusal.ts";
import { isAdmin, tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Person, Prisma } from "../platform/database/generated/client.ts";
import { parseInput, reference } from "../platform/input.ts";
import { deliveriesChannel } from "../platform/wakeups.ts";
import { storedName } from "./sign-in-names.ts";

// What every change to the directory shares: the lock, and the rules that are checked under it.

export type Transaction = Prisma.TransactionClient;

/** An import of the most people, with their audit entries, can take over half a minute on a busy embedded database. */
const longestChangeMs = 180_000;

/**
 * Changes to the directory run one at a time, because its rules span rows: two admins must not both succeed in
 * demoting each other, or in closing a circle of managers from both ends. Readers, and so votes, do not wait.
 */
export async function changeDirectory<T>(
  { prisma, engine }: Context,
  change: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  const result = await prisma.$transaction(
    async (transaction) => {
      await transaction.$executeRaw`lock table person in share row exclusive mode`;
      return change(transaction);
    },
    { timeout: longestChangeMs },
  );
  // For the mail that tells people of a change to their account.
  engine.wakeups.announce(deliveriesChannel);
  return result;
}

/**
 * A viewer's rights are read when their call begins, and its body can arrive minutes later. So they are read again under
 * the lock, or an admin who was demoted meanwhile could undo that, or leave themselves a token or a password link.
 */
export function changeDirectoryAs<T>(
  context: Context,
  viewer: Viewer,
  change: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  return changeDirectory(context, async (transaction) => {
    const where = { id: viewer.id, active: true, roles: { has: "admin" } };
    if (isAdmin(viewer) && !(await transaction.person.count({ where })))
      throw new Refusal("forbidden", "You are no longer an admin.");
    return change(transaction);
  });
}

/** Finds a person in the tenant that this admin manages. */
export async function managedPerson(database: Transaction, viewer: Viewer, personId: string): Promise<Person> {
  const id = await storedName(database, parseInput(reference, personId));
  const person = await database.person.findFirst({ where: { id, kind: "person", tenant: tenantOf(viewer) } });
  if (!person) throw new Refusal("not-found", `There is no person "${id}".`);
  return person;
}

/** For someone who is about to be made a manager or a head. */
export async function requireActive(database: Transaction, tenant: string, id: string): Promise<void> {
  const person = await database.person.findFirst({ where: { id, kind: "person", tenant } });
  if (person?.active) return;
  throw new Refusal("unknown-person", person ? `"${id}" is deactivated.` : `There is no person "${id}".`, {
    person: id,
  });
}

// An admin with no tenant can appoint every other admin, so one of them must always be able to get in.

export const isTopAdmin = ({ tenant, roles, active }: Pick<Person, "tenant" | "roles" | "active">) =>
  active && tenant === "" && roles.includes("admin");

export const canSignIn = ({ settings: { demo, oidc } }: Context, person: Pick<Person, "passwordHash" | "ssoIssuer">) =>
  demo || person.passwordHash !== null || person.ssoIssuer === oidc?.issuer;

/** Runs after the change to the person, under the directory's lock. */
export async function checkAdminRemains(context: Context, transaction: Transaction, before: Person, after: Person) {
  if (!isTopAdmin(before) || isTopAdmin(after)) return;
  const admins = await transaction.person.findMany({ where: { active: true, tenant: "", roles: { has: "admin" } } });
  if (!admins.some((admin) => canSignIn(context, admin)))
    throw new Refusal("last-admin", "This is the last admin. First make someone else, who can sign in, an admin.");
}
