import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import { isComputed } from "../../../engine/forms/formulas.ts";
import { disarm, hostCallsOf } from "../../../engine/host.ts";
import { modelIn } from "../../../engine/model/translated.ts";
import { peopleNamed } from "../../directory/names.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference, values } from "../../platform/input.ts";
import { drawingOf } from "../../processes/diagram.ts";
import { accessOf } from "../../processes/drafts/access.ts";
import { bytesOf } from "../../processes/drafts/file.ts";
import { findDraft } from "../../processes/drafts/find.ts";
import { requireMayReach } from "../../processes/drafts/outside.ts";
import { readDraft } from "../../processes/drafts/read.ts";
import { cardsDrawingOf } from "../../processes/drawing.ts";
import { viewOf } from "./view.ts";

async function runnableDraft(context: Context, viewer: Viewer, draftId: string) {
  const draft = await findDraft(context, viewer, draftId);
  const { model, findings } = await readDraft(context, draft);
  const error = findings.find(({ severity }) => severity === "error");
  if (error || !model) throw new Refusal("invalid-model", error?.message ?? "The draft has no process.", { findings });
  // A call would show the steps and people of a process that is not theirs.
  await requireMayReach(context, viewer, draft, model);
  return { draft, model: modelIn(model, context.language) };
}

export type TrialSetup = Awaited<ReturnType<typeof prepareTrial>>;

/** What a trial asks for before it starts. */
export async function prepareTrial(context: Context, viewer: Viewer, draftId: string) {
  const { draft, model } = await runnableDraft(context, viewer, draftId);
  disarm(model);
  return {
    fields: model.start?.form.filter((field) => field.editable || isComputed(field)) ?? [],
    hostCalls: hostCallsOf(model),
    skipsCode: model.hostCode.some(({ uses }) => uses.some(({ place }) => place.endsWith("listener"))),
    diagram: await drawingOf(bytesOf(draft.xml), model, { withNotes: true }),
    cards: await cardsDrawingOf(context, draft.tenant, draft.xml),
    viewer: (await peopleNamed(context, draft.tenant, [viewer.id]))(viewer.id),
  };
}

const moveSchema = z.union([
  z.strictObject({ task: reference, action: z.enum(["approve", "reject", "complete"]), variables: values.optional() }),
  /** A timer falls due, an event arrives, or outside work ends: with these values, or with a BPMN error. */
  z.strictObject({ wait: reference, variables: values.optional(), error: reference.optional() }),
]);

const trying = z.strictObject({
  draftId: reference,
  requester: reference,
  variables: values,
  /** What each of the host's functions is taken to give. */
  answers: values.default({}),
  moves: z.array(moveSchema).max(500).default([]),
});
export type TrialInput = z.input<typeof trying>;

/** Runs the draft from its start through these moves. Nothing is kept, so each call brings all of them. */
export async function tryDraft(context: Context, viewer: Viewer, input: TrialInput) {
  const { draftId, requester, variables, answers, moves } = parseInput(trying, input);
  const { draft, model } = await runnableDraft(context, viewer, draftId);
  const { tenant } = draft;
  if (!(await peopleNamed(context, tenant, [requester]))(requester).known)
    throw new Refusal("unknown-person", `There is no active person "${requester}".`, { person: requester });
  const setting = {
    tenant,
    requester,
    model: disarm(model),
    answers: new Map(Object.entries(answers)),
    recusesRequester: accessOf(draft).recuseRequester,
  };
  return viewOf(context, await context.engine.trials.play(setting, variables, moves));
}

export type Move = z.input<typeof moveSchema>;
