import { type Connection, query } from "./table.ts";

/** The running requests in which someone has a task or a seat, or had one that a rule has passed on. */
export async function requestsDependingOn(connection: Connection, person: string): Promise<string[]> {
  const text = `
    select root_id as id from task where state = 'open' and assignee = $1
    union select root_id from task where state = 'open' and owner = $1
    union select root_id from task
      where (state = 'waiting' or state = 'open' and held_for is not null) and array[assignee, owner, held_for] @> array[$1]
    union select root_id from seat where state = 'waiting' and holder = $1
    order by id`;
  return (await query<{ id: string }>(connection, text, person)).map(({ id }) => id);
}

/**
 * The running requests whose later steps may ask the person: those of these versions, those with the id in a variable,
 * and those in which the person is someone's successor.
 */
export async function requestsThatMayAsk(connection: Connection, person: string, definitionIds: string[]) {
  const text = `
    select id from instance where status = 'running' and (definition_id = any($2::text[])
      or state->'successors' @> jsonb_build_array(jsonb_build_object('to', $1::text))
      or exists (select from variable where root_id = instance.id and live and strpos(text, $1) > 0 and text ~ $3 offset 0))
    union select root_id from called_instance where status = 'running' and definition_id = any($2::text[])`;
  const asWord = `(^|[[",\\s])${person.replace(/[^\p{L}\p{N}]/gu, "\\$&")}($|[]",\\s])`;
  return (await query<{ id: string }>(connection, text, person, definitionIds, asWord)).map(({ id }) => id);
}
