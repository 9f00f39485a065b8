import { z } from "zod";
import { type Json, portable } from "../../../engine/base/json.ts";
import type { Deployed, Request, TaskResult } from "../../../engine/host.ts";
import type { Page } from "../../platform/paging.ts";
import { uploadProcess } from "../../processes/publish.ts";
import { starting, startRequest } from "../../requests/commands/start.ts";
import { decideTask, decision, holdTask } from "../../requests/commands/tasks.ts";
import { type InboxTask, openTasks } from "../../requests/lists/inbox.ts";
import { readRequest } from "../../requests/views/request.ts";
import { absenceRoutes } from "./absences.ts";
import { actionRoutes } from "./actions.ts";
import { bindingRoutes } from "./bindings.ts";
import { calendarRoutes } from "./calendar.ts";
import { departmentRoutes } from "./departments.ts";
import { designRoutes } from "./design.ts";
import { evidenceRoutes } from "./evidence.ts";
import { fileRoutes } from "./files.ts";
import { flowRoutes } from "./flows.ts";
import { groupRoutes } from "./groups.ts";
import { importRoutes } from "./import.ts";
import { notificationRoutes } from "./notifications.ts";
import { operationRoutes } from "./operations.ts";
import { reportRoutes } from "./reports.ts";
import { describeTokens, type Mount, route } from "./route.ts";
import { deployedSchema, inboxSchema, requestSchema, taskResultSchema } from "./schemas.ts";
import { stepRoutes } from "./steps.ts";
import { userRoutes } from "./users.ts";
import { webhookRoutes } from "./webhooks.ts";

const answersRequest = {
  answer: requestSchema,
  present: (request: Request) => ({ ...request, variables: portable(request.variables) as Record<string, Json> }),
};
const answersTask = { method: "post", answer: taskResultSchema, present: (result: TaskResult) => result } as const;

export const routes: Mount[] = [
  describeTokens,
  ...userRoutes,
  ...importRoutes,
  ...fileRoutes,
  ...evidenceRoutes,
  ...notificationRoutes,
  ...webhookRoutes,
  ...absenceRoutes,
  ...calendarRoutes,
  ...stepRoutes,
  ...groupRoutes,
  ...departmentRoutes,
  ...bindingRoutes,
  ...operationRoutes,
  ...reportRoutes,
  ...flowRoutes,
  ...designRoutes,
  route({
    method: "post",
    path: "/processes",
    summary: "Publish the processes of a BPMN file (admin or service account)",
    query: z.object({ tenant: z.string().optional() }),
    body: "xml",
    status: 201,
    answer: deployedSchema,
    present: ({ processes, findings, unbound }: Deployed) => ({
      processes: processes.map(({ key, version }) => ({ key, version })),
      findings,
      unbound,
    }),
    run: ({ context, viewer, bytes, query, receipt }) =>
      uploadProcess(context, viewer, { bytes, tenant: query.tenant }, receipt),
  }),
  route({
    method: "post",
    path: "/requests",
    summary: "Start a request",
    body: starting,
    status: 201,
    ...answersRequest,
    run: ({ context, viewer, body, receipt }) => startRequest(context, viewer, body, receipt),
  }),
  route({
    method: "get",
    path: "/requests/{id}",
    summary: "Read a request",
    ...answersRequest,
    run: ({ context, viewer, id }) => readRequest(context, viewer, id),
  }),
  route({
    method: "get",
    path: "/inbox",
    summary: "List the caller's open tasks, newest first",
    query: z.object({ after: z.string().optional(), limit: z.int().min(1).max(500).optional() }),
    answer: inboxSchema,
    run: ({ context, viewer, query }) => openTasks(context, viewer, query),
    present: ({ items, next }: Page<InboxTask>) => ({
      items: items.map(({ id, requestId, step, name, assignee }) => ({ id, requestId, step, name, assignee })),
      next,
    }),
  }),
  ...(["approve", "reject", "complete"] as const).map((action) =>
    route({
      ...answersTask,
      path: `/tasks/{id}/${action}`,
      summary: `Decide a task: ${action}. On someone else's, it is an override, which needs that right`,
      body: decision,
      isAtomic: true,
      run: ({ context, viewer, id, body, receipt }) =>
        decideTask(context, viewer, { ...body, taskId: id, action, override: true }, receipt),
    }),
  ),
  ...(["claim", "release"] as const).map((action) =>
    route({
      ...answersTask,
      path: `/tasks/{id}/${action}`,
      summary: action === "claim" ? "Take an offered task" : "Give a claimed task back to its candidates",
      run: ({ context, viewer, id, receipt }) => holdTask(context, viewer, { taskId: id, action }, receipt),
    }),
  ),
  ...actionRoutes,
];
