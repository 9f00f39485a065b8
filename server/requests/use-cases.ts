import { z } from "zod";
import { packSchema } from "../../engine/host.ts";
import { componentTypes } from "../../engine/model/component-settings.ts";
import { anyViewer, requireManager, requireOversight } from "../platform/access.ts";
import { noInput, pageSchema, tenantQuery, unchanged } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import { answersRequest } from "./api-shapes.ts";
import { auditPack, evidenceKey } from "./audit-pack.ts";
import { fileResponse } from "./file-response.ts";
import { inboxUseCases } from "./lists/inbox-use-cases.ts";
import { countNeedingOwner } from "./lists/needs-owner.ts";
import { tableUseCases } from "./lists/table/use-cases.ts";
import { prepareTrial, tryDraft } from "./trial/trial.ts";
import { downloadFile, uploadFile } from "./uploads.ts";
import { listComponentRuns } from "./views/component-runs.ts";
import { requestDetail } from "./views/detail.ts";
import { readRequest } from "./views/request.ts";

const shownValues = z.array(z.object({ name: z.string(), text: z.string() }));

const componentRunSchema = z.object({
  id: z.string(),
  elementId: z.string(),
  name: z.string().nullable(),
  calledProcess: z.string().nullable(),
  type: z.enum(componentTypes),
  status: z.enum(["done", "skipped", "failed", "undone"]),
  startedAt: z.iso.datetime(),
  durationMs: z.number(),
  inputs: shownValues,
  outputs: shownValues,
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
});

const views = {
  requestDetail: new UseCase({ right: anyViewer, run: requestDetail }),

  readRequest: new UseCase({ right: anyViewer, run: readRequest }).route({
    method: "get",
    path: "/requests/{id}",
    summary: "Read a request",
    input: ({ id }) => id,
    ...answersRequest,
  }),

  listComponentRuns: new UseCase({ right: requireOversight, run: listComponentRuns }).route({
    method: "get",
    path: "/requests/{id}/components",
    summary: "List what a request's components did, oldest first (admin, auditor or service account)",
    query: tenantQuery.extend({ status: z.literal("failed"), after: z.string() }).partial(),
    input: ({ id, query: { status, after } }) => ({ status, after, requestId: id }),
    answer: pageSchema(componentRunSchema),
    present: ({ items, next }) => ({
      items: items.map((run) => ({ ...run, startedAt: run.startedAt.toISOString() })),
      next,
    }),
  }),

  // Its right is checked on the request, so that a stranger to it is told that it does not exist.
  auditPack: new UseCase({ right: anyViewer, run: auditPack, isAsWritten: true }).route({
    method: "get",
    path: "/requests/{id}/audit-pack",
    summary: "Export a request's signed history, for `countersign verify` (admin or auditor)",
    input: ({ id }) => id,
    answer: packSchema,
    present: ({ pack }) => pack,
  }),

  evidenceKey: new UseCase({ right: requireOversight, run: evidenceKey }).route({
    method: "get",
    path: "/evidence-key",
    summary: "Read the public key that audit packs are signed with, and earlier ones (admin or auditor)",
    input: noInput,
    answer: z.object({ key: z.string(), formerKeys: z.array(z.string()) }),
    present: unchanged,
  }),
};

const lists = {
  ...inboxUseCases,
  ...tableUseCases,
  countNeedingOwner: new UseCase({ right: anyViewer, run: countNeedingOwner }),
};

const files = {
  uploadFile: new UseCase({ right: anyViewer, run: uploadFile }).route({
    method: "post",
    path: "/files",
    summary: "Upload a file. Put the answer, as it is, into a files field",
    query: z.object({ name: z.string() }),
    body: "file",
    input: ({ file, query }) => ({ name: query.name ?? "", bytes: file }),
    status: 201,
    answer: z.object({ id: z.string(), name: z.string(), size: z.int(), sha256: z.string() }),
    present: unchanged,
  }),

  downloadFile: new UseCase({ right: anyViewer, run: downloadFile }).download({
    path: "/files/{id}",
    summary: "Download a file of a field that the caller may see",
    input: ({ id }) => id,
    answer: { type: "application/octet-stream", description: "The file's bytes" },
    respond: fileResponse,
  }),
};

const trials = {
  prepareTrial: new UseCase({ right: requireManager, run: prepareTrial, action: "keeps-page" }),
  tryDraft: new UseCase({ right: requireManager, run: tryDraft, action: "keeps-page" }),
};

export const requestUseCases = { ...views, ...lists, ...files, ...trials };
