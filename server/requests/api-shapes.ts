import { z } from "zod";
import { type Json, portable } from "../../engine/base/json.ts";
import type { ValueMap } from "../../engine/base/value.ts";
import type { Request } from "../../engine/host.ts";

// How `/api/v1` shows requests and tasks.

export const statusSchema = z.enum([
  "running",
  "returned",
  "approved",
  "rejected",
  "withdrawn",
  "cancelled",
  "completed",
]);

export const variablesSchema = z.record(z.string(), z.unknown());

export const presentVariables = (variables: ValueMap) => portable(variables) as Record<string, Json>;

export const taskSchema = z.object({
  id: z.string(),
  step: z.string(),
  name: z.string(),
  assignee: z.string().nullable(),
  state: z.enum([
    "open",
    "waiting",
    "approved",
    "rejected",
    "completed",
    "returned",
    "taken-back",
    "not-needed",
    "cancelled",
    "removed",
    "outdated",
  ]),
  kind: z.enum(["step", "signer", "subtask", "resubmit"]),
});

export const answersRequest = {
  answer: z.object({
    id: z.string(),
    status: statusSchema,
    suspended: z.boolean(),
    businessKey: z.string().nullable(),
    revision: z.int(),
    variables: variablesSchema,
    tasks: z.array(taskSchema),
  }),
  present: (request: Request) => ({ ...request, variables: presentVariables(request.variables) }),
};
