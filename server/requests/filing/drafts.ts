import { z } from "zod";
import { type Json, portable } from "../../../engine/base/json.ts";
import { Refusal } from "../../../engine/base/refusal.ts";
import { typed } from "../../../engine/base/value.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { comment, parseInput, reference, values } from "../../platform/input.ts";
import { startForm } from "../../processes/catalogue.ts";
import { type Entries, entriesFor, filesAmong } from "./entries.ts";
import { type Filed, filedUnder, heldDraft } from "./submissions.ts";
import { returnedTo } from "./submit.ts";

// A draft is its author's alone: every query here names them, and no role sees further.

const most = { drafts: 50, characters: 500_000 };

/** A new request's form, in the version that the page shows, or a returned request's. */
const formName = z.union([
  z.strictObject({ processId: reference, definitionId: reference }),
  z.strictObject({ taskId: reference }),
]);
export type FormName = z.input<typeof formName>;

/** Refuses a viewer who may not fill it in. */
async function findForm(context: Context, viewer: Viewer, name: FormName) {
  if ("taskId" in name) return { ...(await returnedTo(context, viewer, name.taskId)), taskId: name.taskId };
  const { processId, definitionId } = name;
  const { tenant } = await startForm(context, viewer, processId);
  if (!(await context.prisma.definition.count({ where: { id: definitionId, processId } })))
    throw new Refusal("not-found", "There is no such version of this process.");
  return { processId, definitionId, tenant, taskId: null };
}

const fieldsOf = async ({ engine }: Context, definitionId: string) =>
  (await engine.repository.compiled(definitionId)).model.start?.form ?? [];

const saving = z.strictObject({
  form: formName,
  key: reference,
  draft: heldDraft,
  /** Names this save. */
  stamp: reference,
  variables: values,
  comment,
});

export interface Saving {
  /** Another tab has saved something else there, so nothing was stored. The caller saves under a new id, to keep both. */
  isOvertaken: boolean;
  filed?: Filed;
}

/** Keeps what was typed, however wrong. A draft that was deleted meanwhile is saved anew. */
export async function saveDraft(context: Context, viewer: Viewer, input: z.input<typeof saving>): Promise<Saving> {
  const { sql, prisma, clock } = context;
  const { form, key, draft, stamp, variables, comment = "" } = parseInput(saving, input);
  const { processId, definitionId, taskId } = await findForm(context, viewer, form);
  const entries = JSON.stringify(portable(typed("variables", variables).value));
  if (entries.length > most.characters)
    throw new Refusal("too-large", `A draft can have at most ${most.characters} characters.`, { megabytes: 0.5 });
  const filed = await filedUnder(context, viewer, key, variables);
  if (filed && !filed.differing.length) return { isOvertaken: false, filed };
  if ((await prisma.draft.count({ where: { authorId: viewer.id, id: { not: draft.id } } })) >= most.drafts)
    throw new Refusal("too-many-drafts", `You have ${most.drafts} drafts. Delete one first.`, { limit: most.drafts });

  const uploadIds = filesAmong(variables).map(({ id }) => id);
  const { count } = await sql`
    insert into draft (id, author_id, process_id, definition_id, task_id, key, stamp, entries, comment, upload_ids, saved_at)
    values (${draft.id}, ${viewer.id}, ${processId}, ${definitionId}, ${taskId}, ${key}, ${stamp}, ${entries}, ${comment},
      ${uploadIds}::text[], ${clock.now()}::timestamptz)
    on conflict (id) do update set (definition_id, task_id, key, stamp, entries, comment, upload_ids, saved_at) = (
      excluded.definition_id, excluded.task_id, excluded.key, excluded.stamp, excluded.entries, excluded.comment,
      excluded.upload_ids, excluded.saved_at)
    where draft.author_id = excluded.author_id and draft.process_id = excluded.process_id
      and (draft.stamp = any(${draft.seen}::text[]) or (draft.entries, draft.comment) = (excluded.entries, excluded.comment))`;
  return { isOvertaken: !count, filed };
}

export interface SavedDraft extends Entries {
  id: string;
  key: string;
  stamp: string;
  comment: string;
}

const reading = z.strictObject({ form: formName, draftId: reference.optional(), key: reference });

/**
 * A draft, fitted to the form, and the request that it was sent as, if any. With no id, it is the last that was saved under
 * the key. If there is none, the key may still have been sent.
 */
export async function readDraft(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof reading>,
): Promise<{ saved?: SavedDraft; filed?: Filed }> {
  const { form, draftId, key } = parseInput(reading, input);
  const { processId, definitionId, tenant, taskId } = await findForm(context, viewer, form);
  const draft = await context.prisma.draft.findFirst({
    where: { authorId: viewer.id, processId, id: draftId, key: taskId ?? (draftId ? undefined : key) },
    orderBy: { savedAt: "desc" },
  });
  if (!draft) return { filed: await filedUnder(context, viewer, key) };
  const values: Record<string, Json> = JSON.parse(draft.entries);
  const earlier = { fields: await fieldsOf(context, draft.definitionId ?? definitionId), values };
  const entries = await entriesFor(context, { fields: await fieldsOf(context, definitionId), tenant }, earlier);
  return {
    saved: { ...entries, id: draft.id, key: draft.key, stamp: draft.stamp, comment: draft.comment },
    filed: await filedUnder(context, viewer, draft.key, values),
  };
}

export interface DraftRow {
  id: string;
  processId: string;
  title: string;
  /** The first text that was typed. */
  summary?: string;
  savedAt: Date;
  /** The request that it revises, while that waits to be resubmitted. */
  revises: string | null;
  /** The number of the request that it was begun for, or that was sent from it with other values. */
  number: string | null;
}

export async function listDrafts(context: Context, viewer: Viewer): Promise<DraftRow[]> {
  const drafts = await context.sql<(DraftRow & { definitionId: string; entries: string })[]>`
    select draft.id, draft.process_id as "processId", latest.name as title, saved_at as "savedAt", entries,
      latest.id as "definitionId", case when task.state = 'open' then task.root_id end as revises,
      (select number::text from instance where id = coalesce(task.root_id, submission.request_id)) as number
    from draft left join task on task.id = task_id
    left join submission on person_id = author_id and submission.key = draft.key,
    lateral (select id, name from definition where process_id = draft.process_id order by deleted, version desc limit 1) latest
    where author_id = ${viewer.id} order by saved_at desc, draft.id`;
  const rows = [];
  for (const { definitionId, entries, ...draft } of drafts) {
    const entered: Record<string, Json> = JSON.parse(entries);
    const { model } = await context.engine.repository.compiled(definitionId);
    const texts = model.start?.form
      .filter((field) => typeOf(field).isText)
      .map(({ name }) => entered[name])
      .filter((text) => typeof text === "string");
    rows.push({ ...draft, title: model.name ?? draft.title, summary: texts?.find(Boolean)?.slice(0, 200) });
  }
  return rows;
}

export async function deleteDraft({ prisma }: Context, viewer: Viewer, draftId: string): Promise<void> {
  await prisma.draft.deleteMany({ where: { id: parseInput(reference, draftId), authorId: viewer.id } });
}
