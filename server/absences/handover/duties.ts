import type { HandoverItem } from "../../../common/handover-item.ts";
import { nameIn } from "../../../engine/base/language.ts";
import { changeDirectoryAs, type Transaction } from "../../directory/changes.ts";
import { watch } from "../../directory/recording.ts";
import type { Context } from "../../platform/context.ts";
import { standInEntry, standInView } from "../stand-ins.ts";
import { type Handing, successorId } from "./handing.ts";
import { moveRights, rightsOf } from "./rights.ts";

/** The stand-ins that the leaver has taken on, their reports, their departments and their rights. These move together. */
export function handOverDuties(
  context: Context,
  handing: Handing,
  sharedSteps: Map<string, string>,
): Promise<HandoverItem[]> {
  const itemsIn = async (database: Transaction) => [
    ...(await rightsOf(database, handing, sharedSteps)),
    ...(await dutiesOf(context, database, handing)),
  ];
  if (handing.isPreview) return itemsIn(context.prisma);
  return changeDirectoryAs(context, handing.viewer, async (transaction) => {
    const items = await itemsIn(transaction);
    const to = successorId(handing);
    const idsOf = (kind: HandoverItem["kind"]) =>
      items.filter((item) => item.kind === kind && !item.refused).map(({ id }) => id);
    const moving = (kind: HandoverItem["kind"]) => ({ id: { in: idsOf(kind) } });
    const { viewer } = handing;
    const { id, tenant } = handing.leaver;
    const details = { through: "handover" };
    const record = await watch(context, transaction, {
      actor: viewer.id,
      details,
      people: [id, to, ...idsOf("report")],
      groups: { tenant, ids: idsOf("group") },
      departments: idsOf("department"),
    });
    const standIns = () =>
      transaction.standIn.findMany({ where: moving("stand-in"), include: { person: true, standIn: true } });
    const ended = (await standIns()).map((row) => standInEntry(context, viewer, "ended", row));
    const { managerId } = await transaction.person.findUniqueOrThrow({ where: { id } });
    // A report who succeeds their manager takes that place in the chain.
    await transaction.person.updateMany({ where: { id: to, managerId: id }, data: { managerId } });
    await transaction.person.updateMany({ where: { ...moving("report"), managerId: id }, data: { managerId: to } });
    await transaction.department.updateMany({ where: moving("department"), data: { headId: to } });
    await transaction.standIn.updateMany({ where: moving("stand-in"), data: { standInId: to, createdBy: viewer.id } });
    const named = (await standIns()).map((row) => standInEntry(context, viewer, "named", row));
    const access = await moveRights(transaction, handing, idsOf);
    await record([...ended, ...named, ...access].map((entry) => ({ ...entry, details })));
    return items;
  });
}

async function dutiesOf(context: Context, database: Transaction, handing: Handing): Promise<HandoverItem[]> {
  const { id: leaver } = handing.leaver;
  const { language } = handing.viewer;
  const to = successorId(handing);
  const standIns = await database.standIn.findMany({
    where: { standInId: leaver, endsAt: { gt: context.clock.now() } },
    include: { person: true, standIn: true },
    orderBy: { startsAt: "asc" },
  });
  const reports = await database.person.findMany({
    where: { managerId: leaver, active: true },
    orderBy: { id: "asc" },
  });
  const departments = await database.department.findMany({ where: { headId: leaver }, orderBy: { name: "asc" } });
  const above = await database.$queryRaw<{ id: string | null }[]>`with recursive above(id) as (
      select manager_id from person where id = ${to} union select manager_id from above join person using (id)
    ) select id from above`;
  const manager = await database.person.findFirst({ where: { reports: { some: { id: leaver } } } });
  return [
    ...standIns.map((row): HandoverItem => {
      const { id, person, from, until } = standInView(context, row);
      return {
        kind: "stand-in",
        id,
        name: nameIn(row.person, language),
        detail: `${from} – ${until}`,
        refused: person.id === to ? "own-stand-in" : undefined,
      };
    }),
    ...reports.map(
      ({ id, ...names }): HandoverItem => ({
        kind: "report",
        id,
        name: nameIn(names, language),
        ...(id === to && { reportsTo: manager && nameIn(manager, language) }),
        refused: above.some((each) => each.id === id) ? "own-manager" : undefined,
      }),
    ),
    ...departments.map(({ id, ...names }): HandoverItem => ({ kind: "department", id, name: nameIn(names, language) })),
  ];
}
