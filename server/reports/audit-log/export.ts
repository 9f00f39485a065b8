import { createTranslator } from "next-intl";
import {
  actorText,
  changeLines,
  type FieldNames,
  namedFields,
  nameWithId,
  pairsText,
} from "../../../common/audit-text.ts";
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

/** A name can be changed or shared, so a file that is kept gives the sign-in name or the group's id too. */
const withIds = (names: FieldNames): FieldNames =>
  Object.fromEntries(
    Object.entries(names).map(([field, byId]) => {
      if (namedFields.department.includes(field)) return [field, byId];
      return [field, Object.fromEntries(Object.entries(byId).map(([id, name]) => [id, nameWithId(name, id)]))];
    }),
  );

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
        changeLines(t, { ...entry, names: withIds(entry.names) }).join("\n"),
        pairsText(t, entry.details, withIds(entry.names)),
        entry.tenant,
        entry.sequence,
        entry.hash,
      ]);
      next = page.next;
    }
  }
  return csvDownload("audit-log", batches());
}
