import type { HandoverItem } from "../../../common/handover-item.ts";
import { isRefusal } from "../../../engine/base/refusal.ts";
import type { HandedOver } from "../../../engine/host.ts";
import { peopleNamed } from "../../directory/names.ts";
import { actorOf } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import type { Person } from "../../platform/database/generated/client.ts";
import { type Handing, successorId } from "./handing.ts";

const actsIn = ({ tenant, roles }: Person, other: string) => tenant === other || (!tenant && roles.includes("admin"));

/** Each request is a command of its own, so one that is refused holds up no other. */
export async function handOverTasks(context: Context, handing: Handing): Promise<HandoverItem[]> {
  const { viewer, leaver, successor, comment, isPreview } = handing;
  const found = await context.sql<{ id: string; tenant: string; name: string; requester: string | null }[]>`
    select instance.id, tenant, name, requester from instance join definition on definition.id = definition_id
    where instance.id = any(${await context.engine.leavers.requestsOf(leaver.id)}::text[]) order by instance.id`;
  // Another tenant's model may use the same id for someone whom it does not know.
  const requests = found.filter(({ tenant }) => actsIn(leaver, tenant));
  const person = await peopleNamed(
    context,
    undefined,
    requests.map(({ requester }) => requester),
  );
  const call = { actor: actorOf(viewer), from: leaver.id, to: successorId(handing), comment, isPreview };

  const items: HandoverItem[] = [];
  for (const { id, tenant, name, requester } of requests) {
    const results: Partial<HandedOver>[] =
      successor && !actsIn(successor, tenant)
        ? [{ refused: "unknown-person" }]
        : await context.engine.leavers
            .handOver({ ...call, requestId: id })
            .catch((error) => (isRefusal(error) ? [{ refused: error.code }] : Promise.reject(error)));
    const request = { kind: "task", id, name, requester: requester ? person(requester).name : undefined } as const;
    items.push(...results.map(({ step, refused }) => ({ ...request, detail: step, refused })));
  }
  return items;
}
