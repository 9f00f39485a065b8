import { type HandedOver, handOver } from "../../../engine/commands/hand-over.ts";
import { checkMaySteer } from "../../../engine/commands/own-request.ts";
import { isRefusal } from "../../../engine/refusal.ts";
import type { Run } from "../../../engine/runtime/run.ts";
import { actorOf } from "../../access.ts";
import type { Context } from "../../context.ts";
import type { Person } from "../../database/generated/client.ts";
import { requestsDependingOn } from "../../requests/leavers.ts";
import { peopleNamed } from "../names.ts";
import { type Handing, type HandoverItem, successorId } from "./item.ts";

const actsIn = ({ tenant, roles }: Person, other: string) => tenant === other || (!tenant && roles.includes("admin"));

/** Each request is a command of its own, so one that is refused holds up no other. */
export async function handOverTasks(context: Context, handing: Handing): Promise<HandoverItem[]> {
  const { viewer, leaver, successor, comment, isPreview } = handing;
  const found = await context.sql<{ id: string; tenant: string; name: string; requester: string | null }[]>`
    select instance.id, tenant, name, requester from instance join definition on definition.id = definition_id
    where instance.id = any(${await requestsDependingOn(context, leaver.id)}::text[]) order by instance.id`;
  // Another tenant's model may use the same id for someone whom it does not know.
  const requests = found.filter(({ tenant }) => actsIn(leaver, tenant));
  const person = await peopleNamed(
    context,
    undefined,
    requests.map(({ requester }) => requester),
  );
  const command = (run: Run) => {
    // The runner asks this only of a real command, and the preview must say the same.
    checkMaySteer(run, actorOf(viewer));
    return handOver(run, leaver.id, successorId(handing), comment);
  };

  const items: HandoverItem[] = [];
  for (const { id, tenant, name, requester } of requests) {
    const results: Partial<HandedOver>[] =
      successor && !actsIn(successor, tenant)
        ? [{ refused: "unknown-person" }]
        : await context.runner[isPreview ? "rehearse" : "change"](
            { requestId: id },
            { actor: actorOf(viewer) },
            command,
          ).catch((error) => (isRefusal(error) ? [{ refused: error.code }] : Promise.reject(error)));
    const request = { kind: "task", id, name, requester: requester ? person(requester).name : undefined } as const;
    items.push(...results.map(({ step, refused }) => ({ ...request, detail: step, refused })));
  }
  return items;
}
