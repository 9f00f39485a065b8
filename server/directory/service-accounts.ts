import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { chosenTenant, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { requireAsSeen, seen } from "../platform/edits.ts";
import { newName, parseInput, reference, tenantName, text } from "../platform/input.ts";
import { type Page, pageOf, pageSize } from "../platform/paging.ts";
import { changeDirectoryAs } from "./changes.ts";
import { watch } from "./recording.ts";
import { requireFreeName } from "./sign-in-names.ts";
import { managedBy, requireServiceAccount, revokeTokens, type TokenScope } from "./tokens.ts";

export interface TokenView {
  id: string;
  name: string;
  scope: TokenScope;
  createdAt: Date;
  lastUsedAt: Date | null;
}

export interface ServiceAccountView {
  id: string;
  name: string;
  tenant: string;
  mayOverride: boolean;
  /** The tokens that are not revoked. */
  tokens: TokenView[];
}

export async function listServiceAccounts(
  { prisma }: Context,
  viewer: Viewer,
  input: { after?: string },
): Promise<Page<ServiceAccountView>> {
  const { after } = parseInput(z.object({ after: reference.optional() }), input);
  const tokens = {
    where: { revokedAt: null },
    select: { id: true, name: true, scope: true, createdAt: true, lastUsedAt: true },
    orderBy: { id: "asc" },
  } as const;
  const accounts = await prisma.person.findMany({
    where: { ...managedBy(viewer), id: { gt: after } },
    select: { id: true, name: true, tenant: true, mayOverride: true, tokens },
    orderBy: { id: "asc" },
    take: pageSize + 1,
  });
  return pageOf(accounts as ServiceAccountView[], pageSize, ({ id }) => id);
}

const fields = z.strictObject({ id: newName, name: text(200).min(1), mayOverride: z.boolean().optional() });
const creating = fields.extend({ tenant: tenantName.optional() });
/** What is left out stays as it is. */
const changing = fields.partial({ name: true }).extend({ seen });
export type ServiceAccountChange = z.input<typeof changing>;
export type ServiceAccountInput = z.input<typeof creating>;

/** A service account cannot have the id of a person, because history names both in the same way. */
export async function createServiceAccount(
  context: Context,
  viewer: Viewer,
  input: ServiceAccountInput,
): Promise<void> {
  const account = parseInput(creating, input);
  const { id } = account;
  const data = { ...account, tenant: chosenTenant(viewer, account.tenant), kind: "service", roles: [] };
  await changeDirectoryAs(context, viewer, async (transaction) => {
    if (await transaction.person.count({ where: { ...managedBy(viewer), active: false, id } }))
      throw new Refusal("already-exists", `A deleted account had the id "${id}", and history still names it so.`, {
        id,
        isDeleted: true,
      });
    await requireFreeName(transaction, id);
    const record = await watch(context, transaction, { actor: viewer.id, people: [id] });
    await transaction.person.create({ data });
    await record();
  });
}

export async function updateServiceAccount(
  context: Context,
  viewer: Viewer,
  input: ServiceAccountChange,
): Promise<void> {
  const change = parseInput(changing, input);
  const { id, seen: _, ...data } = change;
  await changeDirectoryAs(context, viewer, async (transaction) => {
    await requireServiceAccount(transaction, viewer, id);
    const record = await watch(context, transaction, { actor: viewer.id, people: [id] });
    requireAsSeen(
      await transaction.person.findUniqueOrThrow({ where: { id }, select: { name: true, mayOverride: true } }),
      change,
    );
    await transaction.person.update({ where: { id }, data });
    await record();
  });
}

/** Its row stays, inactive, so that history still has its name and nobody else can take its id. */
export async function deleteServiceAccount(context: Context, viewer: Viewer, accountId: string): Promise<void> {
  const id = parseInput(reference, accountId);
  await changeDirectoryAs(context, viewer, async (transaction) => {
    await requireServiceAccount(transaction, viewer, id);
    const record = await watch(context, transaction, { actor: viewer.id, people: [id] });
    const revoked = await revokeTokens(context, transaction, viewer, { personId: id });
    await transaction.person.update({ where: { id }, data: { active: false, mayOverride: false } });
    await record(revoked);
  });
}
