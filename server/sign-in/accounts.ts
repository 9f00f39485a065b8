import { createHmac, randomBytes } from "node:crypto";
import type { Fragment } from "postgres";
import { keyholdingsColumn } from "../directory/keyholders.ts";
import { verifyPassword } from "../directory/passwords.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { reference } from "../platform/input.ts";
import { noSource, type Source } from "../platform/source.ts";
import { counting, locksColumn, refuseIfLocked } from "./guesses.ts";
import { type Known, knownColumns, noteKnown } from "./known-sources.ts";

export interface Account {
  viewer: Viewer;
  hash: string | null;
  epoch: number;
}

/** A deactivated person has no account. `columns` are read in the same query, and come back as `more`. */
export async function accountOf<More>(
  context: Context,
  id: string,
  columns: Fragment = context.sql`null`,
): Promise<(Account & { more: More }) | undefined> {
  const [row] = await context.together(
    () => context.sql<(Viewer & Omit<Account, "viewer"> & { more: More })[]>`
    select id, name, other_name as "otherName", tenant, roles, array(select group_id from membership where person_id = id) as groups,
      (select coalesce(json_object_agg(person_id, created_by), '{}') from stand_in where stand_in_id = person.id
        and ${context.clock.now()}::timestamptz <@ tstzrange(starts_at, ends_at)) as "standInNamers",
      ${keyholdingsColumn(context.sql, context.clock.now())} as keyholdings,
      array(select process.id from process where admins @> array[person.id] and process.tenant = person.tenant) as manages,
      password_hash as hash, sign_in_epoch as epoch, (select to_json(more) from (select ${columns}) more) as more
    from person where id = stored_name(${id}) and kind = 'person' and active`,
  );
  if (!row) return undefined;
  const { hash, epoch, more, ...viewer } = row;
  return { viewer: { ...viewer, standsInFor: Object.keys(viewer.standInNamers ?? {}) }, hash, epoch, more };
}

export const nameOf = (given: unknown) => reference.safeParse(given).data ?? "";

/** Undefined if the name or the password is wrong. Refuses once too many were. */
export async function accountByPassword(
  context: Context,
  id: unknown,
  password: string,
  source: Source,
): Promise<Account | undefined> {
  const name = nameOf(id);
  const columns = context.sql`${knownColumns(context, source)}, ${locksColumn(context, name, source)}`;
  const account = await accountOf<Known & { locks: string[] }>(context, name, columns);
  const person = account?.viewer;
  const attempt = { name: person?.id ?? name, source, person, knownBy: account?.more.knownBy ?? null };
  refuseIfLocked(context, attempt, account?.more.locks ?? []);
  const hash = account?.hash ?? null;
  const check = () => counting(context, attempt, () => verifyPassword(password, hash, context.settings.passwordCost));
  const isRight = await (hash ? remembering(`${hash} ${source.address}`, password, check) : check());
  if (!isRight || !account) return undefined;
  if (!account.more.isNoted) await noteKnown(context, account.viewer.id, source);
  return account;
}

export async function viewerByPassword(context: Context, id: string, password: string, source = noSource) {
  return (await accountByPassword(context, id, password, source))?.viewer;
}

/** For someone who is signed in. Their wrong passwords have a count of their own, which no stranger can fill. */
export async function confirmedAccount(context: Context, viewer: Viewer, password: string) {
  const account = await accountOf(context, viewer.id);
  const source = { ...noSource, address: "their own sign-in" };
  const attempt = { name: viewer.id, source, person: viewer, knownBy: "address" } as const;
  const check = () => verifyPassword(password, account?.hash ?? null, context.settings.passwordCost);
  return (await counting(context, attempt, check)) ? account : undefined;
}

const memoryKey = randomBytes(32);
/** The latest password that was tried against each hash from each address, unless it was wrong. */
const remembered = new Map<string, { digest: string; matches: Promise<boolean> }>();
const mostRemembered = 10_000;

/**
 * Basic authentication sends the password with every call, so a match is remembered. Any other password from the same
 * address drops it, so a burst of guesses cannot be tried against the memory: each is counted, and really checked.
 */
async function remembering(key: string, password: string, check: () => Promise<boolean>): Promise<boolean> {
  const digest = createHmac("sha256", memoryKey).update(password).digest("base64url");
  const known = remembered.get(key);
  if (known?.digest === digest) return known.matches;

  if (remembered.size >= mostRemembered) remembered.clear();
  const attempt = { digest, matches: check() };
  remembered.set(key, attempt);
  let matches = false;
  try {
    matches = await attempt.matches;
    return matches;
  } finally {
    if (!matches && remembered.get(key) === attempt) remembered.delete(key);
  }
}
