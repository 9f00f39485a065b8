import { z } from "zod";
import { peopleNamed } from "../../directory/names.ts";
import { isAdmin, tenantOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { beforeEverything, cursor, pageOf, pageSize, positionAt } from "../../platform/paging.ts";

const listing = z.object({ processId: reference.optional(), after: cursor.optional() });

export type DraftList = Awaited<ReturnType<typeof listProcessDrafts>>;

/** The last one saved comes first. */
export async function listProcessDrafts(context: Context, viewer: Viewer, input: z.input<typeof listing>) {
  const { processId, after = beforeEverything } = parseInput(listing, input);
  const rows = await context.prisma.processDraft.findMany({
    where: {
      tenant: tenantOf(viewer),
      processId: { equals: processId, in: isAdmin(viewer) ? undefined : (viewer.manages ?? []) },
      OR: [{ savedAt: { lt: after.at } }, { savedAt: after.at, id: { lt: after.id } }],
    },
    omit: { xml: true, access: true, knownFields: true },
    include: { process: { select: { key: true, latestVersion: true } } },
    orderBy: [{ savedAt: "desc" }, { id: "desc" }],
    take: pageSize + 1,
  });
  const person = await peopleNamed(
    context,
    undefined,
    rows.map(({ savedBy }) => savedBy),
  );
  const items = rows.map(({ process, savedBy, ...row }) => ({
    ...row,
    savedBy: person(savedBy),
    isOwn: savedBy === viewer.id,
    key: process?.key ?? null,
    isBehind: process !== null && process.latestVersion !== row.baseVersion,
  }));
  return pageOf(items, pageSize, ({ savedAt, id }) => positionAt(savedAt, id));
}
