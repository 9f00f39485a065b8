import { z } from "zod";
import { auditActions } from "../../../common/audit-actions.ts";
import { Refusal } from "../../../engine/base/refusal.ts";
import { isAdmin, type Viewer } from "../../platform/access.ts";
import { pageQuery, pageSchema, unchanged } from "../../platform/route.ts";
import { UseCase } from "../../platform/use-case.ts";
import { checkAuditLog, checkQuery, checkSchema } from "./check.ts";
import { listAuditLog, listQuery } from "./entries.ts";
import { exportAuditLog, exportQuery } from "./export.ts";

/** Narrower than the reports' right: the log is about all of a tenant, so neither a process's admin nor a token reads it. */
function right(viewer: Viewer): void {
  if (!isAdmin(viewer) && !viewer.roles.includes("auditor"))
    throw new Refusal("forbidden", "Only an admin or an auditor can read the audit log.");
}

const entrySchema = z.object({
  at: z.iso.datetime(),
  actor: z.string().nullable(),
  action: z.enum(auditActions),
  subject: z.string(),
  name: z.string().nullable(),
  changes: z.record(z.string(), z.object({ before: z.unknown(), after: z.unknown() })),
  details: z.record(z.string(), z.unknown()),
  tenant: z.string().nullable(),
  sequence: z.int(),
  text: z.string(),
  hash: z.string(),
});

export const auditLogUseCases = {
  listAuditLog: new UseCase({ right, run: listAuditLog, lane: "searches" }).route({
    method: "get",
    path: "/audit-log",
    summary: "List changes to the company and its set-up, and sign-ins, newest first (admin or auditor)",
    query: listQuery.extend(pageQuery.shape),
    input: ({ query }) => query,
    answer: pageSchema(entrySchema),
    present: ({ items, next }) => ({
      items: items.map(({ at, actor, tenant, id: _, names: __, ...entry }) => ({
        at: at.toISOString(),
        actor: actor?.id ?? null,
        ...entry,
        tenant: tenant || null,
      })),
      next,
    }),
  }),

  exportAuditLog: new UseCase({ right, run: exportAuditLog, lane: "reports" }).download({
    path: "/audit-log.csv",
    summary: "Download the audit log (admin or auditor)",
    query: exportQuery,
    input: ({ query }) => query,
    answer: { type: "text/csv", description: "One row for each entry, newest first" },
    respond: unchanged,
  }),

  checkAuditLog: new UseCase({ right, run: checkAuditLog, lane: "reports", action: "keeps-page" }).route({
    method: "get",
    path: "/audit-log/check",
    summary: "Check the audit log's hash chain (admin or auditor)",
    query: checkQuery,
    input: ({ query }) => query,
    answer: checkSchema,
    present: unchanged,
  }),
};
