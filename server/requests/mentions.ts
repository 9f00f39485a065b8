import { z } from "zod";
import { mentionsIn } from "../../common/mention-text.ts";
import { unaccented } from "../../common/unaccented.ts";
import { peopleWith } from "../directory/search.ts";
import { requireVisible, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference, text } from "../platform/input.ts";
import { nameSql } from "../platform/language.ts";
import { readsAnyway } from "./sight/parts.ts";

// Whom a comment mentions while it is being written. The command gets their ids, and never reads the text for them.

export interface Mentioned {
  id: string;
  name: string;
  department: string | null;
  /** They cannot read the request, and a mention would let them. */
  gainsAccess: boolean;
}

export interface MentionsRead {
  mentioned: Mentioned[];
  /** The words after an @ that name nobody, or several people. */
  unknown: string[];
  suggested: Mentioned[];
}

const reading = z.strictObject({
  requestId: reference,
  comment: text(5000),
  /** What stands between an @ and the caret. */
  typing: text(100).optional(),
  /** Those who were chosen from the list, which settles a name that several have. */
  picked: z.array(reference).max(200),
});

const mostSuggested = 4;
const mostMentioned = 50;

/** A name must end where a word does, except beside Chinese, which leaves no space. */
function beginsWith(text: string, name: string): boolean {
  const seam = `${name.at(-1)}${text[name.length] ?? ""}`;
  return text.startsWith(name) && (/\p{Script=Han}/u.test(seam) || !/^.[\p{L}\p{N}]/u.test(seam));
}

export async function readMentions(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof reading>,
): Promise<MentionsRead> {
  const { sql } = context;
  const { requestId, comment, typing, picked } = parseInput(reading, input);
  const { tenant } = await requireVisible(context, viewer, { requestId });
  const columns = sql`person.id, ${nameSql(context, "person")} as name,
    (select ${nameSql(context, "department")} from department where id = department_id) as department, not ${readsAnyway(sql, requestId)} as "gainsAccess"`;
  const names = sql`array_remove(array[person.name, person.other_name, person.id], null)`;
  const isColleague = sql`person.kind = 'person' and active and person.tenant = ${tenant}`;

  async function personAt({ rest, word }: ReturnType<typeof mentionsIn>[number]) {
    const found = await sql<(Mentioned & { names: string[] })[]>`select ${columns}, ${names} as names
      from ${peopleWith(sql, word)} where ${isColleague}
      and exists (select from unnest(${names}) each where unaccented(${rest}) ^@ unaccented(each))`;
    const typed = unaccented(rest);
    const lengthOf = (name: string) => (beginsWith(typed, name) ? name.length : 0);
    const fits = found.map(({ names, ...person }) => ({
      person,
      length: Math.max(...names.map(unaccented).map(lengthOf)),
    }));
    const longest = Math.max(1, ...fits.map(({ length }) => length));
    const people = fits.filter(({ length }) => length === longest).map(({ person }) => person);
    return people.length > 1 ? people.filter(({ id }) => picked.includes(id)) : people;
  }

  const mentioned = new Map<string, Mentioned>();
  const unknown = new Set<string>();
  for (const [place, mention] of mentionsIn(comment).entries()) {
    const people = place < mostMentioned ? await personAt(mention) : [];
    for (const person of people) mentioned.set(person.id, person);
    if (!people.length) unknown.add(mention.shown);
  }

  // Those who take part come first, and with nothing typed nobody else does.
  const takingPart = sql`array(select name from participant where root_id = ${requestId} and kind = 'person')`;
  const suggested =
    typing === undefined
      ? []
      : await sql<Mentioned[]>`select ${columns} from (
          select * from ${peopleWith(sql, typing)} where ${isColleague} and id <> ${viewer.id}
            and ${typing ? sql`true` : sql`id = any(${takingPart})`}
          order by id <> all(${takingPart}), not unaccented(name) ^@ unaccented(${typing}), name, id limit ${mostSuggested}) person`;
  return { mentioned: [...mentioned.values()], unknown: [...unknown], suggested: [...suggested] };
}
