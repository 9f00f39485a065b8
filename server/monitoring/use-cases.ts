import { z } from "zod";
import { requireManager, requireOversight } from "../platform/access.ts";
import { pageQuery, pageSchema, tenantQuery } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import { byKey, processInPath, withProcessId } from "../processes/api-shapes.ts";
import { processActivity } from "./activity.ts";
import { correctionForm } from "./correction-form.ts";
import { intervene, intervention, previewCorrection } from "./interventions.ts";
import { countProblems, itemFilters, listItems } from "./items.ts";
import { listLog, retryStart } from "./retry.ts";
import { itemKinds, workKinds, workStates } from "./sources.ts";

const text = z.string().nullable();
const count = z.int();

export const monitoringUseCases = {
  countProblems: new UseCase({ right: requireOversight, run: countProblems }),
  previewCorrection: new UseCase({ right: requireManager, run: previewCorrection, action: "keeps-page" }),
  correctionForm: new UseCase({ right: requireManager, run: correctionForm, action: "keeps-page" }),
  retryStart: new UseCase({ right: requireManager, run: retryStart, action: "refreshes-page" }),

  processActivity: new UseCase({ right: requireOversight, run: processActivity, lane: "searches" }).route({
    method: "get",
    path: "/processes/{id}/activity",
    summary: "Count the requests that wait, are overdue or have failed at each element",
    query: tenantQuery,
    input: processInPath,
    answer: z.object({
      elements: z.array(z.object({ elementId: z.string(), name: text, waiting: count, overdue: count, failed: count })),
    }),
    present: ({ elements }) => ({ elements: elements.map(({ isCurrent: _, ...element }) => element) }),
  }),

  listItems: new UseCase({ right: requireOversight, run: listItems, lane: "searches" }).route({
    method: "get",
    path: "/operations/items",
    summary: "List what is stuck, overdue, failed or suspended, or all jobs and timers, oldest first",
    query: itemFilters.extend({ ...byKey, ...pageQuery.shape }),
    input: withProcessId,
    answer: pageSchema(
      z.object({
        id: z.string(),
        kind: z.enum(itemKinds),
        state: z.enum(workStates).nullable(),
        requestId: text,
        elementId: text,
        holder: text,
        detail: text,
        error: text,
        failing: z.int().nullable().describe("For a failing endpoint, or failing mail: how many deliveries wait"),
        since: z.iso.datetime(),
        dueAt: z.iso.datetime().nullable(),
      }),
    ),
    present: ({ items, next }) => ({
      items: items.map(({ id, kind, state, request, elementId, holder, detail, error, failing, since, dueAt }) => ({
        id,
        kind,
        state,
        requestId: request?.id ?? null,
        elementId,
        holder: holder?.id ?? null,
        detail,
        error,
        failing,
        since: since.toISOString(),
        dueAt: dueAt?.toISOString() ?? null,
      })),
      next,
    }),
  }),

  intervene: new UseCase({ right: requireManager, run: intervene, action: "refreshes-page" }).route({
    method: "post",
    path: "/operations/interventions",
    summary: "Retry, reassign, correct, suspend, resume or cancel, with a reason and a result for each id (admin)",
    body: intervention,
    input: ({ body }) => body,
    answer: z.object({
      results: z.array(
        z.object({ id: z.string(), done: z.boolean(), code: z.string().optional(), detail: z.string().optional() }),
      ),
    }),
    present: (results) => ({
      results: results.map(({ id, skipped }) => ({
        id,
        done: !skipped,
        code: skipped?.code,
        detail: skipped?.message,
      })),
    }),
  }),

  listLog: new UseCase({ right: requireOversight, run: listLog, lane: "searches" }).route({
    method: "get",
    path: "/operations/log",
    summary: "List the retries of work that belongs to no request's history, newest first",
    query: z.object({ ...byKey, ...pageQuery.shape }),
    input: withProcessId,
    answer: pageSchema(
      z.object({
        id: z.string(),
        at: z.iso.datetime(),
        actor: z.string(),
        kind: z.enum(workKinds),
        process: text,
        reason: z.string(),
      }),
    ),
    present: ({ items, next }) => ({
      items: items.map((entry) => ({ ...entry, at: entry.at.toISOString(), actor: entry.actor.id })),
      next,
    }),
  }),
};
