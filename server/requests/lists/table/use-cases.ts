import { z } from "zod";
import { requireOversight, type Viewer } from "../../../platform/access.ts";
import type { Context } from "../../../platform/context.ts";
import { invalid, parseInput, reference } from "../../../platform/input.ts";
import { type HttpCall, pageSchema, tenantQuery, unchanged } from "../../../platform/route.ts";
import { UseCase } from "../../../platform/use-case.ts";
import { byKey, processInPath, withProcessId } from "../../../processes/api-shapes.ts";
import { presentVariables, statusSchema, variablesSchema } from "../../api-shapes.ts";
import { listQuery, listRequests } from "../list.ts";
import { fieldKinds, fieldsOfProcess } from "./fields.ts";
import { requestTable } from "./table.ts";
import { requestTotals, totalsQuery } from "./totals.ts";

const name = z.string();

/** The parameters of a list, as a program sends them. */
export const asSent = {
  ...byKey,
  where: name.optional().describe('JSON, like {"field.amount": {"from": "1000", "to": "5000"}}'),
};
export const keysSent = name.optional().describe("Keys, with commas between them");

export function listInput(call: HttpCall) {
  if (call.query.at !== undefined && call.query.element === undefined) throw invalid("at", "needs an element");
  return withProcessId(call);
}

const sums = z.array(
  z.object({ field: name, amounts: z.array(z.object({ currency: name.nullable(), sum: name })), skipped: z.int() }),
);

const listFields = async (context: Context, viewer: Viewer, processId: string) => [
  ...(await fieldsOfProcess(context, viewer, parseInput(reference, processId))).values(),
];

export const tableUseCases = {
  requestTable: new UseCase({ right: requireOversight, run: requestTable, lane: "searches" }),

  listRequests: new UseCase({ right: requireOversight, run: listRequests, lane: "searches" }).route({
    method: "get",
    path: "/requests",
    summary: "Search, filter and sort the requests that the caller oversees, by default newest first",
    query: listQuery.extend({ ...asSent, columns: keysSent }),
    input: listInput,
    answer: pageSchema(
      z.object({
        id: name,
        status: statusSchema,
        suspended: z.boolean(),
        number: name,
        title: name,
        requester: name.nullable(),
        department: name.nullable(),
        startedAt: z.iso.datetime(),
        endedAt: z.iso.datetime().nullable(),
        variables: variablesSchema,
      }),
    ),
    present: ({ items, next }, call) => ({
      items: items.map(({ id, number, title, status, suspended, department, variables, ...row }) => ({
        id,
        number,
        title,
        status,
        suspended,
        requester: row.requester?.id ?? null,
        department,
        startedAt: row.startedAt.toISOString(),
        endedAt: row.endedAt?.toISOString() ?? null,
        variables: presentVariables(variables, call),
      })),
      next,
    }),
  }),

  requestTotals: new UseCase({ right: requireOversight, run: requestTotals, lane: "reports" }).route({
    method: "get",
    path: "/reports/totals",
    summary: "Count the requests that a list's filters choose, and add up their fields",
    query: totalsQuery.extend({ ...asSent, sums: keysSent }),
    input: listInput,
    answer: z.object({
      count: z.int(),
      sums,
      groups: z.array(z.object({ value: name.nullable(), label: name.nullable(), count: z.int(), sums })),
      hasMoreGroups: z.boolean(),
    }),
    present: unchanged,
  }),

  listFields: new UseCase({ right: requireOversight, run: listFields, lane: "searches" }).route({
    method: "get",
    path: "/processes/{id}/fields",
    summary: "List the fields by which a process's requests can be filtered, sorted and added up",
    query: tenantQuery,
    input: processInPath,
    answer: z.object({
      items: z.array(
        z.object({
          key: name,
          label: name,
          kind: z.enum(fieldKinds),
          currencies: z.array(name),
          options: z.array(z.object({ value: name, label: name })),
        }),
      ),
    }),
    present: (fields) => ({
      items: fields.map(({ key, label, kind, currencies, options }) => ({ key, label, kind, currencies, options })),
    }),
  }),
};
