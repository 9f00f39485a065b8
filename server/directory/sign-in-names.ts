import { Refusal } from "../../engine/base/refusal.ts";
import type { Prisma } from "../platform/database/generated/client.ts";
import { inParts } from "../platform/pacing.ts";

// A sign-in name is one in any letter case or width. The rule is two functions of the database, `name_key` and
// `stored_name`, so that any query can ask it. Twins from before the rule are each found by their exact spelling.

type Database = Prisma.TransactionClient;

/** Each name as its account spells it. A name that nobody has stays as it is. */
export async function storedNames(database: Database, names: string[]): Promise<string[]> {
  const rows = await database.$queryRaw<{ id: string }[]>`
    select stored_name(name) as id from unnest(${names}::text[]) with ordinality as given(name, place) order by place`;
  return rows.map(({ id }) => id);
}

export async function storedName<Name extends string | null | undefined>(database: Database, name: Name) {
  return (name ? (await storedNames(database, [name]))[0] : name) as Name extends string ? string : Name;
}

export interface NameLookup {
  /** The same for every way of writing the name. */
  key: string;
  /** The account, of any tenant or kind, that has it. */
  holder: string | null;
}

export async function lookUpNames(database: Database, names: string[]): Promise<Map<string, NameLookup>> {
  const rows = await inParts(
    names,
    (part) => database.$queryRaw<(NameLookup & { given: string })[]>`
    select given, key, (select id from unnest(names_with_key(key)) id order by id <> given, id limit 1) as holder
    from unnest(${part}::text[]) given, name_key(given) key`,
  );
  return new Map(rows.map((row) => [row.given, row]));
}

/** Under the directory's lock. */
export async function requireFreeName(database: Database, id: string): Promise<void> {
  const holder = (await lookUpNames(database, [id])).get(id)?.holder;
  if (!holder) return;
  const reason = holder === id ? "" : " Letter case and width make no difference.";
  throw new Refusal("already-exists", `The id "${id}" is taken.${reason}`, { id });
}
