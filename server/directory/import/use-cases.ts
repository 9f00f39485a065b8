import { z } from "zod";
import { requireAdmin } from "../../platform/access.ts";
import { unchanged } from "../../platform/route.ts";
import { UseCase } from "../../platform/use-case.ts";
import { importOptions, importPeople, previewImport } from "./import.ts";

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
    returning: z.array(z.object({ id: z.string(), name: z.string(), isConfirmed: z.boolean() })),
    newDepartments: z.array(z.string()),
    newGroups: z.array(z.string()),
    ignoredColumns: z.array(z.string()),
  }),
  present: unchanged,
} as const;

export const importUseCases = {
  previewImport: new UseCase({ right: requireAdmin, run: previewImport, lane: "reports", action: "keeps-page" }).route({
    ...takesFile,
    path: "/users/import/preview",
    summary: "Say what a CSV file of people would change, and what is wrong with it (admin)",
    input: ({ query, bytes }) => ({ ...query, bytes }),
  }),

  importPeople: new UseCase({ right: requireAdmin, run: importPeople, action: "refreshes-page" }).route({
    ...takesFile,
    path: "/users/import",
    summary: "Add and change people from a CSV file: all of it, or none (admin)",
    input: ({ query, bytes }) => ({ ...query, bytes }),
  }),
};
