import { z } from "zod";
import { anyViewer, requireManager } from "../../platform/access.ts";
import { answersNothing, type HttpCall, unchanged } from "../../platform/route.ts";
import { UseCase } from "../../platform/use-case.ts";
import { answersRequest, statusSchema, taskSchema } from "../api-shapes.ts";
import { readMentions } from "../mentions.ts";
import {
  performRequestAction,
  performTaskAction,
  previewAction,
  type RequestActing,
  requestActions,
  type TaskActing,
  taskActions,
} from "./actions.ts";
import { cancelRequest, countFailed, retryStep, setRequestSuspended } from "./admin.ts";
import { approveMany, bulkApproval, skipReasons } from "./bulk.ts";
import { starting, startRequest } from "./start.ts";
import { type Deciding, decideTask, decision, type Holding, holdTask, previewDecision } from "./tasks.ts";

// Who may vote on or act on a task is the engine's rule, checked under the request's lock. So most take any viewer.

const onTask = (action: string, summary: string) =>
  ({
    method: "post",
    path: `/tasks/{id}/${action}`,
    summary,
    answer: taskSchema.extend({ requestId: z.string(), requestStatus: statusSchema }),
    present: unchanged,
  }) as const;

const decisionRoute = (action: Deciding["action"]) => ({
  ...onTask(action, `Decide a task: ${action}. On someone else's, it is an override, which needs that right`),
  body: decision,
  input: ({ id, body }: HttpCall & { body: z.output<typeof decision> }) => ({
    ...body,
    taskId: id,
    action,
    override: true,
  }),
  isAtomic: true,
});

const holdingRoute = (action: Holding["action"], summary: string) => ({
  ...onTask(action, summary),
  input: ({ id }: HttpCall) => ({ taskId: id, action }),
});

const taskActionRoutes = Object.entries(taskActions).flatMap(([action, { summary, body }]) =>
  summary === undefined
    ? []
    : {
        ...onTask(action, summary),
        body,
        input: (call: HttpCall & { body: object }) => ({ ...call.body, action, taskId: call.id }) as TaskActing,
      },
);

const requestActionRoutes = Object.entries(requestActions).flatMap(([action, { summary, body }]) =>
  summary === undefined
    ? []
    : {
        method: "post" as const,
        path: `/requests/{id}/${action}`,
        summary,
        body,
        input: (call: HttpCall & { body: object }) => ({ ...call.body, action, requestId: call.id }) as RequestActing,
        ...answersNothing,
      },
);

export const commandUseCases = {
  startRequest: new UseCase({ right: anyViewer, run: startRequest }).route({
    method: "post",
    path: "/requests",
    summary: "Start a request",
    body: starting,
    input: ({ body }) => body,
    status: 201,
    ...answersRequest,
  }),

  decideTask: new UseCase({ right: anyViewer, run: decideTask, action: "refreshes-page" }).route(
    decisionRoute("approve"),
    decisionRoute("reject"),
    decisionRoute("complete"),
  ),

  holdTask: new UseCase({ right: anyViewer, run: holdTask, action: "refreshes-page" }).route(
    holdingRoute("claim", "Take an offered task"),
    holdingRoute("release", "Give a claimed task back to its candidates"),
  ),

  performTaskAction: new UseCase({ right: anyViewer, run: performTaskAction, action: "refreshes-page" }).route(
    ...taskActionRoutes,
  ),

  performRequestAction: new UseCase({ right: anyViewer, run: performRequestAction, action: "refreshes-page" }).route(
    ...requestActionRoutes,
  ),

  previewDecision: new UseCase({ right: anyViewer, run: previewDecision, action: "keeps-page" }),
  previewAction: new UseCase({ right: anyViewer, run: previewAction, action: "keeps-page" }),

  readMentions: new UseCase({ right: anyViewer, run: readMentions, action: "keeps-page" }),

  approveMany: new UseCase({ right: anyViewer, run: approveMany, action: "refreshes-page" }).route({
    method: "post",
    path: "/inbox/approve",
    summary: "Approve several of the caller's tasks, with a result for each",
    body: bulkApproval,
    input: ({ body }) => body,
    answer: z.object({
      results: z.array(
        z.object({
          id: z.string(),
          approved: z.boolean(),
          code: z.string().optional(),
          detail: z.string().optional(),
          reason: z.enum(skipReasons).optional(),
          asksAgain: z.boolean().optional(),
        }),
      ),
    }),
    present: (results) => ({
      results: results.map(({ id, skipped, reason, asksAgain }) => ({
        id,
        approved: !skipped,
        code: skipped?.code,
        detail: skipped?.message,
        reason,
        asksAgain,
      })),
    }),
  }),

  cancelRequest: new UseCase({ right: requireManager, run: cancelRequest, action: "refreshes-page" }),
  setRequestSuspended: new UseCase({ right: requireManager, run: setRequestSuspended, action: "refreshes-page" }),
  retryStep: new UseCase({ right: requireManager, run: retryStep, action: "refreshes-page" }),
  countFailed: new UseCase({ right: anyViewer, run: countFailed }),
};
