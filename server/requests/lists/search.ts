import type { Fragment, Sql } from "postgres";
import { oversees, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import { type Page, type Position, pageOf, pageSize, positionAt } from "../../platform/paging.ts";
import { overseenValues, project } from "../projection.ts";
import { hasStatus, isMadeIn, type Lookup, lookUp } from "./search-index.ts";
import { type Term, termsOf } from "./search-terms.ts";
import { joined, namesOf, textsOf } from "./search-text.ts";
import { allOf, among, pageFrom, type Source, type Wanted } from "./shortlists.ts";

/** What was typed, read and looked up once for any number of lists. */
export interface Search {
  terms: Term[];
  index: Lookup;
}

/** `zone` is the one in which the reader sees dates. */
export async function searchFor(context: Context, typed: string, zone = context.settings.timeZone): Promise<Search> {
  const [{ text }] = await context.sql<[{ text: string }]>`select unaccented(${typed}) as text`;
  // An accent that stands alone leaves nothing.
  const terms = termsOf(text.trim() || typed, context.clock.now(), zone);
  return { terms, index: await lookUp(context, terms) };
}

/** A condition on `instance`: each term is its number, day or status, or is in its text or its people's names. */
function matches(sql: Sql, terms: Term[], values: Fragment, showsTaskName: Fragment) {
  const text = joined(sql, sql`${textsOf(sql, values, showsTaskName)} union all ${namesOf(sql, values)}`);
  const has = (term: Term) =>
    sql`(whole.text ~ ${term.pattern} or instance.number::text = ${term.number ?? ""} or ${isMadeIn(sql, term)}
      or ${hasStatus(sql, term, sql`whole.id`)})`;
  return sql`(select ${allOf(sql, terms.map(has))} from (select instance.id, ${text} as text offset 0) whole)`;
}

const matchesOverseen = (sql: Sql, { terms, index }: Search) =>
  sql`case when ${index.mayMatch} then ${matches(sql, terms, overseenValues(sql), sql`true`)} end`;

/** A page of requests for someone who oversees all that `wanted` allows. */
export async function searchOverseen(context: Context, typed: string, source: Source, wanted: Wanted) {
  const { sql } = context;
  if (!typed) return byIndex(sql, pageFrom(sql, source, wanted));
  const search = await searchFor(context, typed);
  const condition = sql`${wanted.condition} and ${matchesOverseen(sql, search)}`;
  const found: Position[] = [];
  for await (const { requestIds, ...period } of search.index.periods(wanted)) {
    const from = requestIds ? among(sql, sql`select unnest(${requestIds}::text[])`) : source;
    const limit = wanted.limit - found.length;
    found.push(...(await byIndex(sql, pageFrom(sql, from, { ...wanted, ...period, condition, limit }))));
    if (found.length === wanted.limit) break;
  }
  return found;
}

/** The same search for a list in any order, or a count: a condition on `instance`, and the candidates if they are few. */
export async function overseenMatching(context: Context, typed: string) {
  const search = await searchFor(context, typed);
  return { condition: matchesOverseen(context.sql, search), requestIds: await search.index.all() };
}

/** A part of someone's own list, newest first. */
export interface Part extends Pick<Wanted, "after" | "limit" | "since"> {
  /** On a row's request, as `instance`. */
  condition?: Fragment;
  /** The rows of these few requests, and those that are on the list under one of the `common` names. */
  only?: { requestIds: string[]; common: string[] };
}

interface Asked {
  search?: Search;
  after: Position;
  size: number;
  /** The names under which the index has the list's requests. */
  names: string[];
}

/** How many rows of a member's list are compared at once: at first, and at most. */
const [fewAtOnce, mostAtOnce] = [pageSize + 1, 500];

/** A page of someone's own list. What a member is shown differs by request, so their list is searched a part at a time. */
export async function searchedPage<Row extends Position & { requestId: string }>(
  context: Context,
  viewer: Viewer,
  { search, after, size, names }: Asked,
  read: (part: Part) => Promise<Row[]>,
): Promise<Page<Row>> {
  const paged = (rows: Row[]) => pageOf([...rows], size, ({ at, id }) => positionAt(at, id));
  if (!search) return paged(await read({ after, limit: size + 1 }));
  const { terms, index } = search;
  if (oversees(viewer)) {
    // As an integration, an admin completes tasks of requests that do not name them.
    const requestIds = await index.all();
    const only = requestIds && { requestIds, common: [] };
    return paged(await read({ after, limit: size + 1, only, condition: matchesOverseen(context.sql, search) }));
  }

  // The index knows hidden values too. So the newest rows are compared without it, and the last of them again with
  // what it finds: the same statements then run whether or not it has found anything.
  const newest = await read({ after, limit: fewAtOnce });
  const found = await matching(context, viewer, terms, newest);
  let last = newest[fewAtOnce - 1];
  if (!last || found.length > size) return paged(found);
  const only = await index.under(names);
  for (let limit = size + 1 - found.length; last && found.length <= size; limit = Math.min(2 * limit, mostAtOnce)) {
    const rows = await read({ after: last, limit, only, condition: index.mayMatch });
    found.push(...(await matching(context, viewer, terms, [last, ...rows])).filter((row) => row !== last));
    last = rows[limit - 1];
  }
  return paged(found);
}

/** The rows whose requests match in what this member is shown of them. */
async function matching<Row extends { requestId: string }>(
  context: Context,
  viewer: Viewer,
  terms: Term[],
  rows: Row[],
) {
  if (!rows.length) return [];
  const { sql } = context;
  const projections = await project(
    context,
    viewer,
    rows.map(({ requestId }) => requestId),
  );
  const isOwn = sql`(${viewer.id} in (assignee, actor) or ${viewer.id} = any(candidate_users)
    or candidate_groups && ${viewer.groups}::text[] and tenant = ${viewer.tenant})`;
  const found = await byIndex(
    sql,
    sql<{ id: string }[]>`select id from instance where id = any(${projections.requestIds}::text[])
    and ${matches(sql, terms, projections.searchedValues(viewer), isOwn)}`,
  );
  const ids = new Set(found.map(({ id }) => id));
  return rows.filter(({ requestId }) => ids.has(requestId));
}
