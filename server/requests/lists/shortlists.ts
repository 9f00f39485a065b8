import type { Fragment, Sql } from "postgres";
import { rowsBy } from "../../platform/database/by-index.ts";
import type { Position } from "../../platform/paging.ts";

// The table `shortlist` keeps, in a page's order, what no index on the engine's tables can. A list may hold too much and
// never too little: triggers add whatever may belong, every reader asks the rule itself, and `sweep.ts` takes out the rest.
//
//   offered, offered-to-group   open tasks that nobody holds, by candidate
//   copied                      requests, by who was copied or mentioned
//   failed, returned            requests
//   due, overdue                the requests of open tasks: by due date, and once that has passed by their start
//   doubtful, unowned           requests that may need an owner: before and after the sweep has looked
//   contested                   those offered to a group that others than the requester may be barred from
//   stranded                    requests whose paths may all wait at joins, for `monitoring/stranded.ts`
//   changed, changed-group      people and groups who may no longer be able to act

export type RequestShortlist = "failed" | "returned" | "overdue" | "doubtful" | "unowned";

/** A group's `name` in the table. */
export const groupKey = (tenant: string, group: string) => `${tenant} ${group}`;

/** One page of requests, newest first. */
export interface Wanted {
  after: Position;
  limit: number;
  /** No request that started earlier. */
  since?: Date;
  /** On `instance`. It alone decides what is on the page, and a `Source` only says where to look. */
  condition: Fragment;
  /** A query of the ids of versions, if the condition allows no others. */
  versions?: Fragment;
}

/** Gives a query of `at` and `id` that has at least the wanted page. */
export type Source = (wanted: Wanted) => Fragment;

/** `rows` has the columns `at` and `id`. With an index in that order, no more of it is read than the page takes. */
export function firstOf(sql: Sql, rows: Fragment, { after, since, limit, condition }: Wanted) {
  return sql`(select found.at, found.id from (
      select distinct at, id from (${rows}) listed where (at, id) < (${after.at}::timestamptz, ${after.id})
      ${since ? sql`and at >= ${since}::timestamptz` : sql``} order by at desc, id desc) found
    cross join lateral (select from ${rowsBy(sql, "instance", sql`id = found.id`)} where ${condition} offset 0) wanted
    order by found.at desc, found.id desc limit ${limit})`;
}

/** A page of each version. `rows` may name `version.id`. */
export const ofEachVersion = (sql: Sql, versions: Fragment, rows: Fragment, wanted: Wanted) =>
  sql`(select page.* from (${versions}) version (id) cross join lateral ${firstOf(sql, rows, wanted)} page)`;

export function shortlisted(sql: Sql, list: RequestShortlist): Source {
  const rows = sql`select at, id from shortlist where list = ${list}`;
  return (wanted) =>
    wanted.versions
      ? ofEachVersion(sql, wanted.versions, sql`${rows} and definition_id = version.id`, wanted)
      : firstOf(sql, sql`${rows} and name = ''`, wanted);
}

/** For a query of request ids that are few, because all of them are read and sorted. */
export const among =
  (sql: Sql, ids: Fragment): Source =>
  (wanted) =>
    firstOf(
      sql,
      sql`select (select started_at from instance where instance.id = few.id) as at, id from (${ids}) few (id) offset 0`,
      wanted,
    );

export const unionOf = (sql: Sql, queries: Fragment[]) => queries.reduce((all, each) => sql`${all} union all ${each}`);

export const allOf = (sql: Sql, conditions: Fragment[]) =>
  conditions.reduce((all, each) => sql`${all} and ${each}`, sql`true`);

export const anyOf =
  (sql: Sql, ...sources: Source[]): Source =>
  (wanted) =>
    unionOf(
      sql,
      sources.map((source) => source(wanted)),
    );

export const overdueRequests = (sql: Sql, now: Date) =>
  anyOf(
    sql,
    shortlisted(sql, "overdue"),
    among(sql, sql`select id from shortlist where list = 'due' and name = '' and at <= ${now}::timestamptz`),
  );

/** The wanted page, and no more. Run it with `byIndex`. */
export const pageFrom = (sql: Sql, source: Source, wanted: Wanted) =>
  sql<
    Position[]
  >`select distinct at, id from (${source(wanted)}) pages order by at desc, id desc limit ${wanted.limit}`;
