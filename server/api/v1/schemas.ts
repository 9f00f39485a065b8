import { z } from "zod";

const status = z.enum(["running", "returned", "approved", "rejected", "withdrawn", "cancelled", "completed"]);

const task = z.object({
  id: z.string(),
  step: z.string(),
  name: z.string(),
  assignee: z.string().nullable(),
  state: z.enum([
    ...(["open", "waiting", "approved", "rejected", "completed", "returned", "taken-back"] as const),
    ...(["not-needed", "cancelled", "removed", "outdated"] as const),
  ]),
  kind: z.enum(["step", "signer", "subtask", "resubmit"]),
});

const finding = z.object({
  rule: z.string(),
  severity: z.enum(["error", "warning"]),
  elementId: z.string().nullable(),
  line: z.int(),
  message: z.string(),
});

export const requestSchema = z.object({
  id: z.string(),
  status,
  suspended: z.boolean(),
  businessKey: z.string().nullable(),
  revision: z.int(),
  variables: z.record(z.string(), z.unknown()),
  tasks: z.array(task),
});

export const taskResultSchema = task.extend({ requestId: z.string(), requestStatus: status });

export const inboxSchema = z.object({
  items: z.array(task.omit({ state: true, kind: true }).extend({ requestId: z.string() })),
  next: z.string().nullable(),
});

export const deployedSchema = z.object({
  processes: z.array(z.object({ key: z.string(), version: z.int() })),
  findings: z.array(finding),
  unbound: z.array(z.string()),
});

export const pageSchema = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().nullable() });

/** For a call that has nothing to report. */
export const answersNothing = { answer: z.object({}), present: () => ({}) };

export const problemSchema = z.looseObject({
  status: z.int(),
  code: z.string(),
  title: z.string(),
  detail: z.string(),
  findings: z.array(finding).optional(),
});
