import type { Sql } from "postgres";
import { userTasksOf } from "../../../engine/model/graph.ts";
import { seatedBy } from "../../../engine/model/namings.ts";
import { translator } from "../../../engine/model/translated.ts";
import type { Context } from "../../platform/context.ts";
import type { Handing } from "./handing.ts";
import { mayName } from "./rules.ts";

/** A condition on `definition`: a request of it, or a call to it, is in progress. */
export const isInProgress = (sql: Sql) =>
  sql`(exists (select from instance where definition_id = definition.id and status = 'running' offset 0)
    or exists (select from called_instance where definition_id = definition.id and status = 'running' offset 0))`;

/**
 * By the id of each of the leaver's groups, a step that asks all of that group and the successor too. Nobody has two seats,
 * so with the successor in the leaver's place it would pass with one approval fewer. Ask before the rules name the successor.
 */
export async function stepsSharedWith({ sql, prisma, engine }: Context, { viewer, leaver, successor }: Handing) {
  const shared = new Map<string, string>();
  if (!successor) return shared;
  const groupsOf = async (personId: string) =>
    (await prisma.membership.findMany({ where: { personId } })).map(({ groupId }) => groupId);
  const [leavers, successors] = [await groupsOf(leaver.id), await groupsOf(successor.id)];
  for (const group of leavers) {
    const versions = await sql<{ id: string; name: string }[]>`
      select definition.id, name from definition join process on process.id = process_id
      where tenant = ${leaver.tenant} and (version = latest_version and not deleted or ${isInProgress(sql)})
        and ${mayName(sql, { id: group, email: null })} order by name, version desc`;
    for (const { id, name } of versions) {
      const { model } = await engine.repository.compiled(id);
      const step = userTasksOf(model).find((each) => {
        const { people, groups } = seatedBy(each);
        return (
          groups.includes(group) && (people.includes(successor.id) || groups.some((id) => successors.includes(id)))
        );
      });
      if (!step) continue;
      shared.set(group, [name, step.name ?? step.id].map(translator(model, viewer.language)).join(" · "));
      break;
    }
  }
  return shared;
}
