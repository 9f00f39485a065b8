import { createHmac } from "node:crypto";
import { isLockedOut, lockedOut, passwordMatches } from "../directory/passwords.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { reference } from "../platform/input.ts";

/** What a sign-in cookie holds. A new password or a deactivation changes the stamp, and so ends earlier sign-ins. */
export interface SignIn {
  id: string;
  stamp: string;
}

interface Account {
  viewer: Viewer;
  hash: string | null;
  epoch: number;
  isLocked: boolean;
}

/** To everything here, a deactivated person has no account. */
async function accountOf(context: Context, id: string): Promise<Account | undefined> {
  const [row] = await context.together(context.sql<(Viewer & Omit<Account, "viewer">)[]>`
    select id, name, tenant, roles, array(select group_id from membership where person_id = id) as groups,
      array(select person_id from stand_in where stand_in_id = person.id
        and ${context.clock.now()}::timestamptz <@ tstzrange(starts_at, ends_at)) as "standsInFor",
      array(select process.id from process where admins @> array[person.id] and process.tenant = person.tenant) as manages,
      password_hash as hash, sign_in_epoch as epoch, ${isLockedOut(context, id)} as "isLocked"
    from person where id = ${id} and kind = 'person' and active`);
  if (!row) return undefined;
  const { hash, epoch, isLocked, ...viewer } = row;
  return { viewer, hash, epoch, isLocked };
}

const nameOf = (given: unknown) => reference.safeParse(given).data ?? "";

function signInOf({ settings: { secret } }: Context, { viewer, hash, epoch }: Account): SignIn {
  const state = `${hash ?? ""}${epoch ? `\n${epoch}` : ""}`;
  return { id: viewer.id, stamp: createHmac("sha256", secret).update(state).digest("base64url") };
}

/** Undefined if the name or the password is wrong. Refuses once too many were. */
export async function accountByPassword(context: Context, id: unknown, password: string): Promise<Account | undefined> {
  const name = nameOf(id);
  const account = await accountOf(context, name);
  if (account?.isLocked) throw lockedOut();
  const matches = await passwordMatches(context, name, password, account?.hash ?? null);
  return matches ? account : undefined;
}

export async function viewerByPassword(context: Context, id: string, password: string): Promise<Viewer | undefined> {
  return (await accountByPassword(context, id, password))?.viewer;
}

export async function signInWithPassword(context: Context, id: unknown, password: unknown): Promise<SignIn | null> {
  const account = await accountByPassword(context, id, String(password));
  return account ? signInOf(context, account) : null;
}

/** For a caller that has already established who this is. */
export async function signInAs(context: Context, id: string): Promise<SignIn | null> {
  const account = await accountOf(context, id);
  return account ? signInOf(context, account) : null;
}

export async function signInAsSample(context: Context, id: unknown): Promise<SignIn | null> {
  return context.settings.demo ? signInAs(context, nameOf(id)) : null;
}

/** Read on every request, so that a deactivation or a change of role or group counts at once. */
export async function viewerOf(context: Context, signIn: SignIn): Promise<Viewer | undefined> {
  const account = await accountOf(context, nameOf(signIn.id));
  return account && signInOf(context, account).stamp === signIn.stamp ? account.viewer : undefined;
}
