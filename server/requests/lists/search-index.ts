import type { Fragment, Sql, TransactionSql } from "postgres";
import { peopleLike } from "../../directory/search.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import { containing } from "../../platform/input.ts";
import type { Position } from "../../platform/paging.ts";
import { searchableValues } from "../projection.ts";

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

export async function lookUp(sql: Sql, search: string) {
  const pattern = containing(search);
  const number = /^#?(\d{1,18})$/.exec(search)?.[1] ?? null;
  const people = await peopleLike(sql, search, mostPeople + 1);
  const notes = await sql<{ id: string }[]>`(select root_id as id from search_backlog limit ${longestBacklog + 1})
    union all select id from instance where number = ${number}::text::bigint`;
  const unindexed = notes.map(({ id }) => id);
  const isUsable = people.length <= mostPeople && unindexed.length <= longestBacklog;

  async function candidates(within: Fragment): Promise<string[] | undefined> {
    if (!isUsable) return undefined;
    const entries = (match: Fragment) => sql`select root_id as id from search_entry where ${match} and ${within}`;
    const byText = entries(sql`search_grams(text) @@ search_query(${search}) and text ilike ${pattern}`);
    const byPeople = people.length ? sql`union all ${entries(sql`people && ${people}::text[]`)}` : sql``;
    const query = sql<{ id: string }[]>`${byText} ${byPeople} limit ${mostCandidates + 1}`;
    const found = await byIndex(sql, query, { bitmaps: true });
    return found.length > mostCandidates ? undefined : [...new Set([...found.map(({ id }) => id), ...unindexed])];
  }

  return {
    /** A condition on `instance` that is cheap to ask of many, for when a list is read without candidates. */
    mayMatch: isUsable
      ? sql`(instance.id = any(${unindexed}::text[]) or (select text ilike ${pattern} or people && ${people}::text[]
          from search_entry where search_entry.root_id = instance.id))`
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
      if (requestIds || !isUsable) return yield { after, since, requestIds };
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

/**
 * Indexes a part of the backlog. One statement reads the values and takes their notes out, so a command that it does
 * not see keeps its own note.
 */
export async function indexBacklog(sql: Sql, transaction: TransactionSql): Promise<void> {
  await byIndex(
    transaction,
    transaction`
    with notes as materialized (
      select ctid, root_id from search_backlog where not is_too_long limit ${indexedAtOnce}
    ), sized as (
      select id, coalesce((select sum(size) from (${searchableValues(sql)}) value), 0) as size
      from (select distinct root_id from notes) instance (id)
    ), batch as materialized (
      select id, size > ${mostBytes} as is_too_long from (
        select *, sum(size) filter (where size <= ${mostBytes}) over (order by id) as total from sized) running
      where size > ${mostBytes} or total <= ${2 * mostBytes}
    ), taken as (
      delete from search_backlog where ctid = any(array(select ctid from notes where root_id = any(array(select id from batch))))
    ), kept as (
      insert into search_backlog select id, true from batch
      where is_too_long and not exists (select from search_backlog note where note.is_too_long and root_id = batch.id)
    )
    insert into search_entry (root_id, started_at, text, people)
    select id, started_at,
      concat_ws(' ', (select left(name, 10000) from definition where id = definition_id),
        (select string_agg(distinct text, ' ') from (${searchableValues(sql)}) value)),
      array(select case kind when 'person' then '' else kind || ':' end || name from participant where root_id = instance.id
        union all select 'mine:' || requester where requester is not null order by 1)
    from instance where id = any(array(select id from batch where not is_too_long))
    on conflict (root_id) do update set text = excluded.text, people = excluded.people
      where (search_entry.text, search_entry.people) <> (excluded.text, excluded.people)`,
  );
}
