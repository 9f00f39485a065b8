import { createTranslator } from "next-intl";
import { actorText, changeLines, pairsText } from "../../../common/audit-text.ts";
import { messages } from "../../../messages/index.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput } from "../../platform/input.ts";
import { cursor } from "../../platform/paging.ts";
import type { Cell } from "../../platform/workbook.ts";
import { csvDownload } from "../sheets/csv.ts";
import { batchSize, exportLanguage, momentsIn } from "../sheets/sheet.ts";
import { entriesPage, entryFilters, tenantRead } from "./entries.ts";

export const exportQuery = entryFilters.omit({ after: true }).extend({ language: exportLanguage.default("en") });

const columns = [
  "at",
  "actor",
  "actorId",
  "action",
  "name",
  "subject",
  "changes",
  "details",
  "tenant",
  "sequence",
  "hash",
] as const;

export function exportAuditLog(context: Context, viewer: Viewer, input: Record<string, unknown>): Response {
  const { language: locale, ...filters } = parseInput(exportQuery, input);
  // Refused now, and not once the download has begun.
  tenantRead(viewer, filters.tenant);
  const t = createTranslator({ locale, messages: messages[locale] });
  const zone = context.settings.timeZone;
  const timeOf = momentsIn(zone);
  async function* batches(): AsyncGenerator<Cell[][]> {
    yield [columns.map((name) => t(`audit.columns.${name}`, { zone }))];
    for (let next: string | null | undefined; next !== null; ) {
      const page = await entriesPage(context, viewer, { ...filters, after: cursor.optional().parse(next) }, batchSize);
      yield page.items.map((entry) => [
        timeOf(entry.at),
        actorText(t, entry.actor),
        entry.actor?.id ?? null,
        t(`audit.actions.${entry.action}`),
        entry.name,
        entry.subject,
        changeLines(t, entry).join("\n"),
        pairsText(t, entry.details),
        entry.tenant,
        entry.sequence,
        entry.hash,
      ]);
      next = page.next;
    }
  }
  return csvDownload("audit-log", batches());
}
