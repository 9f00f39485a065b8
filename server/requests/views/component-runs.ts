import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import { componentRuns, query } from "../../../engine/host.ts";
import type { ComponentRun } from "../../../engine/model/component-settings.ts";
import { requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { pageOf } from "../../platform/paging.ts";
import { seesEverything } from "../projection.ts";

export type ShownRun = Omit<ComponentRun, "instanceId" | "definitionId" | "tokenId"> & {
  name: string | null;
  /** The name of the process that it is in, if that is not the request's own. */
  calledProcess: string | null;
};

export const showsComponents = async ({ prisma }: Context, viewer: Viewer, rootId: string) =>
  seesEverything(viewer) && Boolean(await prisma.componentRun.findFirst({ where: { rootId }, select: { id: true } }));

export async function shownRuns({ engine: { repository } }: Context, runs: ComponentRun[], ownDefinitionId: string) {
  const shown: ShownRun[] = [];
  for (const { instanceId: _, tokenId: __, definitionId, ...run } of runs) {
    const { model } = await repository.compiled(definitionId);
    const calledProcess = definitionId === ownDefinitionId ? null : (model.name ?? model.id);
    shown.push({ ...run, name: model.nodes.get(run.elementId)?.name ?? null, calledProcess });
  }
  return shown;
}

const runsInPage = 50;

const listing = z.object({ requestId: reference, status: z.literal("failed").optional(), after: reference.optional() });

export type ComponentsOfRequest = Awaited<ReturnType<typeof listComponentRuns>>;

/** Oldest first. */
export async function listComponentRuns(context: Context, viewer: Viewer, input: Record<string, unknown>) {
  const { requestId: id, status, after } = parseInput(listing, input);
  if (!seesEverything((await requireVisible(context, viewer, { requestId: id })).viewer))
    throw new Refusal("forbidden", "Only an admin or an auditor can do this.");
  const select = { number: true, definition: { select: { id: true, name: true } } };
  const { number, definition } = await context.prisma.instance.findUniqueOrThrow({ where: { id }, select });
  const rows = await query<ComponentRun>(
    context.sql,
    `select ${componentRuns.columns} from component_run where root_id = $1 and status = coalesce($2, status)
       and id collate "C" > $3 order by id collate "C" limit $4`,
    id,
    status ?? null,
    after ?? "",
    runsInPage + 1,
  );
  const { items, next } = pageOf(rows, runsInPage, (run) => run.id);
  return {
    id,
    title: (await context.engine.repository.compiled(definition.id)).model.name ?? definition.name,
    number: `${number}`,
    items: await shownRuns(context, items, definition.id),
    next,
  };
}
