import { userTasksOf } from "../../../engine/model/graph.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { needsOwner } from "../lists/needs-owner.ts";
import { peopleIn } from "./shown.ts";
import { peopleInEvents } from "./timeline.ts";

export type Inspection = Awaited<ReturnType<typeof inspect>>;

/** Everything that a request's page is made from, with the names of everyone in it. */
export async function inspect(context: Context, requestId: string) {
  const { sql } = context;
  const request = await context.engine.view(requestId);
  const { instance, tasks, rounds, seats, events } = request;
  const variables = request.variables();
  const fields = request.models.flatMap((model) => [
    ...(model.start?.form ?? []),
    ...userTasksOf(model).flatMap(({ form }) => form),
  ]);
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
    ...fields.flatMap((field) => peopleIn(field, variables.get(field.name)?.value)),
  ];
  return {
    request,
    instance,
    tasks,
    rounds,
    seats,
    events,
    variables,
    fields,
    unowned: new Set(unowned.map(({ id }) => id)),
    person: await peopleNamed(context, instance.tenant, mentioned),
    group: await groupsNamed(context, instance.tenant, [...new Set(tasks.flatMap((task) => task.candidateGroups))]),
  };
}
