import { createHash, randomBytes } from "node:crypto";
import { z } from "zod";
import type { AuditAction } from "../../common/audit-actions.ts";
import { newId } from "../../engine/base/ids.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { audit, type NewEntry } from "../audit-log/write.ts";
import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { ApiToken, Person, Prisma } from "../platform/database/generated/client.ts";
import { parseInput, reference, text } from "../platform/input.ts";
import { changeDirectoryAs, type Transaction } from "./changes.ts";

const scope = z.enum(["full", "worker"]);
export type TokenScope = z.output<typeof scope>;

/** Lets a secret scanner, or a person, tell what a leaked string is. */
const prefix = "cs_token_";
const lastUseEveryMs = 60_000;

/** The service accounts that an admin has, without the deleted ones. */
export const managedBy = (viewer: Viewer) => ({ kind: "service", active: true, tenant: tenantOf(viewer) });

/** Under the directory's lock, so that the account is not deleted meanwhile. */
export async function requireServiceAccount(transaction: Transaction, viewer: Viewer, id: string): Promise<void> {
  if (!(await transaction.person.count({ where: { ...managedBy(viewer), id } })))
    throw new Refusal("not-found", `There is no service account "${id}".`);
}

const tokenInput = z.strictObject({ accountId: reference, name: text(200).min(1), scope });
export type TokenInput = z.input<typeof tokenInput>;

/** The answer is the only place where the secret ever appears. */
export async function createToken(
  context: Context,
  viewer: Viewer,
  input: TokenInput,
): Promise<{ id: string; secret: string }> {
  const { accountId, ...token } = parseInput(tokenInput, input);
  const id = newId();
  const secret = prefix + newSecret();
  const origin = { createdBy: viewer.id, createdAt: context.clock.now() };
  await changeDirectoryAs(context, viewer, async (transaction) => {
    await requireServiceAccount(transaction, viewer, accountId);
    const data = { ...token, ...origin, id, personId: accountId, hash: hashOf(secret) };
    const made = await transaction.apiToken.create({ data, include: { person: true } });
    await audit(context, transaction, entryOn(made, viewer, "service-account.token-created"));
  });
  return { id, secret };
}

export async function revokeToken(context: Context, viewer: Viewer, tokenId: string): Promise<void> {
  const where = { id: parseInput(reference, tokenId), person: { tenant: tenantOf(viewer) } };
  await changeDirectoryAs(context, viewer, async (transaction) => {
    if (!(await transaction.apiToken.count({ where }))) throw new Refusal("not-found", "There is no such token.");
    await audit(context, transaction, await revokeTokens(context, transaction, viewer, where));
  });
}

/**
 * Whoever made a token saw it, and could go on using it once they are no longer an admin. Call it after any change to
 * people. It answers with the audit log's entries.
 */
export async function revokeStaleTokens(context: Context, transaction: Transaction, viewer: Viewer) {
  const stale = await transaction.$queryRaw<{ id: string }[]>`select id from api_token where revoked_at is null
    and not exists (select from person where id = created_by and active and 'admin' = any(roles))`;
  return revokeTokens(context, transaction, viewer, { id: { in: stale.map(({ id }) => id) } });
}

export async function revokeTokens(
  { clock }: Context,
  transaction: Transaction,
  viewer: Viewer,
  which: Prisma.ApiTokenWhereInput,
) {
  const where = { ...which, revokedAt: null };
  const tokens = await transaction.apiToken.findMany({ where, include: { person: true } });
  await transaction.apiToken.updateMany({ where, data: { revokedAt: clock.now() } });
  return tokens.map((token) => entryOn(token, viewer, "service-account.token-revoked"));
}

function entryOn(token: ApiToken & { person: Person }, viewer: Viewer, action: AuditAction): NewEntry {
  const { tenant, id: subject, name } = token.person;
  const details = { token: token.name, scope: token.scope, madeBy: token.createdBy };
  return { tenant, actor: viewer.id, action, subject, name, details };
}

type Holder = Pick<Viewer, "id" | "name" | "tenant"> & {
  mayOverride: boolean;
  scope: TokenScope;
  lastUsedAt: Date | null;
};

/** Read on every call, so that revoking counts at once on every node. With `accountId`, it must be that account's. */
export async function callerByToken(
  { sql, clock }: Context,
  secret: string,
  accountId?: string,
): Promise<{ viewer: Viewer; scope: TokenScope } | undefined> {
  if (!secret.startsWith(prefix)) return undefined;
  const hash = hashOf(secret);
  const [holder] = await sql<Holder[]>`
    select person.id, person.name, tenant, may_override as "mayOverride", scope, last_used_at as "lastUsedAt"
    from api_token join person on person.id = person_id where hash = ${hash} and revoked_at is null and kind = 'service'
      and person.id = coalesce(stored_name(${accountId ?? null}::text), person.id)`;
  if (!holder) return undefined;
  const { mayOverride, scope, lastUsedAt, ...account } = holder;
  const now = clock.now();
  const stale = new Date(now.getTime() - lastUseEveryMs);
  // Workers poll several times a second, which must not become a write each.
  if (!lastUsedAt || lastUsedAt <= stale) {
    await sql`update api_token set last_used_at = ${now}::timestamptz
      where hash = ${hash} and (last_used_at is null or last_used_at <= ${stale}::timestamptz)`;
  }
  return { viewer: { ...account, roles: [], groups: [], service: { mayOverride } }, scope };
}

export const newSecret = () => randomBytes(32).toString("hex");

/** 256 random bits cannot be guessed, so they need no slow hash. */
export const hashOf = (secret: string) => createHash("sha256").update(secret).digest("hex");
