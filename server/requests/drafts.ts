import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Json, portable } from "../../engine/base/json.ts";
import type { Named } from "../../engine/base/named.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { typed } from "../../engine/base/value.ts";
import { attachmentsIn } from "../../engine/forms/files.ts";
import { typeOf } from "../../engine/forms/types/index.ts";
import { type Connection, query } from "../../engine/host.ts";
import { peopleNamed } from "../directory/names.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, values } from "../platform/input.ts";
import { startForm } from "../processes/catalogue.ts";
import { peopleIn } from "./views/shown.ts";

// A draft is its author's alone: every query here names them, and no role sees further.

const most = { drafts: 50, characters: 500_000 };

const saving = z.strictObject({ processId: reference, draftId: reference.optional(), variables: values });
export type SavingDraft = z.input<typeof saving>;

/** Keeps what was typed, however wrong. A draft that was deleted meanwhile is saved as a new one. */
export async function saveDraft(context: Context, viewer: Viewer, input: SavingDraft): Promise<{ id: string }> {
  const { prisma, clock } = context;
  const { processId, draftId, variables } = parseInput(saving, input);
  const { fields } = await startForm(context, viewer, processId);
  const entries = JSON.stringify(portable(typed("variables", variables).value));
  if (entries.length > most.characters)
    throw new Refusal("too-large", `A draft can have at most ${most.characters} characters.`, { megabytes: 0.5 });
  const uploadIds = fields.flatMap((field) => attachmentsIn(field, variables[field.name])).map(({ id }) => id);
  const data = { entries, uploadIds, savedAt: clock.now() };
  const own = { authorId: viewer.id, processId };
  if (draftId && (await prisma.draft.updateMany({ where: { ...own, id: draftId }, data })).count)
    return { id: draftId };
  if ((await prisma.draft.count({ where: { authorId: viewer.id } })) >= most.drafts)
    throw new Refusal("too-many-drafts", `You have ${most.drafts} drafts. Delete one first.`, { limit: most.drafts });
  return prisma.draft.create({ data: { ...own, ...data, id: randomUUID() }, select: { id: true } });
}

export interface DraftRow {
  id: string;
  processId: string;
  title: string;
  /** The first text that was typed. */
  summary?: string;
  savedAt: Date;
}

export async function listDrafts({ sql, engine: { repository } }: Context, viewer: Viewer): Promise<DraftRow[]> {
  const drafts = await sql<(DraftRow & { definitionId: string; entries: string })[]>`
    select draft.id, process_id as "processId", name as title, saved_at as "savedAt", entries, "definitionId" from draft,
    lateral (select id as "definitionId", name from definition where process_id = draft.process_id
             order by deleted, version desc limit 1) latest
    where author_id = ${viewer.id} order by saved_at desc, draft.id`;
  const rows = [];
  for (const { definitionId, entries, ...draft } of drafts) {
    const entered: Record<string, Json> = JSON.parse(entries);
    const { model } = await repository.compiled(definitionId);
    const texts = model.start?.form
      .filter((field) => typeOf(field).isText)
      .map(({ name }) => entered[name])
      .filter((text) => typeof text === "string");
    rows.push({ ...draft, title: model.name ?? draft.title, summary: texts?.find(Boolean)?.slice(0, 200) });
  }
  return rows;
}

export interface SavedDraft {
  id: string;
  values: Record<string, Json>;
  people: Named[];
}

const reading = z.strictObject({ processId: reference, draftId: reference });

export async function readDraft(context: Context, viewer: Viewer, input: z.input<typeof reading>): Promise<SavedDraft> {
  const { processId, draftId: id } = parseInput(reading, input);
  const { fields, tenant } = await startForm(context, viewer, processId);
  const draft = await context.prisma.draft.findFirst({ where: { id, processId, authorId: viewer.id } });
  if (!draft) throw new Refusal("not-found", "There is no such draft.");
  const values: SavedDraft["values"] = JSON.parse(draft.entries);
  const ids = fields.flatMap((field) => peopleIn(field, values[field.name]));
  return { id, values, people: ids.map(await peopleNamed(context, tenant, ids)) };
}

export const draftDeletion = (connection: Connection, viewer: Viewer, draftId: string) =>
  query(connection, "delete from draft where id = $1 and author_id = $2", draftId, viewer.id);

export async function deleteDraft({ sql }: Context, viewer: Viewer, draftId: string): Promise<void> {
  await draftDeletion(sql, viewer, parseInput(reference, draftId));
}
