import type { Fragment, Sql } from "postgres";
import { isKnownIn } from "../../directory/names.ts";
import { oversees, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import { containing } from "../../platform/input.ts";
import { type Page, type Position, pageOf, pageSize, positionAt } from "../../platform/paging.ts";
import { hasAnyValueLike, project } from "../projection.ts";
import { lookUp } from "./search-index.ts";
import { among, pageFrom, type Source, type Wanted } from "./shortlists.ts";

/** A condition on `instance`: its number, its process, someone who takes part, or a value. */
function matches(sql: Sql, search: string, hasValueLike: (pattern: string) => Fragment) {
  const pattern = containing(search);
  return sql`(instance.number::text = ${search.replace(/^#/, "")}
    or (select name from definition where id = instance.definition_id) ilike ${pattern}
    or exists (select from participant where root_id = instance.id and kind = 'person'
      and (select (person.name ilike ${pattern} or person.id ilike ${pattern}) and ${isKnownIn(sql, sql`instance.tenant`)}
        from person where person.id = participant.name) offset 0)
    or ${hasValueLike(pattern)})`;
}

const matchesOverseen = (sql: Sql, search: string) => matches(sql, search, (pattern) => hasAnyValueLike(sql, pattern));

/** A page of requests for someone who oversees all that `wanted` allows. */
export async function searchOverseen({ sql }: Context, search: string, source: Source, wanted: Wanted) {
  if (!search) return byIndex(sql, pageFrom(sql, source, wanted));
  const index = await lookUp(sql, search);
  const condition = sql`${wanted.condition} and case when ${index.mayMatch} then ${matchesOverseen(sql, search)} end`;
  const found: Position[] = [];
  for await (const { requestIds, ...period } of index.periods(wanted)) {
    const from = requestIds ? among(sql, sql`select unnest(${requestIds}::text[])`) : source;
    const limit = wanted.limit - found.length;
    found.push(...(await byIndex(sql, pageFrom(sql, from, { ...wanted, ...period, condition, limit }))));
    if (found.length === wanted.limit) break;
  }
  return found;
}

/** The same search for a list in any order, or a count: a condition on `instance`, and the candidates if they are few. */
export async function overseenMatching({ sql }: Context, search: string) {
  const index = await lookUp(sql, search);
  const condition = sql`case when ${index.mayMatch} then ${matchesOverseen(sql, search)} end`;
  return { condition, requestIds: await index.all() };
}

/** A part of someone's own list, newest first. */
export interface Part extends Pick<Wanted, "after" | "limit"> {
  /** On a row's request, as `instance`. */
  condition?: Fragment;
  /** The rows of these few requests, and those that are on the list under one of the `common` names. */
  only?: { requestIds: string[]; common: string[] };
}

interface Search {
  search: string;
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
  { search, after, size, names }: Search,
  read: (part: Part) => Promise<Row[]>,
): Promise<Page<Row>> {
  const { sql } = context;
  const paged = (rows: Row[]) => pageOf([...rows], size, ({ at, id }) => positionAt(at, id));
  if (!search) return paged(await read({ after, limit: size + 1 }));
  if (oversees(viewer)) {
    const index = await lookUp(sql, search);
    const condition = sql`case when ${index.mayMatch} then ${matchesOverseen(sql, search)} end`;
    // As an integration, an admin completes tasks of requests that do not name them.
    const requestIds = await index.all();
    const only = requestIds && { requestIds, common: [] };
    return paged(await read({ after, limit: size + 1, only, condition }));
  }

  // The index knows hidden values too. So the newest rows are compared without it, and the last of them again with
  // what it finds: the same statements then run whether or not it has found anything.
  const newest = await read({ after, limit: fewAtOnce });
  const found = await matching(context, viewer, search, newest);
  let last = newest[fewAtOnce - 1];
  if (!last || found.length > size) return paged(found);
  const index = await lookUp(sql, search);
  const only = await index.under(names);
  for (let limit = size + 1 - found.length; last && found.length <= size; limit = Math.min(2 * limit, mostAtOnce)) {
    const rows = await read({ after: last, limit, only, condition: index.mayMatch });
    found.push(...(await matching(context, viewer, search, [last, ...rows])).filter((row) => row !== last));
    last = rows[limit - 1];
  }
  return paged(found);
}

/** The rows whose requests match in what this member is shown of them. */
async function matching<Row extends { requestId: string }>(
  context: Context,
  viewer: Viewer,
  search: string,
  rows: Row[],
) {
  const { sql } = context;
  const projections = await project(
    context,
    viewer,
    rows.map(({ requestId }) => requestId),
  );
  const found = await byIndex(
    sql,
    sql<{ id: string }[]>`select id from instance where id = any(${projections.requestIds}::text[])
    and ${matches(sql, search, (pattern) => projections.hasValueLike(viewer, pattern))}`,
  );
  const ids = new Set(found.map(({ id }) => id));
  return rows.filter(({ requestId }) => ids.has(requestId));
}
