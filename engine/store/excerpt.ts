import { limits } from "../base/limits.ts";
import type { HistoryEvent } from "../runtime/events.ts";
import type { Round, Seat, Task } from "../runtime/records.ts";
import { eventsPerBatch } from "./history.ts";
import { readRoot, rootIn } from "./requests.ts";
import { type Connection, query } from "./table.ts";
import * as tables from "./tables.ts";
import { isMoreThanTalk } from "./views.ts";

// Reads as much of a request as one person's page shows, and whatever the checks of `approvals/rights.ts` ask about them.

export interface ExcerptWanted {
  /** Whose tasks and seats are always in it. */
  person: { id: string; groups: string[]; standsInFor: string[] };
  /** How many of the last commands that did something worth telling. */
  commands: number;
  /** How many of the first pending tasks, and of each round's first seats. */
  places: number;
  /** Only these people's count among those. */
  holders?: string[];
  taskIds: string[];
}

/** Someone can have thousands of tasks in one request. */
const mostOwn = 100;

const typed = (...types: string[]) => types.map((type) => `"type":"${type}"}`);

/** What the diagram, the votes' fates and the revisions are worked out from, however long ago it happened. */
const lasting = [
  ...typed("element-entered", "flow-taken", "data-submitted", "call-started"),
  ...typed("request-returned", "request-rerouted", "changed-after-approval"),
];

/** With the rarer types, which packing leaves as they are, these are all that a timeline tells. */
const told = [
  '"type":"',
  ...typed("task-decided", "request-started", "request-ended", "data-submitted"),
  '"type":"round-decided","verdict":"',
];

/** Keys are sorted, so what follows an event's type is short: at most an element's id. A comment before it can be long. */
const lineEnd = `right(line, ${200 + limits.idLength})`;

const packed = (phrase: string) => `(select pack_events('${phrase}', '', now(), null))`;

/** Patterns that find these phrases in packed text, so that nothing else need be unpacked. */
const packedLike = (phrases: string) =>
  `(select array_agg('%' || pack_events(phrase, '', now(), null) || '%') from unnest(${phrases}::text[]) phrase)::text[]`;

/**
 * What a `line` that enters an element has in common with its repeats, of which a loop makes thousands. One is enough,
 * unless it is a timer's, or the request has gone back and votes must be traced to their tokens.
 */
const repeatKey = `case when line like '%' || ${packed('"type":"element-entered"}')} and line not like '%boundaryTimer"%'
    and not (select exists (select from history where root_id = $1 and ${isMoreThanTalk}
      and packed like any('{%request-returned%,%request-rerouted%}')))
  then (line like '%"instance":%') || ' ' || split_part(split_part(line, ${packed('"element":"')}, 2), '"', 1)
  else (history.sequence + place)::text end collate "C"`;

/**
 * Its parameters are the request, the number of commands, `lasting` and `told`. The first row gives the number of the
 * event from which all that is told is here, or 0 if that is so from the start.
 */
const eventsQuery = `
  with subtask as materialized (select sequence from task where root_id = $1 and kind = 'subtask'),
  latest as materialized (
    select sequence from history where root_id = $1 and (packed like any(${packedLike("$4")}) or packed like '%boundaryTimer"%'
      or exists (select from subtask where subtask.sequence between history.sequence and history.sequence + ${eventsPerBatch - 1}))
    order by sequence desc limit $2::int + 1),
  start as materialized (select coalesce((select min(sequence) from (
    select sequence from latest order by sequence desc limit $2::int) shown having (select count(*) from latest) > $2::int), 0) as sequence),
  talk as materialized (
    select sequence from history where root_id = $1 and packed like '%"type":"%'
    except select sequence from history where root_id = $1 and ${isMoreThanTalk})
  select sequence, null as text, false as "isEvent" from start
  union all
  select sequence, unpack_events(line, $1, at, actor), true from (
  select distinct on (1) ${repeatKey}, history.sequence + place::int - 1 as sequence, line, at, actor
  from history cross join unnest(string_to_array(packed, E'\\n')) with ordinality as lines (line, place)
  where root_id = $1 and case
      when history.sequence >= (select sequence from start) and history.sequence in (select sequence from latest) then true
      when history.sequence in (select sequence from talk) then false
      else packed like any(${packedLike("$3")}) end
    and (${lineEnd} like any(${packedLike("$3")}) or history.sequence >= (select sequence from start)
      and (${lineEnd} like any(${packedLike("$4")}) or history.sequence + place - 1 in (select sequence from subtask)))
  order by 1, 2) wanted
  order by 3, 1`;

const isPending = "state in ('open', 'waiting')";

/** Its parameters are the request, the number of places, their holders, and the person's id, groups and absent people. */
const chosenTasksQuery = `
  with listed as materialized (select id, sequence, state, kind, parent_id, instance_id, step, assignee, owner, actor,
    candidate_users, candidate_groups from task where root_id = $1 order by sequence)
  (select id, true as "isListed" from listed where ${isPending} and ($3::text[] is null or assignee = any($3) or owner = any($3))
    order by sequence limit $2)
  union all
  (select id, true from (
    select id, sequence, is_held, row_number() over (partition by is_held, instance_id, step order by sequence) as place
    from listed, lateral (select ($4 in (assignee, owner)) is true) own (is_held)
    where ${isPending} and (is_held or assignee = any($6::text[]) or $4 = any(candidate_users) or candidate_groups && $5::text[])) asked
    where place <= $2 order by is_held desc, place, sequence limit greatest($2, ${mostOwn}))
  union all (select id, false from listed where not ${isPending} and $4 in (assignee, owner, actor) order by sequence desc limit ${mostOwn})
  union all (select id, false from listed order by sequence limit 1)
  -- Whether there is anyone to remind.
  union all (select id, false from listed where state = 'open' and case when assignee is null
    then candidate_groups <> '{}' or not candidate_users <@ array[$4::text] else assignee <> $4 end order by sequence limit 1)
  union all select unnest(array[id, parent_id]), false from listed where kind = 'signer'`;

/** `wholePolicies` are those that look at every seat. `connection` must not be in a transaction. */
export async function excerpt(connection: Connection, id: string, wanted: ExcerptWanted, wholePolicies: string[]) {
  const { person, commands, places, holders = null, taskIds } = wanted;
  const [, , [row], variables, rounds, called, [start, ...stored], chosen, [pending]] = await connection.batch([
    query(connection, "begin isolation level repeatable read, read only"),
    // To the planner one request is much of a small table, and one long comment is as cheap to look into as a vote.
    query(
      connection,
      "select set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)",
    ),
    ...readRoot(connection, "$1", id),
    query<Round>(
      connection,
      `select ${tables.rounds.columns} from round where root_id = $1 order by opened_at, id`,
      id,
    ),
    query<{ id: string }>(
      connection,
      "select definition_id as id from called_instance where root_id = $1 group by 1 order by min(id)",
      id,
    ),
    query<{ sequence: number; text: string }>(connection, eventsQuery, id, commands, lasting, told),
    query<{ id: string; isListed: boolean }>(
      connection,
      chosenTasksQuery,
      ...[id, places, holders, person.id, person.groups, person.standsInFor],
    ),
    query<{ count: number }>(connection, `select count(*)::int from task where root_id = $1 and ${isPending}`, id),
  ]);
  if (!row) {
    await query(connection, "commit");
    return undefined;
  }
  const events = stored.map(({ text }): HistoryEvent => JSON.parse(text));
  const listedTasks = new Set([...taskIds, ...chosen.flatMap((task) => (task.isListed ? task.id : []))]);
  const named = [
    ...taskIds,
    ...chosen.map((task) => task.id),
    ...events.flatMap((event) => ("task" in event && event.task) || []),
  ];
  const latest = latestRounds(rounds);
  const whole = rounds.filter(({ state, policy }) => state === "open" && wholePolicies.includes(policy));

  const listedSeats = `select listed.id from unnest($2::text[]) shown (round) cross join lateral (
      (select id from seat where round_id = round and ($4::text[] is null or holder = any($4)) order by position limit $3)
      union all select id from seat where round_id = round and (designated or added_by is not null or holder = $5)) listed
    union select seat_id from task where id = any($6::text[]) and root_id = $1`;
  const shown = [id, latest.map((round) => round.id), places, holders, person.id, [...listedTasks]];
  const [seats, tasks] = await connection.batch([
    query<Seat & { isListed: boolean }>(
      connection,
      `with listed as materialized (${listedSeats})
       select ${tables.seats.columns}, id in (select id from listed) as "isListed" from seat where id = any(array(
         select id from listed union select seat_id from task where id = any($7::text[])
         union select id from seat where round_id = any($8::text[]))) order by position`,
      ...[...shown, named, whole.map((round) => round.id)],
    ),
    query<Task>(
      connection,
      `select ${tables.tasks.columns} from task where root_id = $1
       and (id in (select unnest($7::text[])) or seat_id in (${listedSeats})) order by sequence`,
      ...[...shown, named],
    ),
    query(connection, "commit"),
  ]);
  return {
    ...rootIn(row),
    variables,
    rounds: [...rounds],
    seats: seats.map(({ isListed: _, ...seat }) => seat),
    tasks: [...tasks],
    events,
    called: called.map((version) => version.id),
    extent: {
      /** The pending tasks and the seats that were asked for. The others are there for the checks. */
      listed: new Set([...listedTasks, ...seats.flatMap((seat) => (seat.isListed ? seat.id : []))]),
      rounds: latest,
      pendingTasks: pending?.count ?? 0,
      /** From this event on, none that a timeline tells is missing. */
      wholeFrom: start?.sequence ?? 0,
    },
  };
}

/** Each step's latest round: open ones first, then the newest. */
function latestRounds(rounds: Round[]): Round[] {
  const stepOf = ({ definitionId, step }: Round) => `${definitionId} ${step}`;
  const last = new Map<string, number>();
  for (const round of rounds) last.set(stepOf(round), Math.max(round.number, last.get(stepOf(round)) ?? 0));
  const closed = rounds.filter((round) => round.state !== "open" && round.number === last.get(stepOf(round)));
  return [...rounds.filter(({ state }) => state === "open"), ...closed.reverse()];
}
