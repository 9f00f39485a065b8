import { createHmac } from "node:crypto";
import type { Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { reference } from "../input.ts";
import { passwordMatches } from "./passwords.ts";

/** What a sign-in cookie holds. The stamp follows the password, so a new password ends earlier sign-ins. */
export interface SignIn {
  id: string;
  stamp: string;
}

async function accountOf({ sql }: Context, id: unknown) {
  const { data } = reference.safeParse(id);
  if (!data) return undefined;
  const [row] = await sql<(Viewer & { hash: string | null })[]>`
    select id, name, tenant, roles, password_hash as hash, array(select group_id from membership where person_id = id) as groups
    from person where id = ${data} and kind = 'person'`;
  if (!row) return undefined;
  const { hash, ...viewer } = row;
  return { viewer, hash };
}

type Account = NonNullable<Awaited<ReturnType<typeof accountOf>>>;

function signInOf({ secret }: Context, { viewer, hash }: Account): SignIn {
  return {
    id: viewer.id,
    stamp: createHmac("sha256", secret)
      .update(hash ?? "")
      .digest("base64url"),
  };
}

async function checked(context: Context, id: unknown, password: string): Promise<Account | undefined> {
  const account = await accountOf(context, id);
  return (await passwordMatches(password, account?.hash ?? null)) ? account : undefined;
}

export async function viewerByPassword(context: Context, id: string, password: string): Promise<Viewer | undefined> {
  return (await checked(context, id, password))?.viewer;
}

export async function signInWithPassword(context: Context, id: unknown, password: unknown): Promise<SignIn | null> {
  const account = await checked(context, id, String(password));
  return account ? signInOf(context, account) : null;
}

export async function signInAsSample(context: Context, id: unknown): Promise<SignIn | null> {
  const account = context.demo ? await accountOf(context, id) : undefined;
  return account ? signInOf(context, account) : null;
}

/** Read on every request, so that a change of role or group counts at once. */
export async function viewerOf(context: Context, signIn: SignIn): Promise<Viewer | undefined> {
  const account = await accountOf(context, signIn.id);
  return account && signInOf(context, account).stamp === signIn.stamp ? account.viewer : undefined;
}
