import { z } from "zod";
import { requireManager } from "../../platform/access.ts";
import { reference } from "../../platform/input.ts";
import { answersNothing, pageQuery, pageSchema, unchanged } from "../../platform/route.ts";
import { UseCase } from "../../platform/use-case.ts";
import { accessChanges } from "../access.ts";
import { answersChecked, answersPublished, byKey, processFilter, processNamed } from "../api-shapes.ts";
import { compareDraft } from "../compare/compare.ts";
import { discardQuery, discards } from "../discarding.ts";
import { checkProcessDraft } from "./check.ts";
import {
  createProcessDraft,
  creating,
  discardProcessDraft,
  readProcessDraft,
  saveProcessDraft,
  saving,
} from "./drafts.ts";
import { listProcessDrafts } from "./list.ts";
import { connectorNames, draftChoices, draftNames, tryDraftPolicy } from "./lookups.ts";
import { publishing, publishProcessDraft } from "./publish.ts";

const saved = z.object({ id: z.string(), revision: z.int() });
const answersSaved = { answer: saved, present: unchanged };

const draftSchema = saved.extend({
  tenant: z.string(),
  name: z.string(),
  process: z.string().nullable(),
  baseVersion: z.int().nullable(),
  restoredVersion: z.int().nullable(),
});

// The design pages keep the draft in the browser, so few of these send the page again.
const onText = { action: "keeps-page", isAsWritten: true } as const;

export const processDraftUseCases = {
  compareDraft: new UseCase({ right: requireManager, run: compareDraft, ...onText }),
  draftNames: new UseCase({ right: requireManager, run: draftNames, action: "keeps-page" }),
  draftChoices: new UseCase({ right: requireManager, run: draftChoices, action: "keeps-page" }),
  connectorNames: new UseCase({ right: requireManager, run: connectorNames, action: "keeps-page" }),
  tryDraftPolicy: new UseCase({ right: requireManager, run: tryDraftPolicy, action: "keeps-page" }),

  createProcessDraft: new UseCase({ right: requireManager, run: createProcessDraft, ...onText }).route({
    method: "post",
    path: "/process-drafts",
    summary: "Begin a draft of a new process, or of the next version of the process with this key",
    body: creating.extend({ process: reference.optional() }),
    async input(call) {
      const { process: _, ...draft } = call.body;
      return { ...draft, processId: await processNamed(call, call.body) };
    },
    status: 201,
    ...answersSaved,
  }),

  listProcessDrafts: new UseCase({ right: requireManager, run: listProcessDrafts }).route({
    method: "get",
    path: "/process-drafts",
    summary: "List drafts, the last one saved first",
    query: z.object({ ...byKey, ...pageQuery.shape }),
    input: async (call) => ({ processId: await processFilter(call), after: call.query.after }),
    answer: pageSchema(draftSchema.extend({ savedBy: z.string(), savedAt: z.iso.datetime() })),
    present: ({ items, next }) => ({
      items: items.map(({ id, revision, tenant, name, key, baseVersion, restoredVersion, savedBy, savedAt }) => ({
        id,
        revision,
        tenant,
        name,
        process: key,
        baseVersion,
        restoredVersion,
        savedBy: savedBy.id,
        savedAt: savedAt.toISOString(),
      })),
      next,
    }),
  }),

  readProcessDraft: new UseCase({ right: requireManager, run: readProcessDraft, ...onText }).route({
    method: "get",
    path: "/process-drafts/{id}",
    summary: "Read a draft. Its access holds only the settings that it changes",
    input: ({ id }) => id,
    answer: draftSchema.extend({ xml: z.string(), access: accessChanges }),
    present: ({ id, revision, tenant, name, process, baseVersion, restoredVersion, xml, accessChanges }) => ({
      id,
      revision,
      tenant,
      name,
      process: process?.key ?? null,
      baseVersion,
      restoredVersion,
      xml,
      access: accessChanges,
    }),
  }),

  saveProcessDraft: new UseCase({ right: requireManager, run: saveProcessDraft, ...onText })
    .route({
      method: "patch",
      path: "/process-drafts/{id}",
      summary: "Save a draft's XML, its access settings, or both",
      body: saving,
      input: ({ id, body }) => ({ ...body, draftId: id }),
      ...answersSaved,
    })
    .route({
      method: "put",
      path: "/process-drafts/{id}/xml",
      summary: "Save a BPMN file, in any encoding and of any allowed size, as a draft's XML",
      query: discardQuery.extend({ revision: z.int() }),
      body: "xml",
      input: (call) => ({
        draftId: call.id,
        bytes: call.bytes,
        revision: Number(call.query.revision),
        discardSettings: discards(call),
      }),
      ...answersSaved,
    }),

  checkProcessDraft: new UseCase({ right: requireManager, run: checkProcessDraft, ...onText }).route({
    method: "get",
    path: "/process-drafts/{id}/findings",
    summary: "Check a draft",
    input: ({ id }) => id,
    ...answersChecked,
  }),

  publishProcessDraft: new UseCase({ right: requireManager, run: publishProcessDraft, ...onText }).route({
    method: "post",
    path: "/process-drafts/{id}/publish",
    summary: "Publish a draft with its access settings, which ends the draft",
    body: publishing,
    input: ({ id, body }) => ({ ...body, draftId: id }),
    ...answersPublished,
  }),

  discardProcessDraft: new UseCase({ right: requireManager, run: discardProcessDraft, action: "refreshes-page" }).route(
    {
      method: "delete",
      path: "/process-drafts/{id}",
      summary: "Discard a draft",
      input: ({ id }) => ({ draftId: id }),
      ...answersNothing,
    },
  ),
};
