import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { needsOwner } from "../lists/needs-owner.ts";
import { wholeRequestFor } from "../projection.ts";
import { peopleIn } from "./shown.ts";
import { peopleInEvents } from "./timeline.ts";

export type Inspection = Awaited<ReturnType<typeof inspect>>;

/** Everything that a request's page is made from, with the names of everyone in it. `viewer` is from `requireVisible`. */
export async function inspect(context: Context, viewer: Viewer, requestId: string) {
  const { sql } = context;
  const whole = await wholeRequestFor(context, viewer, requestId);
  const { instance, tasks, seats, events, places } = whole;
  const unowned = await sql<{ id: string }[]>`select id from task where root_id = ${requestId} and ${needsOwner(sql)}`;
  const mentioned = [
    instance.requester,
    ...tasks.flatMap((task) => [
      task.assignee,
      task.actor,
      task.owner,
      task.heldFor,
      task.addedBy,
      ...task.candidateUsers,
    ]),
    ...seats.flatMap((seat) => [seat.holder, seat.firstHolder, seat.addedBy]),
    ...peopleInEvents(events),
    ...places.flatMap(({ fields, variables }) =>
      fields.flatMap((field) => peopleIn(field, variables.get(field.name)?.value)),
    ),
  ];
  return {
    ...whole,
    unowned: new Set(unowned.map(({ id }) => id)),
    person: await peopleNamed(context, instance.tenant, mentioned),
    group: await groupsNamed(context, instance.tenant, [...new Set(tasks.flatMap((task) => task.candidateGroups))]),
  };
}
