import { z } from "zod";
import { chained } from "../../../engine/base/hashes.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import type { AuditEntry } from "../../platform/database/generated/client.ts";
import { parseInput, tenantName } from "../../platform/input.ts";
import { tenantRead } from "./entries.ts";

export const checkQuery = z.object({
  tenant: tenantName.optional(),
  hash: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, "must be 64 hexadecimal digits")
    .optional()
    .describe("One that an earlier check or export gave"),
});

export const checkSchema = z.object({
  intact: z.boolean(),
  chains: z.array(
    z.object({
      tenant: z.string().nullable(),
      entries: z.int().describe("How many are sound"),
      hash: z.string().nullable().describe("Of the last sound one"),
      brokenAt: z.int().nullable().describe("The number of the first that was changed or removed"),
    }),
  ),
  hasHash: z.boolean().nullable(),
});
export type LogCheck = z.output<typeof checkSchema>;

const batchSize = 2000;

/** A chain that was cut short, or written anew, is sound in itself. Only a hash that was kept elsewhere shows that. */
export async function checkAuditLog(
  { prisma }: Context,
  viewer: Viewer,
  input: z.input<typeof checkQuery>,
): Promise<LogCheck> {
  const { hash: kept, ...query } = parseInput(checkQuery, input);
  const where = { tenant: tenantRead(viewer, query.tenant) };
  const chains: LogCheck["chains"] = [];
  let isFound = false;
  for (const { tenant, _count: stored } of await prisma.auditEntry.groupBy({
    by: "tenant",
    where,
    orderBy: { tenant: "asc" },
    _count: true,
  })) {
    let last: AuditEntry | undefined;
    for (let isWhole = true; isWhole; ) {
      const batch = await prisma.auditEntry.findMany({
        where: { tenant, sequence: { gt: last?.sequence ?? 0 } },
        orderBy: { sequence: "asc" },
        take: batchSize,
      });
      const broken = batch.findIndex((entry, index) => !follows(entry, batch[index - 1] ?? last));
      const sound = broken < 0 ? batch : batch.slice(0, broken);
      isFound ||= sound.some(({ hash }) => hash === kept);
      last = sound.at(-1) ?? last;
      isWhole = sound.length === batchSize;
    }
    const entries = last?.sequence ?? 0;
    chains.push({
      tenant: tenant || null,
      entries,
      hash: last?.hash ?? null,
      brokenAt: entries < stored ? entries + 1 : null,
    });
  }
  const hasHash = kept ? isFound : null;
  return { intact: hasHash !== false && chains.every(({ brokenAt }) => brokenAt === null), chains, hasHash };
}

function follows({ sequence, text, hash, ...columns }: AuditEntry, previous: AuditEntry | undefined): boolean {
  if (sequence !== (previous?.sequence ?? 0) + 1 || hash !== chained(previous?.hash, text)) return false;
  // A changed column would hide the entry from a filter.
  const written = JSON.parse(text);
  return Object.entries({ ...columns, at: columns.at.toISOString() }).every(([name, value]) => written[name] === value);
}
