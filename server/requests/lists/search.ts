import type { Fragment, Sql } from "postgres";
import { oversees, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { containing } from "../../platform/input.ts";
import { type Page, type Position, pageOf, positionAt } from "../../platform/paging.ts";
import { hasAnyValueLike, project } from "../projection.ts";

/** A condition on `instance`: its number, its process, someone who takes part, or a value. */
function matches(sql: Sql, search: string, hasValueLike: (pattern: string) => Fragment) {
  const pattern = containing(search);
  return sql`(instance.number::text = ${search.replace(/^#/, "")}
    or exists (select from definition where id = instance.definition_id and name ilike ${pattern})
    or exists (select from participant join person on participant.kind = 'person' and person.id = participant.name
               where root_id = instance.id and (person.name ilike ${pattern} or person.id ilike ${pattern}))
    or ${hasValueLike(pattern)})`;
}

/** A condition on `instance`, for someone who oversees it. */
export const matchesOverseen = (sql: Sql, search: string) =>
  search ? matches(sql, search, (pattern) => hasAnyValueLike(sql, pattern)) : sql`true`;

/** Gives at most `limit` of a list's rows, newest first. `condition` is on a row's request, as `instance`. */
type Reading<Row> = (after: Position, limit: number, condition?: Fragment) => PromiseLike<Row[]>;

const searchedAtOnce = 500;

/** A page of someone's own list. What a member is shown differs by request, so their list is searched a part at a time. */
export async function searchedPage<Row extends Position & { requestId: string }>(
  context: Context,
  viewer: Viewer,
  { search, after, size }: { search: string; after: Position; size: number },
  read: Reading<Row>,
): Promise<Page<Row>> {
  const { sql } = context;
  const paged = (rows: Row[]) => pageOf([...rows], size, ({ at, id }) => positionAt(at, id));
  if (!search) return paged(await read(after, size + 1));
  if (oversees(viewer)) return paged(await read(after, size + 1, matchesOverseen(sql, search)));

  const found: Row[] = [];
  for (let from: Position | undefined = after; from && found.length <= size; ) {
    const rows: Row[] = await read(from, searchedAtOnce);
    const projections = await project(
      context,
      viewer,
      rows.map(({ requestId }) => requestId),
    );
    const matching = await sql<
      { id: string }[]
    >`select id from instance where id = any(${projections.requestIds}::text[])
      and ${matches(sql, search, (pattern) => projections.hasValueLike(viewer, pattern))}`;
    const ids = new Set(matching.map(({ id }) => id));
    found.push(...rows.filter(({ requestId }) => ids.has(requestId)));
    from = rows[searchedAtOnce - 1];
  }
  return paged(found);
}
