import { z } from "zod";
import { anyViewer } from "../../platform/access.ts";
import { pageQuery, pageSchema } from "../../platform/route.ts";
import { UseCase } from "../../platform/use-case.ts";
import { byKey, withProcessId } from "../../processes/api-shapes.ts";
import { statusSchema, taskSchema } from "../api-shapes.ts";
import {
  type InboxRow,
  inboxFilters,
  inboxProcesses,
  inboxTab,
  listAcrossTabs,
  listApprovable,
  listInbox,
  openTasks,
} from "./inbox.ts";
import { partKinds } from "./own-part.ts";
import { countToDo } from "./to-do.ts";

const filters = inboxFilters.extend({ ...byKey, ...pageQuery.shape });

const rowSchema = z.object({
  tab: inboxTab,
  id: z.string(),
  number: z.string(),
  title: z.string(),
  status: statusSchema,
  suspended: z.boolean(),
  requester: z.string().nullable(),
  startedAt: z.iso.datetime(),
  taskId: z.string().nullable().describe("In todo"),
  part: z.enum(partKinds).nullable().describe("In done and copied: how the caller last took part"),
  fate: z.enum(["superseded", "changed-since", "taken-back"]).nullable().describe("What became of their vote"),
});

function presentRow({ tab, request, task, part }: InboxRow) {
  const { id, number, title, status, suspended, requester, startedAt } = request;
  return {
    tab,
    id,
    number,
    title,
    status,
    suspended,
    requester: requester?.id ?? null,
    startedAt: startedAt.toISOString(),
    taskId: task?.id ?? null,
    part: part?.kind ?? null,
    fate: part?.fate ?? null,
  };
}

export const inboxUseCases = {
  countToDo: new UseCase({ right: anyViewer, run: countToDo }),
  listInbox: new UseCase({ right: anyViewer, run: listInbox }),
  listApprovable: new UseCase({ right: anyViewer, run: listApprovable, action: "keeps-page" }),
  inboxProcesses: new UseCase({ right: anyViewer, run: inboxProcesses, action: "keeps-page", lane: "searches" }),

  openTasks: new UseCase({ right: anyViewer, run: openTasks }).route({
    method: "get",
    path: "/inbox",
    summary: "List the caller's open tasks, newest first",
    query: filters.extend({ limit: z.int().min(1).max(500).optional() }),
    input: withProcessId,
    answer: pageSchema(taskSchema.omit({ state: true, kind: true }).extend({ requestId: z.string() })),
    present: ({ items, next }) => ({
      items: items.map(({ id, requestId, step, name, assignee }) => ({ id, requestId, step, name, assignee })),
      next,
    }),
  }),

  listAcrossTabs: new UseCase({ right: anyViewer, run: listAcrossTabs }).route({
    method: "get",
    path: "/inbox/requests",
    summary: "Search the requests that the caller takes part in: one tab of the inbox, or each in turn",
    query: filters.extend({ tab: inboxTab.optional() }),
    input: withProcessId,
    answer: pageSchema(rowSchema),
    present: ({ items, next }) => ({ items: items.map(presentRow), next }),
  }),
};
