import type { Context } from "../../server/platform/context.ts";
import { log } from "../../server/platform/log.ts";
import type { Actor } from "../approvals/actor.ts";
import { passOnFrom } from "../commands/hand-over.ts";

/** The running requests in which someone has a task or a seat, or had one that a rule has passed on. */
export async function requestsDependingOn({ sql }: Context, person: string): Promise<string[]> {
  const rows = await sql<{ id: string }[]>`
    select root_id as id from task where state in ('open', 'waiting') and ${person} in (assignee, owner, held_for)
    union select root_id from seat where state = 'waiting' and holder = ${person} order by id`;
  return rows.map(({ id }) => id);
}

/** After a deactivation. A task that cannot be passed on stays where it is, and so needs an owner. */
export async function passOnTasksOf(context: Context, person: string, actor: Actor): Promise<void> {
  for (const requestId of await requestsDependingOn(context, person)) {
    await context.runner
      .change({ requestId }, { actor, allowsRecused: true }, (run) => passOnFrom(run, person))
      .catch((err) => log.warn({ err, requestId }, "A deactivated person's task could not be passed on"));
  }
}
