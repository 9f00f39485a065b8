import type { Fragment, Sql, TransactionSql } from "postgres";
import { engineSql } from "../../../engine/host.ts";
import { peopleLike } from "../../directory/search.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import type { Position } from "../../platform/paging.ts";
import { searchableValues } from "../projection.ts";
import { isLabelled, labelVersions, versionsOf } from "./search-labels.ts";
import type { Term } from "./search-terms.ts";
import { joined, peopleInValues, textsOf } from "./search-text.ts";
import { allOf, unionOf } from "./shortlists.ts";

// Narrows a search to the requests that may match, for any list. It knows nothing of who may see what, so what it finds
// is only ever compared again. A command just notes its request in `search_backlog`, and a search includes all of those.

/** More candidates than this are not worth sorting: the term is common, and the list itself soon has a page of it. */
const mostCandidates = 200;
const mostPeople = 500;
/** A longer backlog is that of an upgrade, and searches do without the index until it is worked off. */
const longestBacklog = 5000;
/** A `tsvector` holds 1 MB, and each byte is in three grams. A longer request stays in the backlog. */
const mostBytes = 300_000;
const indexedAtOnce = 200;

const dayMs = 86_400_000;
/** The lengths of `search_periods`, in days. */
const periodDays = [1, 4, 16, 64, 256];

/** A span of requests' starts, with those in it that may match. Without `requestIds`, any may. */
interface Period {
  after: Position;
  since?: Date;
  requestIds?: string[];
}

/** A condition on a row with `started_at`: the term names that day. */
export function isMadeIn(sql: Sql, { spans }: Term) {
  if (!spans.length) return sql`false`;
  const ranges = spans.map(({ from, until }) => `[${from.toISOString()},${until.toISOString()})`);
  return sql`started_at <@ ${`{${ranges}}`}::text::tstzmultirange`;
}

/** A condition: the term names the request's status, which changes too often to be in the index. */
export const hasStatus = (sql: Sql, { status }: Term, requestId: Fragment) =>
  status ? sql`(select ${sql.unsafe(engineSql.status)} = ${status} from instance where id = ${requestId})` : sql`false`;

/** The keys of `search_periods` for the days that a term names. */
function daysOf({ spans }: Term): number[] {
  return spans.flatMap(({ from, until }) => {
    const first = Math.floor(+from / dayMs);
    return Array.from({ length: Math.ceil(+until / dayMs) - first }, (_, day) => (first + day) * 10);
  });
}

/** A condition on `search_entry` that its index answers: it has the grams of a needle of each term. */
const hasGrams = (sql: Sql, terms: Term[]) => sql`search_grams(text) @@ (
  select string_agg((select '(' || string_agg(search_query(needle)::text, ' | ') || ')'
    from json_array_elements_text(needles) needle), ' & ')::tsquery
  from json_array_elements(${JSON.stringify(terms.map(({ needles }) => needles))}::text::json) needles)`;

const versionsIn = (sql: Sql, notes: Fragment) =>
  sql`select version.* from (${notes}) note (id) cross join lateral (${versionsOf(sql, sql`note.id`)}) version`;

export type Lookup = Awaited<ReturnType<typeof lookUp>>;

export async function lookUp(context: Context, all: Term[]) {
  const { sql } = context;
  const numbers = all.flatMap(({ number }) => number ?? []);
  const notes = await sql<{ id: string }[]>`(select root_id as id from search_backlog limit ${longestBacklog + 1})
    union all select id from instance where number = any(${numbers}::text[]::bigint[])`;
  const unindexed = notes.map(({ id }) => id);
  const isCaughtUp = unindexed.length <= longestBacklog;
  await labelVersions(
    context,
    isCaughtUp ? versionsIn(sql, sql`select unnest(${unindexed}::text[])`) : sql`select id from definition`,
  );

  const terms: (Term & { people: string[] })[] = [];
  for (const term of all) {
    const people = await peopleLike(sql, term.text, mostPeople + 1);
    // What is in the names of so many narrows nothing.
    if (people.length <= mostPeople) terms.push({ ...term, people });
  }
  const [longest] = isCaughtUp ? terms.filter(({ status }) => !status) : [];
  const hasTerms = allOf(
    sql,
    terms.map(
      (term) => sql`(text ~ ${term.pattern} or people && ${term.people}::text[] or ${isMadeIn(sql, term)}
      or ${hasStatus(sql, term, sql`search_entry.root_id`)})`,
    ),
  );

  /** Conditions that the index answers, one of which each match meets. */
  function waysTo(longest: (typeof terms)[number]): Fragment[] {
    const inTextAlone = terms.filter(({ people, spans, status }) => !people.length && !spans.length && !status);
    if (inTextAlone.length) return [hasGrams(sql, inTextAlone)];
    return [
      hasGrams(sql, [longest]),
      ...(longest.people.length ? [sql`people && ${longest.people}::text[]`] : []),
      ...(longest.spans.length ? [sql`search_periods(started_at) && ${daysOf(longest)}::int[]`] : []),
    ];
  }

  async function candidates(within: Fragment): Promise<string[] | undefined> {
    if (!longest) return undefined;
    // The `case` keeps the planner from looking the other terms up in place of this way.
    const entries = (way: Fragment) =>
      sql`select root_id as id from search_entry where ${way} and ${within} and case when ${hasTerms} then true end`;
    const query = sql<{ id: string }[]>`${unionOf(sql, waysTo(longest).map(entries))} limit ${mostCandidates + 1}`;
    const found = await byIndex(sql, query, { bitmaps: true });
    return found.length > mostCandidates ? undefined : [...new Set([...found.map(({ id }) => id), ...unindexed])];
  }

  return {
    /** A condition on `instance` that is cheap to ask of many, for when a list is read without candidates. */
    mayMatch: isCaughtUp
      ? sql`(instance.id = any(${unindexed}::text[])
          or (select ${hasTerms} from search_entry where search_entry.root_id = instance.id))`
      : sql`true`,

    /** Undefined if they are many. */
    all: () => candidates(sql`true`),

    /**
     * For a list whose requests each have one of these in `people`: a person's id, `group:<id>`, `mine:<id>` or
     * `copied:<id>`. It gives the candidates under some of them, and the others, under which the term is `common`.
     */
    async under(names: string[]): Promise<{ requestIds: string[]; common: string[] }> {
      const all = await candidates(sql`people && ${names}::text[]`);
      if (all || names.length === 1) return { requestIds: all ?? [], common: all ? [] : names };
      const each = new Map<string, string[] | undefined>();
      for (const name of names) each.set(name, await candidates(sql`people && ${[name]}::text[]`));
      const requestIds = [...new Set([...each.values()].flatMap((ids) => ids ?? []))];
      return { requestIds, common: names.filter((name) => !each.get(name)) };
    },

    /** For a list in the order of requests' starts. Many candidates come in periods, each four times the one before. */
    async *periods({ after, since }: Omit<Period, "requestIds">): AsyncGenerator<Period> {
      const requestIds = await candidates(sql`true`);
      if (requestIds || !longest) return yield { after, since, requestIds };
      const [newest] = await byIndex(
        sql,
        sql<{ at: Date }[]>`
        select started_at as at from instance where started_at <= ${after.at}::timestamptz order by started_at desc limit 1`,
      );
      if (!newest) return;
      let end = after;
      for (const [length, days] of periodDays.entries()) {
        const previous = Math.floor(+newest.at / dayMs / days) - 1;
        const start = new Date(Math.max(previous * days * dayMs, since ? +since : -Infinity));
        const keys = [previous, previous + 1].map((period) => period * 10 + length);
        const within = sql`search_periods(started_at) && ${keys}::int[] and started_at <= ${end.at}::timestamptz`;
        yield { after: end, since: start, requestIds: await candidates(within) };
        if (since && start <= since) return;
        end = { at: start, id: "" };
      }
      yield { after: end, since, requestIds: await candidates(sql`started_at <= ${end.at}::timestamptz`) };
    },
  };
}

export const hasBacklog = (sql: Sql) => sql`exists (select from search_backlog where not is_too_long)`;

const firstNotes = (sql: Sql) =>
  sql`select ctid, root_id from search_backlog where not is_too_long limit ${indexedAtOnce}`;

/** Comes before `indexBacklog`, which leaves a request in the backlog until its versions have their labels. */
export const labelBacklog = (context: Context) =>
  labelVersions(context, versionsIn(context.sql, context.sql`select root_id from (${firstNotes(context.sql)}) notes`));

/**
 * Indexes a part of the backlog. One statement reads the values and takes their notes out, so a command that it does
 * not see keeps its own note.
 */
export async function indexBacklog(sql: Sql, transaction: TransactionSql): Promise<void> {
  const values = searchableValues(sql);
  await byIndex(
    transaction,
    transaction`
    with notes as materialized (${firstNotes(sql)}), sized as (
      select id, coalesce((select sum(octet_length(stored)) from (${values}) value), 0) as size
      from (select distinct root_id from notes) instance (id)
      where not exists (select from (${versionsOf(sql, sql`instance.id`)}) version where not ${isLabelled(sql, sql`version.definition_id`)})
    ), written as materialized (
      select id, case when size <= ${mostBytes} then (
        select ${joined(sql, textsOf(sql, values, sql`true`))} from instance where instance.id = running.id) end as text
      from (select *, sum(size) filter (where size <= ${mostBytes}) over (order by id) as total from sized) running
      where size > ${mostBytes} or total <= ${2 * mostBytes}
    ), batch as materialized (
      select *, coalesce(octet_length(text) > ${mostBytes}, true) as is_too_long from written
    ), taken as (
      delete from search_backlog where ctid = any(array(select ctid from notes where root_id = any(array(select id from batch))))
    ), kept as (
      insert into search_backlog select id, true from batch
      where is_too_long and not exists (select from search_backlog note where note.is_too_long and root_id = batch.id)
    )
    insert into search_entry (root_id, started_at, text, people)
    select instance.id, started_at, batch.text,
      array(select case kind when 'person' then '' else kind || ':' end || name from participant where root_id = instance.id
        union select name from other_part where root_id = instance.id and not name ^@ 'group:'
        union select id from (${peopleInValues(sql, values)}) named (id) where exists (select from person where person.id = named.id)
        union select 'mine:' || requester where requester is not null order by 1)
    from batch join instance on instance.id = batch.id where not is_too_long
    on conflict (root_id) do update set text = excluded.text, people = excluded.people
      where (search_entry.text, search_entry.people) <> (excluded.text, excluded.people)`,
  );
}
