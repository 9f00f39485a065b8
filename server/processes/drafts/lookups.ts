import { z } from "zod";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import { isAdmin, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { isArchived } from "../listing.ts";
import { policyChoices } from "../policy.ts";
import { ruleTrial, trialCounting, trialOf } from "../policy-trial.ts";
import { type Draft, findDraft } from "./find.ts";

// What the editors of a draft need to know, and its file does not say.

const ids = z.array(reference).max(5000);
const naming = z.strictObject({ draftId: reference, people: ids, groups: ids });

export async function draftNames(context: Context, viewer: Viewer, input: z.input<typeof naming>) {
  const { draftId, people, groups } = parseInput(naming, input);
  const { tenant } = await findDraft(context, viewer, draftId);
  return {
    people: people.map(await peopleNamed(context, tenant, people)),
    groups: groups.map(await groupsNamed(context, tenant, groups)),
  };
}

export type DraftChoices = Awaited<ReturnType<typeof draftChoices>>;

export async function draftChoices(context: Context, viewer: Viewer, draftId: string) {
  const draft = await findDraft(context, viewer, draftId);
  return { policies: policyChoices(context), processes: isAdmin(viewer) ? await callableFrom(context, draft) : [] };
}

export async function connectorNames(context: Context, viewer: Viewer, draftId: string) {
  return context.engine.connectors.namesFor((await findDraft(context, viewer, draftId)).tenant);
}

/** The other processes of its tenant, with what their forms ask. */
export async function callableFrom(context: Context, { tenant, processId }: Draft) {
  const latest = await context.sql<{ key: string; name: string; definitionId: string }[]>`
    select key, name, definition.id as "definitionId" from process
    join definition on process_id = process.id and version = latest_version
    where tenant = ${tenant} and executable and not ${isArchived(context.sql)} and process.id is distinct from ${processId}::text
    order by name, key`;
  const fieldsOf = await context.engine.repository.summaries(
    "fields",
    latest.map(({ definitionId }) => definitionId),
  );
  return latest.map(({ definitionId, ...process }) => ({ ...process, fields: fieldsOf(definitionId) }));
}

const trying = ruleTrial.extend({ draftId: reference, counting: trialCounting });
export type DraftTrialInput = z.input<typeof trying>;

/** Trial votes on a rule that is in no published step yet. */
export async function tryDraftPolicy(context: Context, viewer: Viewer, input: DraftTrialInput) {
  const { draftId, counting, ...rule } = parseInput(trying, input);
  return trialOf(context, (await findDraft(context, viewer, draftId)).tenant, rule, counting);
}
