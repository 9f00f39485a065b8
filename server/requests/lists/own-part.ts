import { engineSql, type HistoryEvent, type Task } from "../../../engine/host.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex, rowsBy } from "../../platform/database/by-index.ts";
import type { Position } from "../../platform/paging.ts";
import type { Projections } from "../projection.ts";
import { type Fate, fatesOf, votingEvents } from "../views/votes.ts";

// Why a request is in someone's Done or Copied to me.

export const partKinds = [
  "approved",
  "rejected",
  "completed",
  "returned",
  "resubmitted",
  "taken-back",
  "decided-for",
  "not-needed",
  "removed",
  "transferred",
  "passed-on",
  "stood-in-for",
  "delegated",
  "gave-back",
  "released",
  "later",
  "taken",
  "commented",
  "acted",
  "copied",
  "mentioned",
] as const;

export interface OwnPart {
  kind: (typeof partKinds)[number];
  /** The other person in it. */
  person?: string | null;
  step?: string;
  /** Whose task it was, where they decided it in that person's place. */
  for?: string | null;
  /** Set on a vote that does not stand as it was cast. */
  fate?: Fate;
}

type Of<Row> = Row & { requestId: string };
type Dated = OwnPart & { at: Date };
type History = Parameters<typeof fatesOf>[0];

const moves = ["task-transferred", "task-released", "task-delegated", "task-resolved", "seat-transferred"];
const changes = ["request-returned", "request-rerouted", "changed-after-approval", "round-outdated"];

/** The viewer's tasks: those that they held or decided, and the last that was offered to them at each step. */
const tasksOf = ({ sql }: Context, viewer: Viewer, ids: string[], moved: string[]) => sql<Of<Task>[]>`
  select distinct on (root_id, step, case when is_own then id end) root_id as "requestId", id, step, name, kind, state,
    assignee, actor, automatic, closed_at as "closedAt", opened_at as "openedAt", is_approval as "isApproval",
    instance_id as "instanceId", definition_id as "definitionId", token_id as "tokenId", round_id as "roundId",
    coalesce(held_for, assignee) as "heldFor"
  from ${rowsBy(sql, "task", sql`root_id = any(${ids}::text[])`)},
    lateral (select ${viewer.id} in (assignee, actor) or id = any(${moved}::text[])) own (is_own)
  where is_own or ${viewer.id} = any(candidate_users) or candidate_groups && ${viewer.groups}::text[] and tenant = ${viewer.tenant}
  order by root_id, step, case when is_own then id end, sequence desc`;

function ofTask(task: Task, me: string): OwnPart {
  const { state, actor, kind, heldFor } = task;
  if (state === "waiting" || state === "open") return { kind: "later" };
  if (state === "removed") return { kind: state };
  if (state === "outdated" && actor === me) return { kind: "approved", fate: "superseded" };
  if (state === "not-needed" || state === "cancelled" || state === "outdated") return { kind: "not-needed" };
  if (actor !== me) return { kind: "decided-for", person: actor };
  return { kind: kind === "resubmit" ? "resubmitted" : state, for: heldFor === me ? null : heldFor };
}

function ofMove(event: Extract<HistoryEvent, { from: unknown }>, me: string): OwnPart {
  const person = event.to;
  if (event.type === "task-delegated") return { kind: "delegated", person };
  if (event.type === "task-resolved") return { kind: event.actor === me ? "gave-back" : "passed-on", person };
  if (person === null) return { kind: event.actor === me ? "released" : "not-needed" };
  if ("by" in event && event.by) return { kind: event.by === "stand-in" ? "stood-in-for" : "passed-on", person };
  return { kind: event.actor === me ? "transferred" : "passed-on", person };
}

/** All that `fatesOf` reads, which is a request's whole history. So it is asked only of those that have changed. */
const historiesOf = ({ sql }: Context, ids: string[]) => sql<Of<History>[]>`
  select id as "requestId", json_build_object('standingVisits', ${sql.unsafe(engineSql.standingVisits)}) as instance,
    array_to_json(array(select text::json from event where root_id = instance.id and type = any(${votingEvents}::text[])
      order by sequence)) as events,
    array_to_json(array(select json_build_object('id', id, 'state', round.state) from round where root_id = instance.id)) as rounds
  from instance where id = any(${ids}::text[])`;

/** By request, for rows of Done. A task says more than a seat or an offer, and those more than a comment. */
export async function partsIn(context: Context, viewer: Viewer, rows: Position[], projections: Projections) {
  const { sql } = context;
  const [me, ids] = [viewer.id, rows.map(({ id }) => id)];
  const stored = await sql<{ event: HistoryEvent }[]>`
    select text::json as event from unnest(${ids}::text[]) request (id) cross join ${sql.unsafe(engineSql.eventsBeyondTalk)} event
    where type = any(${changes}::text[]) or type = any(${moves}::text[]) and text::json->>'from' = ${me} order by sequence`;
  const events = stored.map(({ event }) => event);
  const moved = events.flatMap((event) => ("from" in event && "task" in event ? event.task : []));
  const tasks = await byIndex(sql, tasksOf(context, viewer, ids, moved));
  const changed = events.filter(({ type }) => changes.includes(type)).map(({ request }) => request);
  const histories = changed.length ? await historiesOf(context, changed) : [];
  const others = await byIndex(
    sql,
    sql<{ id: string; seat: string | null; hasCommented: boolean }[]>`
    select id, (select seat.state from round join seat on round_id = round.id and holder = ${me}
        where round.root_id = request.id order by opened_at desc, number desc limit 1) as seat,
      exists (select from history where root_id = request.id and actor = ${me} and packed like '%"type":"commented"%') as "hasCommented"
    from unnest(${ids}::text[]) request (id)`,
  );

  function partIn({ id, at }: Position): OwnPart {
    const own = tasks.filter(({ requestId }) => requestId === id);
    const nameOf = (task?: Task) => (task && task.kind !== "resubmit" ? projections.of(id).taskName(task) : undefined);
    const history = histories.find(({ requestId }) => requestId === id);
    const fateOf = (task: Task) => {
      const vote = history?.events.findLast((event) => event.type === "task-decided" && event.task === task.id);
      return history && vote && fatesOf(history)(task, vote.sequence);
    };
    // Of those at one moment the last counts, which is a decision if there is one.
    const dated: Dated[] = [
      ...events.flatMap((event) => {
        if (event.request !== id || !("from" in event)) return [];
        const task = "task" in event ? own.find((each) => each.id === event.task) : undefined;
        return { ...ofMove(event, me), step: nameOf(task), at: new Date(event.at) };
      }),
      ...own
        .filter(({ assignee, actor, state }) => [assignee, actor].includes(me) && state !== "open")
        .filter(({ closedAt }) => !closedAt || closedAt <= at)
        .sort((a, b) => Number(a.actor === me) - Number(b.actor === me))
        .map((task) => ({ fate: fateOf(task), ...ofTask(task, me), step: nameOf(task), at: task.closedAt ?? at })),
    ];
    const last = dated.sort((a, b) => +a.at - +b.at).at(-1);
    if (last) return last;

    const { seat, hasCommented } = others.find((each) => each.id === id) ?? {};
    if (seat) return { kind: seat === "waiting" ? "later" : seat === "removed" ? seat : "not-needed" };
    const offer = own.sort((a, b) => +a.openedAt - +b.openedAt).at(-1);
    const person = offer?.actor ?? offer?.assignee;
    if (offer) return { kind: person ? "taken" : "not-needed", person, step: nameOf(offer) };
    return { kind: hasCommented ? "commented" : "acted" };
  }
  return new Map(rows.map((row) => [row.id, partIn(row)]));
}

/** By request, for rows of Copied to me: who last copied or mentioned the viewer. */
export async function sharesIn({ sql }: Context, viewer: Viewer, rows: Position[]): Promise<Map<string, OwnPart>> {
  const shares = await sql<Of<OwnPart>[]>`
    select root_id as "requestId", case when type = 'commented' or body ? 'byMention' then 'mentioned' else 'copied' end as kind,
      case when not body ? 'element' then actor end as person
    from unnest(${rows.map(({ id }) => id)}::text[]) request (id) cross join ${sql.unsafe(engineSql.eventsThatShare)} event
    cross join lateral (select text::jsonb) parsed (body)
    where type in ('request-copied', 'commented') and coalesce(body->'people', body->'mentions') ? ${viewer.id} order by sequence`;
  return new Map(shares.map(({ requestId, ...part }) => [requestId, part]));
}
