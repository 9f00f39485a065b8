import { createHash, randomBytes } from "node:crypto";
import { v7 as newId } from "uuid";
import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, text } from "../platform/input.ts";
import type { Transaction } from "./changes.ts";
import { requireServiceAccount } from "./service-accounts.ts";

const scope = z.enum(["full", "worker"]);
export type TokenScope = z.output<typeof scope>;

/** Lets a secret scanner, or a person, tell what a leaked string is. */
const prefix = "cs_token_";
const lastUseEveryMs = 60_000;

const tokenInput = z.strictObject({ accountId: reference, name: text(200).min(1), scope });
export type TokenInput = z.input<typeof tokenInput>;

/** The answer is the only place where the secret ever appears. */
export async function createToken(
  context: Context,
  viewer: Viewer,
  input: TokenInput,
): Promise<{ id: string; secret: string }> {
  const { accountId, ...token } = parseInput(tokenInput, input);
  await requireServiceAccount(context, viewer, accountId);
  const id = newId();
  const secret = prefix + newSecret();
  const origin = { createdBy: viewer.id, createdAt: context.clock.now() };
  await context.prisma.apiToken.create({
    data: { ...token, ...origin, id, personId: accountId, hash: hashOf(secret) },
  });
  return { id, secret };
}

export async function revokeToken({ prisma, clock }: Context, viewer: Viewer, tokenId: string): Promise<void> {
  const id = parseInput(reference, tokenId);
  const token = await prisma.apiToken.findFirst({ where: { id, person: { tenant: tenantOf(viewer) } } });
  if (!token) throw new Refusal("not-found", "There is no such token.");
  await prisma.apiToken.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: clock.now() } });
}

/** Whoever made a token saw it, and could go on using it after they have left. */
export async function revokeLeaversTokens(transaction: Transaction): Promise<void> {
  await transaction.$executeRaw`update api_token set revoked_at = now()
    where revoked_at is null and exists (select from person where id = api_token.created_by and not active)`;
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
    from api_token join person on person.id = person_id where hash = ${hash} and revoked_at is null and kind = 'service'`;
  if (!holder || (accountId ?? holder.id) !== holder.id) return undefined;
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
