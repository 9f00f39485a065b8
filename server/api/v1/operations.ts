import { z } from "zod";
import { type Activity, processActivity } from "../../monitoring/activity.ts";
import { intervene, intervention } from "../../monitoring/interventions.ts";
import { type Item, itemFilters, listItems } from "../../monitoring/items.ts";
import { type LogEntry, listLog } from "../../monitoring/log.ts";
import { itemKinds, workKinds, workStates } from "../../monitoring/sources.ts";
import { requireOversight, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import type { Page } from "../../platform/paging.ts";
import { processIdOf } from "../../processes/find.ts";
import type { BulkResult } from "../../requests/commands/bulk.ts";
import { listRequests, requestFilters } from "../../requests/lists/list.ts";
import type { RequestRow } from "../../requests/lists/rows.ts";
import { type Mount, route } from "./route.ts";
import { pageSchema, requestSchema } from "./schemas.ts";

/** How the API differs from the pages: it names a process by its key, and the tenant that has it. */
export const byKey = { process: z.string().optional(), tenant: z.string().optional() };
export const paged = { after: z.string().optional() };

export async function withProcessId(context: Context, viewer: Viewer, query: Record<string, string>) {
  const { process: key, tenant } = query;
  requireOversight(viewer);
  return { ...query, process: key === undefined ? undefined : await processIdOf(context, viewer, { key, tenant }) };
}

const text = z.string().nullable();
const count = z.int();

export const operationRoutes: Mount[] = [
  route({
    method: "get",
    path: "/requests",
    summary: "Search the requests that the caller oversees, newest first",
    query: requestFilters.extend({ ...byKey, ...paged }),
    answer: pageSchema(
      requestSchema
        .pick({ id: true, status: true, suspended: true })
        .extend({ number: z.string(), title: z.string(), requester: text, startedAt: z.iso.datetime() }),
    ),
    run: async ({ context, viewer, query }) =>
      listRequests(context, viewer, await withProcessId(context, viewer, query)),
    present: ({ items, next }: Page<RequestRow>) => ({
      items: items.map(({ id, number, title, status, suspended, requester, startedAt }) => ({
        ...{ id, number, title, status, suspended },
        ...{ requester: requester?.id ?? null, startedAt: startedAt.toISOString() },
      })),
      next,
    }),
  }),
  route({
    method: "get",
    path: "/processes/{id}/activity",
    summary: "Count the requests that wait, are overdue or have failed at each element",
    query: z.object({ tenant: byKey.tenant }),
    answer: z.object({
      elements: z.array(z.object({ elementId: z.string(), name: text, waiting: count, overdue: count, failed: count })),
    }),
    async run({ context, viewer, id, query }) {
      const { process = "" } = await withProcessId(context, viewer, { ...query, process: id });
      return processActivity(context, viewer, process);
    },
    present: ({ elements }: Activity) => ({ elements: elements.map(({ isCurrent: _, ...element }) => element) }),
  }),
  route({
    method: "get",
    path: "/operations/items",
    summary: "List what is stuck, overdue, failed or suspended, or all jobs and timers, oldest first",
    query: itemFilters.extend({ ...byKey, ...paged }),
    answer: pageSchema(
      z.object({
        ...{ id: z.string(), kind: z.enum(itemKinds), state: z.enum(workStates).nullable() },
        ...{ requestId: text, elementId: text, holder: text, detail: text, error: text },
        ...{ since: z.iso.datetime(), dueAt: z.iso.datetime().nullable() },
      }),
    ),
    run: async ({ context, viewer, query }) => listItems(context, viewer, await withProcessId(context, viewer, query)),
    present: ({ items, next }: Page<Item>) => ({
      items: items.map(({ id, kind, state, request, elementId, holder, detail, error, since, dueAt }) => ({
        ...{ id, kind, state, requestId: request?.id ?? null, elementId, holder: holder?.id ?? null, detail, error },
        ...{ since: since.toISOString(), dueAt: dueAt?.toISOString() ?? null },
      })),
      next,
    }),
  }),
  route({
    method: "post",
    path: "/operations/interventions",
    summary: "Retry, reassign, correct, suspend, resume or cancel, with a reason and a result for each id (admin)",
    body: intervention,
    answer: z.object({
      results: z.array(
        z.object({ id: z.string(), done: z.boolean(), code: z.string().optional(), detail: z.string().optional() }),
      ),
    }),
    run: ({ context, viewer, body, receipt }) => intervene(context, viewer, body, receipt),
    present: (results: BulkResult[]) => ({
      results: results.map(({ id, skipped }) => ({
        id,
        done: !skipped,
        code: skipped?.code,
        detail: skipped?.message,
      })),
    }),
  }),
  route({
    method: "get",
    path: "/operations/log",
    summary: "List the retries of work that belongs to no request's history, newest first",
    query: z.object({ ...byKey, ...paged }),
    answer: pageSchema(
      z.object({
        ...{ id: z.string(), at: z.iso.datetime(), actor: z.string() },
        ...{ kind: z.enum(workKinds), process: text, reason: z.string() },
      }),
    ),
    run: async ({ context, viewer, query }) => listLog(context, viewer, await withProcessId(context, viewer, query)),
    present: ({ items, next }: Page<LogEntry>) => ({
      items: items.map((entry) => ({ ...entry, at: entry.at.toISOString(), actor: entry.actor.id })),
      next,
    }),
  }),
];
