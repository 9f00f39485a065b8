import { z } from "zod";
import type { Deployed } from "../../engine/host.ts";
import { tenantOf } from "../platform/access.ts";
import { invalid } from "../platform/input.ts";
import type { HttpCall } from "../platform/route.ts";
import { processIdOf } from "./find.ts";

// How `/api/v1` names and shows processes. Pages use a process's id, and the API its key and the tenant that has it.

export const byKey = { process: z.string().optional(), tenant: z.string().optional() };

/** The id of the process whose key is the path's `{id}`. */
export const processInPath = ({ context, viewer, id, query }: HttpCall) =>
  processIdOf(context, viewer, { key: id, tenant: query.tenant });

/** The id of the process with this key, if a key is given. */
export async function processNamed({ context, viewer }: HttpCall, named: { process?: string; tenant?: string }) {
  const { process: key, tenant } = named;
  return key === undefined ? undefined : processIdOf(context, viewer, { key, tenant });
}

/** The process that a list is narrowed to. There `tenant` only says whose key it is, and alone would narrow nothing. */
export function processFilter(call: HttpCall) {
  const { process, tenant } = call.query;
  if (process === undefined && tenant !== undefined && tenant !== tenantOf(call.viewer))
    throw invalid("tenant", "needs a process");
  return processNamed(call, call.query);
}

/** The query, with the process's id in place of its key. */
export const withProcessId = async (call: HttpCall) => ({
  ...call.query,
  process: await processFilter(call),
});

export const findingSchema = z.object({
  rule: z.string(),
  severity: z.enum(["error", "warning"]),
  elementId: z.string().nullable(),
  line: z.int(),
  message: z.string(),
});

export const checkedSchema = z.object({ findings: z.array(findingSchema), unbound: z.array(z.string()) });

export const answersChecked = {
  answer: checkedSchema,
  present: ({ findings, unbound }: Pick<Deployed, "findings" | "unbound">) => ({ findings, unbound }),
};

export const answersPublished = {
  status: 201,
  answer: z.object({ processes: z.array(z.object({ key: z.string(), version: z.int() })), ...checkedSchema.shape }),
  present: ({ processes, findings, unbound }: Deployed) => ({
    processes: processes.map(({ key, version }) => ({ key, version })),
    findings,
    unbound,
  }),
} as const;
