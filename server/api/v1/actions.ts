import { z } from "zod";
import type { TaskResult } from "../../../engine/host.ts";
import {
  performRequestAction,
  performTaskAction,
  type RequestActing,
  requestActions,
  type TaskActing,
  taskActions,
} from "../../requests/commands/actions.ts";
import { approveMany, type BulkResult, bulkApproval } from "../../requests/commands/bulk.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing, taskResultSchema } from "./schemas.ts";

const summaries: Record<keyof typeof taskActions | keyof typeof requestActions, string> = {
  transfer: "Move a task or seat to someone else (its holder or an admin)",
  delegate: "Hand a task to someone who looks at it and then resolves it",
  resolve: "Give a delegated task back to its holder",
  "add-signers": "Add people in parallel, before or after (its holder or an admin)",
  remove: "Remove a pending seat or added signer (an admin, or whoever added it)",
  return: "Return the request to an earlier step's id, or to `requester`",
  "take-back": "Take a vote back while its step is open",
  subtask: "Give someone a to-do under a task",
  withdraw: "End a request that is not yet decided (its requester)",
  remind: "Remind those whom a request waits for (its requester)",
  copy: "Let people read a request",
  comment: "Comment on a request. Those who are mentioned can then read it",
  "remove-seat": "Remove a seat that has no task yet",
};

const entriesOf = <Name extends string>(bodies: Record<Name, z.ZodObject>) =>
  Object.entries(bodies) as [Name, z.ZodObject][];

export const actionRoutes: Mount[] = [
  ...entriesOf(taskActions).map(([action, schema]) =>
    route({
      method: "post",
      path: `/tasks/{id}/${action}`,
      summary: summaries[action],
      body: schema,
      answer: taskResultSchema,
      present: (result: TaskResult) => result,
      run: ({ context, viewer, id, body, receipt }) =>
        performTaskAction(context, viewer, { ...body, action, taskId: id } as TaskActing, receipt),
    }),
  ),
  ...entriesOf(requestActions)
    // The API shows no seats, so it has no ids to name them by.
    .filter(([action]) => action !== "remove-seat")
    .map(([action, schema]) =>
      route<object, void, object>({
        method: "post",
        path: `/requests/{id}/${action}`,
        summary: summaries[action],
        body: schema,
        ...answersNothing,
        run: ({ context, viewer, id, body, receipt }) =>
          performRequestAction(context, viewer, { ...body, action, requestId: id } as RequestActing, receipt),
      }),
    ),
  route({
    method: "post",
    path: "/inbox/approve",
    summary: "Approve several of the caller's tasks, with a result for each",
    body: bulkApproval,
    answer: z.object({
      results: z.array(
        z.object({ id: z.string(), approved: z.boolean(), code: z.string().optional(), detail: z.string().optional() }),
      ),
    }),
    run: ({ context, viewer, body }) => approveMany(context, viewer, body),
    present: (results: BulkResult[]) => ({
      results: results.map(({ id, skipped }) => ({
        id,
        approved: !skipped,
        code: skipped?.code,
        detail: skipped?.message,
      })),
    }),
  }),
];
