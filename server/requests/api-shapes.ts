import { z } from "zod";
import { Day } from "../../engine/base/day.ts";
import { type Json, portable } from "../../engine/base/json.ts";
import type { ValueMap } from "../../engine/base/value.ts";
import { startInZone } from "../../engine/expressions/calendar.ts";
import type { Request } from "../../engine/host.ts";
import type { HttpCall } from "../platform/route.ts";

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

export function presentVariables(variables: ValueMap, { context }: HttpCall): Record<string, Json> {
  const startOf = (day: Day) => startInZone(day, context.settings.timeZone).replace("+00:00", "Z");
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, value instanceof Day ? startOf(value) : portable(value)]),
  );
}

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
  present: (request: Request, call: HttpCall) => ({ ...request, variables: presentVariables(request.variables, call) }),
};
