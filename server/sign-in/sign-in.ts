import { randomUUID } from "node:crypto";
import { audit } from "../audit-log/write.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { keyedHash } from "../platform/keyed.ts";
import { noSource, type Source } from "../platform/source.ts";
import { type Account, accountByPassword, accountOf, nameOf } from "./accounts.ts";

// A browser's sign-in, from its start to its end.

export const signInSeconds = 7 * 24 * 3600;

/** What a sign-in cookie holds. */
export interface SignIn {
  /** The person's. */
  id: string;
  /** That of its row, which signing out deletes, and which holds its expiry. */
  key: string;
  /** A new password or a deactivation changes it, and so ends all of the person's earlier sign-ins. */
  stamp: string;
}

const stampFor = ({ settings: { secret } }: Context, { hash, epoch }: Account) =>
  keyedHash(secret, "sign-in", hash ?? "", String(epoch));

type Way = "password" | "single-sign-on" | "demo";

async function begin(context: Context, account: Account, way: Way, { address }: Source): Promise<SignIn> {
  const { id, name, tenant } = account.viewer;
  const key = randomUUID();
  const expiresAt = new Date(context.clock.now().getTime() + signInSeconds * 1000);
  await context.prisma.$transaction(async (transaction) => {
    await transaction.signIn.create({ data: { id: key, personId: id, expiresAt } });
    const details = { way, address };
    await audit(context, transaction, { tenant, actor: id, action: "person.signed-in", subject: id, name, details });
  });
  return { id, key, stamp: stampFor(context, account) };
}

export async function signInWithPassword(context: Context, id: unknown, password: unknown, source = noSource) {
  const account = await accountByPassword(context, id, String(password), source);
  return account ? begin(context, account, "password", source) : null;
}

/** For a caller that has already established who this is. */
export async function signInAs(context: Context, id: string, way: Way, source: Source): Promise<SignIn | null> {
  const account = await accountOf(context, id);
  return account ? begin(context, account, way, source) : null;
}

export async function signInAsSample(context: Context, id: unknown, source = noSource): Promise<SignIn | null> {
  return context.settings.demo ? signInAs(context, nameOf(id), "demo", source) : null;
}

/** Read on every request, so that a sign-out, a deactivation or a change of role or group counts at once. */
export async function viewerOf(context: Context, { id, key, stamp }: SignIn): Promise<Viewer | undefined> {
  const isOpen = context.sql`exists (select from sign_in where id = ${key} and person_id = person.id
    and expires_at > ${context.clock.now()}::timestamptz) as "isOpen"`;
  const account = await accountOf<{ isOpen: boolean }>(context, nameOf(id), isOpen);
  return account?.more.isOpen && stampFor(context, account) === stamp ? account.viewer : undefined;
}

/** Every copy of its cookie stops working, on every node. */
export async function signOut(context: Context, signIn: SignIn): Promise<void> {
  const viewer = await viewerOf(context, signIn);
  await context.prisma.$transaction(async (transaction) => {
    const { count } = await transaction.signIn.deleteMany({ where: { id: signIn.key } });
    if (!count || !viewer) return;
    const { id, name, tenant } = viewer;
    await audit(context, transaction, { tenant, actor: id, action: "person.signed-out", subject: id, name });
  });
  await context.live.endSignIn(signIn.key);
}

export async function forgetOldSignIns({ prisma, clock }: Context): Promise<void> {
  const where = { expiresAt: { lte: clock.now() } };
  await prisma.signIn.deleteMany({ where });
  await prisma.signInFailure.deleteMany({ where });
  await prisma.knownSource.deleteMany({ where });
}
