import { z } from "zod";
import { newId } from "../../../engine/base/ids.ts";
import { isRefusal } from "../../../engine/base/refusal.ts";
import { parseXml } from "../../../engine/xml/document.ts";
import { audit } from "../../audit-log/write.ts";
import { peopleNamed } from "../../directory/names.ts";
import { chosenTenant, isAdmin, requireAdmin, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference, tenantName, text } from "../../platform/input.ts";
import { inLanguage } from "../../platform/language.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { accessChanges } from "../access.ts";
import { checkKeepsSettings } from "../discarding.ts";
import { findManagedProcess, findVersion } from "../find.ts";
import { changesOf, namedIn, presentAccess } from "./access.ts";
import { blankFile, bytesOf, openFile } from "./file.ts";
import { draftChanged, findDraft } from "./find.ts";
import { declaredIn, knownTo, remembering } from "./known-fields.ts";

export const creating = z.strictObject({
  /** The version to begin with, if not the newest. */
  version: z.int32().optional(),
  /** The version that `xml` was made from, if not the newest. */
  baseVersion: z.int32().optional(),
  tenant: tenantName.optional(),
  /** The name of a process that begins empty. */
  name: text(200).min(1).optional(),
  xml: z.string().optional(),
  access: accessChanges.optional(),
  /** Takes `xml` although it undoes what was set here. */
  discardSettings: z.boolean().optional(),
});
const file = z.instanceof(Uint8Array).optional();
const creation = creating.extend({
  processId: reference.optional(),
  bytes: file,
  /** The draft in which `xml` could not be saved, because of a conflict. */
  apartFrom: reference.optional(),
  isSetAside: z.boolean().optional(),
});
export type DraftCreation = z.input<typeof creation>;

export interface Saved {
  id: string;
  revision: number;
}

/** With a process, the draft is of its next version. Without one, it is of a new process. */
export async function createProcessDraft(
  context: Context,
  viewer: Viewer,
  input: DraftCreation,
  receipt?: Receipt<Saved>,
): Promise<Saved> {
  const { processId, version, baseVersion, name, access = {}, isSetAside, ...given } = parseInput(creation, input);
  if (!processId) requireAdmin(viewer);
  const base = processId ? await findManagedProcess(context, viewer, processId) : undefined;
  const tenant = base?.process.tenant ?? chosenTenant(viewer, given.tenant);
  const key = base?.process.key;
  const source = base && (await findVersion(context, base.process, version ?? base.definition.version));
  const bytes = fileIn(given) ?? source?.bytes ?? bytesOf(blankFile(name ?? ""));
  const opened = openFile(context, bytes, key);
  const madeFromSource = source && fileIn(given) && baseVersion === undefined;
  const known = [
    ...(madeFromSource && opened.fields.length ? declaredIn(parseXml(source.bytes, { isStored: true }), key) : []),
    ...(given.apartFrom ? await knownToOther(context, viewer, given.apartFrom) : []),
  ];
  // A file that names its base is compared with what came after it when it is published.
  if (base && madeFromSource && !given.discardSettings) await checkKeepsSettings(context, base.process, bytes);
  const saved = { id: newId(), revision: 1 };
  await context.prisma.$transaction(async (transaction) => {
    await transaction.processDraft.create({
      data: {
        ...saved,
        tenant,
        processId,
        access,
        name: opened.name,
        xml: opened.xml,
        baseVersion: base && (baseVersion ?? base.definition.version),
        restoredVersion: base && version !== base.definition.version ? version : undefined,
        isSetAside,
        knownFields: remembering(known, opened.fields),
        savedBy: viewer.id,
        savedAt: context.clock.now(),
      },
    });
    await receipt?.storeWith(transaction, saved);
  });
  return saved;
}

async function knownToOther(context: Context, viewer: Viewer, draftId: string) {
  try {
    return knownTo(await findDraft(context, viewer, draftId));
  } catch (error) {
    // The conflict may be that it is gone.
    if (isRefusal(error) && error.code === "not-found") return [];
    throw error;
  }
}

const fileIn = ({ xml, bytes }: { xml?: string; bytes?: Uint8Array }) => (xml === undefined ? bytes : bytesOf(xml));

export type DraftView = Awaited<ReturnType<typeof readProcessDraft>>;

export async function readProcessDraft(context: Context, viewer: Viewer, draftId: string) {
  const draft = await findDraft(context, viewer, draftId);
  const { id, tenant, name, xml, revision, baseVersion, restoredVersion, process } = draft;
  const [present, changes] = [presentAccess(draft), changesOf(draft)];
  const naming = inLanguage(context, viewer.language);
  return {
    id,
    tenant,
    name,
    xml,
    revision,
    baseVersion,
    restoredVersion,
    savedBy: (await peopleNamed(naming, undefined, [draft.savedBy]))(draft.savedBy),
    isOwn: draft.savedBy === viewer.id,
    process: process && { id: process.id, key: process.key, version: process.latestVersion },
    presentAccess: present,
    accessChanges: changes,
    /** Those whom the access settings name. */
    named: await namedIn(naming, tenant, [present, { ...present, ...changes }]),
    /** False for someone who is an admin of this process only. */
    isAdmin: isAdmin(viewer),
  };
}

export const saving = z.strictObject({
  /** The revision that the caller saw. If there is a newer one, nothing is saved. */
  revision: z.int32(),
  xml: z.string().optional(),
  access: accessChanges.optional(),
});
const change = saving.extend({ draftId: reference, bytes: file, discardSettings: z.boolean().optional() });
export type DraftChange = z.input<typeof change>;

export async function saveProcessDraft(context: Context, viewer: Viewer, input: DraftChange): Promise<Saved> {
  const { draftId, revision, access, ...given } = parseInput(change, input);
  const draft = await findDraft(context, viewer, draftId);
  const { id, process, xml } = draft;
  const bytes = fileIn(given);
  const opened = bytes && openFile(context, bytes, process?.key);
  // `xml` is the draft as its editor has changed it, and `bytes` a file from elsewhere.
  if (process && given.bytes && !given.discardSettings)
    await checkKeepsSettings(context, process, given.bytes, bytesOf(xml));
  const saved = { id, revision: revision + 1 };
  // A file from elsewhere that declares no form has its form inferred, so nothing was deleted from it.
  const known = given.bytes && !opened?.fields.length ? [] : knownTo(draft);
  const content = opened && { xml: opened.xml, name: opened.name, knownFields: remembering(known, opened.fields) };
  const { count } = await context.prisma.processDraft.updateMany({
    where: { id, revision },
    data: { ...saved, ...content, access, isSetAside: false, savedBy: viewer.id, savedAt: context.clock.now() },
  });
  if (!count) throw await draftChanged(context, viewer, id);
  return saved;
}

const discarding = z.strictObject({ draftId: reference, revision: z.int32().optional() });
export type DraftDiscard = z.input<typeof discarding>;

/** With a revision, it is refused if someone has saved since. Whoever saved it last is told, unless it is their own doing. */
export async function discardProcessDraft(context: Context, viewer: Viewer, input: DraftDiscard): Promise<void> {
  const { draftId, revision } = parseInput(discarding, input);
  const { id, process } = await findDraft(context, viewer, draftId);
  const isGone = await context.prisma.$transaction(async (transaction) => {
    const [draft] = await transaction.$queryRaw<Record<"tenant" | "name" | "author", string>[]>`
      delete from process_draft where id = ${id} and revision = coalesce(${revision ?? null}::int, revision)
      returning tenant, name, saved_by as author`;
    if (!draft) return false;
    const { tenant, name, author } = draft;
    const about = { tenant, subject: process?.key ?? id, name, details: { author } };
    if (author !== viewer.id)
      await audit(context, transaction, { ...about, actor: viewer.id, action: "process.draft-discarded" });
    return true;
  });
  if (!isGone) throw await draftChanged(context, viewer, id);
}
