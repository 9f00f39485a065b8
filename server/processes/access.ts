import { z } from "zod";
import { processIcons } from "../../common/catalogue.ts";
import { languages } from "../../engine/base/language.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { type Connection, query } from "../../engine/host.ts";
import { audit, type NewEntry } from "../audit-log/write.ts";
import type { Transaction } from "../directory/changes.ts";
import { storedNames } from "../directory/sign-in-names.ts";
import { requireAdmin, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { requireAsSeen, seen } from "../platform/edits.ts";
import { parseInput, reference, text } from "../platform/input.ts";
import { findManagedProcess } from "./find.ts";

// Who may start and manage a process, who may decide on its requests, and where the catalogue shows it. These belong to
// the process, not to a version.

export const accessSchema = z.strictObject({
  everyoneMayStart: z.boolean(),
  starterPeople: z.array(reference).max(1000),
  starterGroups: z.array(reference).max(1000),
  admins: z.array(reference).max(100),
  recuseRequester: z.boolean(),
  allowOverride: z.boolean(),
  category: z.partialRecord(z.enum(languages), text(50).min(1)),
  icon: z.enum(processIcons),
});
export type Access = z.output<typeof accessSchema>;

/** Settings that are left out stay as they are. */
export const accessChanges = accessSchema.partial();
export type AccessChanges = z.output<typeof accessChanges>;

/** The access settings among the columns of a process. */
export const accessIn = (process: Record<keyof Access, unknown>): Access => z.object(accessSchema.shape).parse(process);

/** Who may start a process. */
export type Starters = Pick<Access, "everyoneMayStart" | "starterPeople" | "starterGroups">;

/** Those of a new process. */
export const adminsOnly: Starters = { everyoneMayStart: false, starterPeople: [], starterGroups: [] };

/** Whether anyone but its admins may start it. */
export const isOpen = ({ everyoneMayStart, starterPeople, starterGroups }: Starters) =>
  everyoneMayStart || starterPeople.length + starterGroups.length > 0;

export async function readProcessAccess(context: Context, viewer: Viewer, processId: string): Promise<Access> {
  return accessIn((await findManagedProcess(context, viewer, processId)).process);
}

const access = accessChanges.extend({ processId: reference, seen });
export type ProcessAccess = z.input<typeof access>;

/** Recusal reaches only requests started from now on. The rest counts at once. */
export async function saveProcessAccess(context: Context, viewer: Viewer, input: ProcessAccess): Promise<Access> {
  const change = parseInput(access, input);
  const { processId, seen: _, ...given } = change;
  const data = await withStoredNames(context, given);
  const { process } = await findManagedProcess(context, viewer, processId);
  return context.prisma.$transaction(async (transaction) => {
    await transaction.$executeRaw`select from process where id = ${processId} for no key update`;
    const before = await transaction.process.findUniqueOrThrow({ where: { id: processId } });
    requireAsSeen(accessIn(before), change);
    await checkAdmins({ prisma: transaction }, viewer, before, data.admins);
    const after = accessIn(await transaction.process.update({ where: { id: processId }, data }));
    await audit(context, transaction, accessEntry(viewer.id, process, accessIn(before), after));
    return after;
  });
}

async function withStoredNames({ prisma }: Context, changes: AccessChanges): Promise<AccessChanges> {
  const spelled = { ...changes };
  for (const list of ["starterPeople", "admins"] as const)
    if (changes[list]) spelled[list] = [...new Set(await storedNames(prisma, changes[list]))];
  return spelled;
}

export function accessEntry(
  actor: string,
  { tenant, key }: { tenant: string; key: string },
  before: AccessChanges,
  after: AccessChanges,
): NewEntry {
  return { tenant, actor, action: "process.access-changed", subject: key, before, after };
}

/** Only a tenant's admin changes who a process's admins are. An id that nobody has yet would give its rights to a later account. */
export async function checkAdmins(
  { prisma }: { prisma: Transaction },
  viewer: Viewer,
  process: { tenant: string; admins: string[] },
  wanted = process.admins,
): Promise<void> {
  const added = wanted.filter((id) => !process.admins.includes(id));
  if (added.length || process.admins.some((id) => !wanted.includes(id))) requireAdmin(viewer);
  const where = { id: { in: added }, tenant: process.tenant, kind: "person", active: true } as const;
  const known = await prisma.person.findMany({ where, select: { id: true } });
  const person = added.find((id) => !known.some((each) => each.id === id));
  if (person !== undefined) throw new Refusal("unknown-person", `There is no person "${person}".`, { person });
}

/** For the transaction that publishes a version. */
export function writeAccess(connection: Connection, processId: string, access: AccessChanges) {
  const { everyoneMayStart, starterPeople, starterGroups, admins, recuseRequester, allowOverride, icon } = access;
  const category = access.category && JSON.stringify(access.category);
  return query(
    connection,
    `update process set everyone_may_start = coalesce($2, everyone_may_start),
       starter_people = coalesce($3::text[], starter_people), starter_groups = coalesce($4::text[], starter_groups),
       admins = coalesce($5::text[], admins), recuse_requester = coalesce($6, recuse_requester),
       allow_override = coalesce($7, allow_override), icon = coalesce($8, icon),
       category = coalesce($9::text::jsonb, category) where id = $1`,
    processId,
    ...[everyoneMayStart, starterPeople, starterGroups, admins, recuseRequester, allowOverride, icon, category].map(
      (value) => value ?? null,
    ),
  );
}
