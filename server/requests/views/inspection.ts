import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { type ProjectedRequest, wholeRequestFor } from "../projection.ts";
import { peopleIn } from "./shown.ts";
import { peopleInEvents } from "./timeline.ts";

export type Inspection = Awaited<ReturnType<typeof inspect>>;

/** Everything that a request's record is made from. `viewer` is from `requireVisible`. */
export async function inspect(context: Context, viewer: Viewer, requestId: string) {
  return withNames(context, await wholeRequestFor(context, viewer, requestId));
}

/** Adds the names of everyone in it. */
export async function withNames<Read extends ProjectedRequest>(context: Context, whole: Read) {
  const { instance, tasks, seats, events, places } = whole;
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
    person: await peopleNamed(context, instance.tenant, mentioned),
    group: await groupsNamed(context, instance.tenant, [...new Set(tasks.flatMap((task) => task.candidateGroups))]),
  };
}
