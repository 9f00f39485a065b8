import { managesProcess, overseen, oversees, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { byIndex } from "../platform/database/by-index.ts";
import { diagramOf } from "../processes/diagram.ts";
import { findProcess, noSuchProcess } from "../processes/find.ts";
import { type PlaceState, placesOf, versionsInUse } from "../requests/lists/conditions.ts";
import { stepNameOf } from "../requests/views/waits.ts";

/** Counts are of requests, not of their tasks. Those that are overdue or failed are also waiting. */
export interface ElementActivity extends Record<PlaceState, number> {
  elementId: string;
  name: string | null;
  /** False for an element that only older versions have. */
  isCurrent: boolean;
}

export type Activity = Awaited<ReturnType<typeof processActivity>>;

/** The requests of all versions, on the newest version's diagram. */
export async function processActivity(context: Context, viewer: Viewer, processId: string) {
  const {
    sql,
    clock,
    engine: { repository },
  } = context;
  const { process, definition, model } = await findProcess(context, viewer, processId);
  if (!oversees(viewer) && !managesProcess(viewer, process.id)) throw noSuchProcess();
  const counted = await byIndex(
    sql,
    sql<Omit<ElementActivity, "name" | "isCurrent">[]>`
    select element_id as "elementId",
      count(distinct root_id) filter (where place.state = 'waiting')::int as waiting,
      count(distinct root_id) filter (where place.state = 'overdue')::int as overdue,
      count(distinct root_id) filter (where place.state = 'failed')::int as failed
    from (select distinct root_id from definition cross join lateral (
        select root_id from process_instance where definition_id = definition.id and status = 'running' offset 0) each
      where process_id = ${process.id}) running
    join instance on instance.id = root_id cross join lateral ${placesOf(sql, process.id, clock.now())} place
    where ${overseen(sql, viewer)} group by 1 order by 2 desc, 1`,
  );

  const models = [model];
  for (const id of await versionsInUse(sql, process.id)) models.push((await repository.compiled(id)).model);
  const elements = counted.map((counts): ElementActivity => {
    const owner = models.find(({ nodes }) => nodes.has(counts.elementId));
    return { ...counts, name: (owner && stepNameOf(owner, counts.elementId)) ?? null, isCurrent: owner === model };
  });
  const { name, version } = definition;
  return {
    processId: process.id,
    name,
    version,
    elements,
    diagram: await diagramOf(context, definition.id, { withNotes: true }),
  };
}
