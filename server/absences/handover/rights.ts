import type { HandoverItem } from "../../../common/handover-item.ts";
import { type Bilingual, nameIn } from "../../../engine/base/language.ts";
import type { NewEntry } from "../../audit-log/write.ts";
import type { Transaction } from "../../directory/changes.ts";
import { accessEntry } from "../../processes/access.ts";
import { type Handing, successorId } from "./handing.ts";

// The leaver's groups, and the processes that they look after or are named to start.

const listOf = { "process-admin": "admins", starter: "starterPeople" } as const;

/** `sharedSteps` is what `stepsSharedWith` has found. */
export async function rightsOf(
  database: Transaction,
  handing: Handing,
  sharedSteps: Map<string, string>,
): Promise<HandoverItem[]> {
  const { id: leaver, tenant } = handing.leaver;
  const to = successorId(handing);
  const { language } = handing.viewer;
  const groups = await database.$queryRaw<(Bilingual & { id: string; isAlone: boolean; isShared: boolean })[]>`
    select id, name, other_name as "otherName",
      not exists (select from membership other join person on person.id = other.person_id
        where (other.tenant, other.group_id) = (own.tenant, own.group_id) and person.id <> ${leaver}
          and active and kind = 'person') as "isAlone",
      exists (select from membership other
        where (other.tenant, other.group_id, other.person_id) = (own.tenant, own.group_id, ${to})) as "isShared"
    from membership own join person_group on (person_group.tenant, id) = (own.tenant, own.group_id)
    where own.person_id = ${leaver} order by name, id`;
  const processes = await database.$queryRaw<({ id: string; name: string } & Record<keyof typeof listOf, boolean>)[]>`
    select process.id, coalesce(translations -> ${language ?? ""}::text ->> name, name) as name,
      ${leaver} = any(admins) as "process-admin", ${leaver} = any(starter_people) as starter
    from process join definition on process_id = process.id and version = latest_version
    where tenant = ${tenant} and ${leaver} = any(admins || starter_people) order by name, process.id`;
  const items = [
    // Taking the leaver out would let a step that asks the whole group pass with one approval fewer.
    ...groups.map(
      ({ isShared, name, otherName, ...group }): HandoverItem => ({
        kind: "group",
        ...group,
        name: nameIn({ name, otherName }, language),
        ...(sharedSteps.has(group.id) && !isShared && { detail: sharedSteps.get(group.id), refused: "asked-together" }),
        ...(isShared && { refused: "already-member" }),
      }),
    ),
    ...(["process-admin", "starter"] as const).flatMap((kind) =>
      processes.filter((process) => process[kind]).map(({ id, name }): HandoverItem => ({ kind, id, name })),
    ),
  ];
  const isLeftOut = (item: HandoverItem) =>
    handing.leaveOut?.some(({ kind, id }) => kind === item.kind && id === item.id);
  return items.map((item) => (isLeftOut(item) ? { ...item, refused: "left-out" } : item));
}

/** Answers with the audit log's entries for the processes. */
export async function moveRights(
  transaction: Transaction,
  handing: Handing,
  moving: (kind: HandoverItem["kind"]) => string[],
): Promise<NewEntry[]> {
  const { id: leaver, tenant } = handing.leaver;
  const to = successorId(handing);
  const groups = moving("group");
  await transaction.membership.createMany({ data: groups.map((groupId) => ({ tenant, groupId, personId: to })) });
  await transaction.membership.deleteMany({ where: { tenant, groupId: { in: groups }, personId: leaver } });

  const entries: NewEntry[] = [];
  for (const kind of ["process-admin", "starter"] as const) {
    for (const id of moving(kind)) {
      await transaction.$executeRaw`select from process where id = ${id} for no key update`;
      const process = await transaction.process.findUniqueOrThrow({ where: { id } });
      const before = process[listOf[kind]];
      const after = { [listOf[kind]]: [...new Set(before.map((person) => (person === leaver ? to : person)))] };
      await transaction.process.update({ where: { id }, data: after });
      entries.push(accessEntry(handing.viewer.id, process, { [listOf[kind]]: before }, after));
    }
  }
  return entries;
}
