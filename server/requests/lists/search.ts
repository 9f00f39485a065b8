import type { Fragment, Sql } from "postgres";
import { oversees, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { byIndex } from "../../platform/database/by-index.ts";
import { containing } from "../../platform/input.ts";
import { type Page, type Position, pageOf, positionAt } from "../../platform/paging.ts";
import { hasAnyValueLike, project } from "../projection.ts";
import { lookUp } from "./search-index.ts";
import { among, pageFrom, type Source, type Wanted } from "./shortlists.ts";

/** A condition on `instance`: its number, its process, someone who takes part, or a value. */
function matches(sql: Sql, search: string, hasValueLike: (pattern: string) => Fragment) {
  const pattern = containing(search);
  return sql`(instance.number::text = ${search.replace(/^#/, "")}
    or (select name from definition where id = instance.definition_id) ilike ${pattern}
    or exists (select from participant where root_id = instance.id and kind = 'person'
      and (select person.name ilike ${pattern} or person.id ilike ${pattern} from person where person.id = participant.name) offset 0)
    or ${hasValueLike(pattern)})`;
}

const matchesOverseen = (sql: Sql, search: string) => matches(sql, search, (pattern) => hasAnyValueLike(sql, pattern));

/** A page of requests for someone who oversees all that `wanted` allows. */
export async function searchOverseen({ sql }: Context, search: string, source: Source, wanted: Wanted) {
  if (!search) return byIndex(sql, pageFrom(sql, source, wanted));
  const condition = sql`${wanted.condition} and ${matchesOverseen(sql, search)}`;
  const found: Position[] = [];
  for await (const { requestIds, ...period } of (await lookUp(sql, search)).periods(wanted)) {
    const from = requestIds ? among(sql, sql`select unnest(${requestIds}::text[])`) : source;
    const limit = wanted.limit - found.length;
    found.push(...(await byIndex(sql, pageFrom(sql, from, { ...wanted, ...period, condition, limit }))));
    if (found.length === wanted.limit) break;
  }
  return found;
}

/** A part of someone's own list, newest first. */
export interface Part extends Pick<Wanted, "after" | "limit"> {
  /** On a row's request, as `instance`. */
  condition?: Fragment;
  /** Only the rows of these few requests. */
  requestIds?: string[];
}

interface Search {
  search: string;
  after: Position;
  size: number;
  /** Whether a member is named in every request of the list. In To do they may only be in its group, or stand in. */
  takesPart: boolean;
}

/** How many rows of a member's list are compared at once: at first, and at most. */
const [fewAtOnce, mostAtOnce] = [40, 500];

/** A page of someone's own list. What a member is shown differs by request, so their list is searched a part at a time. */
export async function searchedPage<Row extends Position & { requestId: string }>(
  context: Context,
  viewer: Viewer,
  { search, after, size, takesPart }: Search,
  read: (part: Part) => Promise<Row[]>,
): Promise<Page<Row>> {
  const { sql } = context;
  const paged = (rows: Row[]) => pageOf([...rows], size, ({ at, id }) => positionAt(at, id));
  if (!search) return paged(await read({ after, limit: size + 1 }));
  if (oversees(viewer)) {
    const requestIds = await (await lookUp(sql, search)).all();
    return paged(await read({ after, limit: size + 1, requestIds, condition: matchesOverseen(sql, search) }));
  }

  // The index knows hidden values too. So the newest rows are compared without it, and the last of them again with
  // what it finds: the same statements then run whether or not it has found anything.
  const newest = await read({ after, limit: fewAtOnce });
  const found = await matching(context, viewer, search, newest);
  let last = newest[fewAtOnce - 1];
  const requestIds =
    last && found.length <= size ? await (await lookUp(sql, search, takesPart ? viewer.id : undefined)).all() : [];
  for (let limit = fewAtOnce; last && found.length <= size; limit = Math.min(2 * limit, mostAtOnce)) {
    const rows = await read({ after: last, limit, requestIds });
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
