import { z } from "zod";
import { importColumns } from "../../../common/import-columns.ts";
import { requireAdmin } from "../../platform/access.ts";
import { UseCase } from "../../platform/use-case.ts";
import { importOptions, importPeople, previewImport } from "./import.ts";
import type { ImportSummary } from "./summary.ts";

const field = z.object({ field: z.string(), from: z.string(), to: z.string() });

const column = z.enum(importColumns).nullable();

const takesFile = {
  method: "post",
  query: importOptions,
  body: "spreadsheet",
  answer: z.object({
    problems: z.array(
      z.object({
        row: z.int().nullable(),
        rows: z.array(z.int()),
        code: z.string(),
        value: z.string(),
        message: z.string(),
      }),
    ),
    changes: z.array(
      z.object({ row: z.int(), id: z.string(), name: z.string(), isNew: z.boolean(), fields: z.array(field) }),
    ),
    unchanged: z.int(),
    returning: z.array(z.object({ id: z.string(), name: z.string(), isConfirmed: z.boolean() })),
    newDepartments: z.array(z.string()),
    newGroups: z.array(z.string()),
    newHeads: z.array(z.object({ department: z.string(), name: z.string() })),
    twins: z.array(z.object({ id: z.string(), name: z.string(), existing: z.string() })),
    ignoredColumns: z.array(z.string()),
    sheets: z.array(z.string()),
    sheet: z.string().nullable(),
    columns: z.array(z.object({ letter: z.string(), title: z.string(), field: column, mayBe: column })),
    isKeyedByEmail: z.boolean(),
    statuses: z.array(z.object({ value: z.string(), people: z.int(), active: z.boolean().nullable() })),
    skippedRows: z.array(z.object({ row: z.int(), text: z.string() })),
  }),
  // An Idempotency-Key has the answer stored, and the columns that are not read can hold salaries or passwords.
  present: (summary: ImportSummary) => ({
    ...summary,
    columns: summary.columns.map(({ examples: _, ...column }) => column),
  }),
} as const;

export const importUseCases = {
  previewImport: new UseCase({ right: requireAdmin, run: previewImport, lane: "reports", action: "keeps-page" }).route({
    ...takesFile,
    path: "/users/import/preview",
    summary: "Say what a workbook or CSV file of people would change, and what is wrong with it (admin)",
    input: ({ query, bytes }) => ({ ...query, bytes }),
  }),

  importPeople: new UseCase({ right: requireAdmin, run: importPeople, action: "refreshes-page" }).route({
    ...takesFile,
    path: "/users/import",
    summary: "Add and change people from a workbook or CSV file: all of it, or none (admin)",
    input: ({ query, bytes }) => ({ ...query, bytes }),
  }),
};
