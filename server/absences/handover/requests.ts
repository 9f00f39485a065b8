import type { HandoverItem } from "../../../common/handover-item.ts";
import { grouped } from "../../../engine/base/grouped.ts";
import { isRefusal } from "../../../engine/base/refusal.ts";
import type { HandedOver } from "../../../engine/host.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { namingsIn } from "../../../engine/model/namings.ts";
import { translator } from "../../../engine/model/translated.ts";
import { actorOf } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { rowsBy } from "../../platform/database/by-index.ts";
import type { Person } from "../../platform/database/generated/client.ts";
import { needsOwner } from "../../requests/lists/needs-owner.ts";
import { groupKey } from "../../requests/lists/shortlists.ts";
import { type Handing, successorId } from "./handing.ts";
import { mayName } from "./rules.ts";
import { isInProgress } from "./shared-steps.ts";

const actsIn = ({ tenant, roles }: Person, other: string) => tenant === other || (!tenant && roles.includes("admin"));

export type Offer = { id: string; requestId: string };

/** The unclaimed tasks that nobody else could claim. Ask before the leaver's groups move. */
export async function soleOffersTo({ sql, prisma }: Context, leaver: Person): Promise<Offer[]> {
  const memberships = await prisma.membership.findMany({ where: { personId: leaver.id } });
  const groups = memberships.map(({ tenant, groupId }) => groupKey(tenant, groupId));
  return sql<Offer[]>`select task.id, task.root_id as "requestId" from (
      select id from shortlist where list = 'offered' and name = ${leaver.id}
      union select id from shortlist where list = 'offered-to-group' and name = any(${groups}::text[])) asked
    cross join lateral (select id, root_id from ${rowsBy(sql, "task", sql`id = asked.id`)}
      where assignee is null and ${needsOwner(sql, leaver.id)}) task`;
}

/** The versions that name the person, and have requests in progress. */
async function versionsNaming({ sql, engine }: Context, leaver: Person): Promise<string[]> {
  const versions = await sql<{ id: string }[]>`select id from definition
    where ${isInProgress(sql)} and ${mayName(sql, leaver)}`;
  const naming: string[] = [];
  for (const { id } of versions) {
    const { model } = await engine.repository.compiled(id);
    if (namingsIn(model).some(({ person }) => person === leaver.id)) naming.push(id);
  }
  return naming;
}

/** Each request is a command of its own, so one that is refused holds up no other. */
export async function handOverRequests(context: Context, handing: Handing, offers: Offer[]) {
  const { viewer, leaver, successor, comment, isPreview, mostRequests } = handing;
  const { leavers } = context.engine;
  const offered = grouped(offers, ({ requestId }) => requestId);
  const waiting = new Set([...(await leavers.requestsOf(leaver.id)), ...offered.keys()]);
  const later = await leavers.requestsThatMayAsk(leaver.id, await versionsNaming(context, leaver));
  const found = await context.sql<
    { id: string; tenant: string; name: string; translations: ProcessModel["translations"] }[]
  >`
    select instance.id, tenant, name, translations from instance join definition on definition.id = definition_id
    where instance.id = any(${[...waiting, ...later]}::text[]) order by instance.id`;
  // Another tenant's model may use the same id for someone whom it does not know.
  const requests = found
    .filter(({ tenant }) => actsIn(leaver, tenant))
    .sort((a, b) => Number(waiting.has(b.id)) - Number(waiting.has(a.id)));
  const examined = requests.slice(0, mostRequests);

  const items: HandoverItem[] = [];
  for (const { id, tenant, name, translations } of examined) {
    const translate = translator({ translations }, viewer.language);
    const call = { requestId: id, from: leaver.id, comment, offered: offered.get(id)?.map((task) => task.id) ?? [] };
    /** What depends on the leaver there, all of it refused. It is asked as the system, from whom no request is barred. */
    const allRefused = async (refused: HandedOver["refused"]) =>
      (await leavers.handOver({ ...call, to: successorId({}), isPreview: true })).map((each) => ({ ...each, refused }));
    const results =
      successor && !actsIn(successor, tenant)
        ? await allRefused("unknown-person")
        : await leavers
            .handOver({ ...call, actor: actorOf(viewer), to: successorId(handing), isPreview })
            .catch((error) => (isRefusal(error) ? allRefused(error.code) : Promise.reject(error)));
    for (const { step, isLater, refused } of results)
      items.push({
        kind: isLater ? "later-step" : "task",
        id,
        name: translate(name),
        detail: translate(step),
        refused,
      });
  }
  return { items, unexamined: requests.length - examined.length };
}
