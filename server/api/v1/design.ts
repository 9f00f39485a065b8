import { z } from "zod";
import type { Deployed } from "../../../engine/host.ts";
import { requireManager, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { reference } from "../../platform/input.ts";
import { type Comparison, compareVersions, differenceSchema } from "../../processes/compare/compare.ts";
import { accessChanges } from "../../processes/drafts/access.ts";
import { type Checked, checkFile, checkProcessDraft } from "../../processes/drafts/check.ts";
import {
  createProcessDraft,
  creating,
  type DraftView,
  discardProcessDraft,
  readProcessDraft,
  type Saved,
  saveProcessDraft,
  saving,
} from "../../processes/drafts/drafts.ts";
import { type DraftList, listProcessDrafts } from "../../processes/drafts/list.ts";
import { publishing, publishProcessDraft } from "../../processes/drafts/publish.ts";
import { processIdOf } from "../../processes/find.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing, deployedSchema, pageSchema } from "./schemas.ts";

const tenant = z.string().optional();
const path = "/process-drafts/{id}";
const saved = z.object({ id: z.string(), revision: z.int() });
const answersSaved = { answer: saved, present: (result: Saved) => result };
const answersChecked = {
  answer: deployedSchema.omit({ processes: true }),
  present: ({ findings, unbound }: Checked) => ({ findings, unbound }),
};
const summary = saved.extend({
  tenant: z.string(),
  name: z.string(),
  process: z.string().nullable(),
  baseVersion: z.int().nullable(),
});

async function processNamed(
  context: Context,
  viewer: Viewer,
  { process, tenant }: { process?: string; tenant?: string },
) {
  // First, so that the answer does not tell others which processes exist.
  requireManager(viewer);
  return process === undefined ? undefined : processIdOf(context, viewer, { key: process, tenant });
}

export const designRoutes: Mount[] = [
  route({
    method: "post",
    path: "/processes/check",
    summary: "Check a BPMN file without publishing it (admin or service account)",
    query: z.object({ tenant }),
    body: "xml",
    ...answersChecked,
    run: ({ context, viewer, bytes, query }) => checkFile(context, viewer, { bytes, tenant: query.tenant }),
  }),
  route({
    method: "get",
    path: "/processes/{id}/differences",
    summary: "Say in words how two versions differ: by default, the newest and the one before it",
    query: z.object({
      from: z.int().optional(),
      to: z.int().optional(),
      locale: z.enum(["en", "zh-CN"]).optional(),
      tenant,
    }),
    answer: z.object({ from: z.int(), to: z.int(), differences: z.array(differenceSchema) }),
    present: ({ from, to, differences }: Comparison) => ({ from, to, differences }),
    async run({ context, viewer, id, query }) {
      const processId = await processNamed(context, viewer, { process: id, tenant: query.tenant });
      return compareVersions(context, viewer, { ...query, processId: processId ?? "" });
    },
  }),
  route({
    method: "post",
    path: "/process-drafts",
    summary: "Begin a draft of a new process, or of the next version of the process with this key",
    body: creating.extend({ process: reference.optional() }),
    status: 201,
    ...answersSaved,
    async run({ context, viewer, body, receipt }) {
      const { process: _, ...draft } = body;
      const processId = await processNamed(context, viewer, body);
      return createProcessDraft(context, viewer, { ...draft, processId }, receipt);
    },
  }),
  route({
    method: "get",
    path: "/process-drafts",
    summary: "List drafts, the last one saved first",
    query: z.object({ process: z.string().optional(), tenant, after: z.string().optional() }),
    answer: pageSchema(summary.extend({ savedBy: z.string(), savedAt: z.iso.datetime() })),
    present: ({ items, next }: DraftList) => ({
      items: items.map(({ id, revision, tenant, name, key, baseVersion, savedBy, savedAt }) => ({
        ...{ id, revision, tenant, name, process: key, baseVersion },
        savedBy: savedBy.id,
        savedAt: savedAt.toISOString(),
      })),
      next,
    }),
    run: async ({ context, viewer, query }) =>
      listProcessDrafts(context, viewer, { processId: await processNamed(context, viewer, query), after: query.after }),
  }),
  route({
    method: "get",
    path,
    summary: "Read a draft. Its access holds only the settings that it changes",
    answer: summary.extend({ xml: z.string(), access: accessChanges }),
    present: ({ id, revision, tenant, name, process, baseVersion, xml, accessChanges }: DraftView) => ({
      ...{ id, revision, tenant, name, process: process?.key ?? null, baseVersion },
      ...{ xml, access: accessChanges },
    }),
    run: ({ context, viewer, id }) => readProcessDraft(context, viewer, id),
  }),
  route({
    method: "patch",
    path,
    summary: "Save a draft's XML, its access settings, or both",
    body: saving,
    ...answersSaved,
    run: ({ context, viewer, id, body }) => saveProcessDraft(context, viewer, { ...body, draftId: id }),
  }),
  route({
    method: "put",
    path: `${path}/xml`,
    summary: "Save a BPMN file, in any encoding and of any allowed size, as a draft's XML",
    query: z.object({ revision: z.int() }),
    body: "xml",
    ...answersSaved,
    run: ({ context, viewer, id, bytes, query }) =>
      saveProcessDraft(context, viewer, { draftId: id, bytes, revision: Number(query.revision) }),
  }),
  route({
    method: "get",
    path: `${path}/findings`,
    summary: "Check a draft",
    ...answersChecked,
    run: ({ context, viewer, id }): Promise<Checked> => checkProcessDraft(context, viewer, id),
  }),
  route({
    method: "post",
    path: `${path}/publish`,
    summary: "Publish a draft with its access settings, which ends the draft",
    body: publishing,
    status: 201,
    answer: deployedSchema,
    present: ({ processes, findings, unbound }: Deployed) => ({
      processes: processes.map(({ key, version }) => ({ key, version })),
      findings,
      unbound,
    }),
    run: ({ context, viewer, id, body, receipt }) =>
      publishProcessDraft(context, viewer, { ...body, draftId: id }, receipt),
  }),
  route({
    method: "delete",
    path,
    summary: "Discard a draft",
    ...answersNothing,
    run: ({ context, viewer, id }) => discardProcessDraft(context, viewer, { draftId: id }),
  }),
];
