import { z } from "zod";
import { importOptions, importPeople, previewImport } from "../../directory/import/import.ts";
import type { ImportSummary } from "../../directory/import/summary.ts";
import { type Mount, route } from "./route.ts";

const field = z.object({ field: z.string(), from: z.string(), to: z.string() });

const takesFile = {
  method: "post",
  query: importOptions,
  body: "csv",
  answer: z.object({
    problems: z.array(z.object({ row: z.int().nullable(), code: z.string(), value: z.string(), message: z.string() })),
    changes: z.array(
      z.object({ row: z.int(), id: z.string(), name: z.string(), isNew: z.boolean(), fields: z.array(field) }),
    ),
    unchanged: z.int(),
    newDepartments: z.array(z.string()),
    newGroups: z.array(z.string()),
    ignoredColumns: z.array(z.string()),
  }),
  present: (summary: ImportSummary) => summary,
} as const;

export const importRoutes: Mount[] = [
  route({
    ...takesFile,
    path: "/users/import/preview",
    summary: "Say what a CSV file of people would change, and what is wrong with it (admin)",
    run: ({ context, viewer, query, bytes }) => previewImport(context, viewer, { ...query, bytes }),
  }),
  route({
    ...takesFile,
    path: "/users/import",
    summary: "Add and change people from a CSV file: all of it, or none (admin)",
    run: ({ context, viewer, query, bytes, receipt }) => importPeople(context, viewer, { ...query, bytes }, receipt),
  }),
];
