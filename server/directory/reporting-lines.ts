import { type Connection, query } from "../../engine/host.ts";

// Whom a person answers to. Each takes a connection, so that the engine can ask inside a command's transaction.

/** From the direct manager up to the top, passing over anyone who is deactivated. */
export async function managerChainOf(connection: Connection, tenant: string, person: string): Promise<string[]> {
  const text = `with recursive chain as (
      select id, manager_id, active, 0 as level from person where tenant = $1 and id = $2
      union all select person.id, person.manager_id, person.active, level + 1
      from chain join person on person.id = chain.manager_id
    ) cycle id set is_loop using path
    select id from chain where level > 0 and active and not is_loop order by level`;
  return (await query<{ id: string }>(connection, text, tenant, person)).map(({ id }) => id);
}

export async function managerOf(connection: Connection, tenant: string, person: string): Promise<string | null> {
  return (await managerChainOf(connection, tenant, person))[0] ?? null;
}

/** The nearest active head at or above the person's department. A head's own is therefore the next one up. */
export async function departmentHeadOf(connection: Connection, tenant: string, person: string): Promise<string | null> {
  const text = `with recursive above as (
      select department.id, parent_id, head_id, 0 as level
      from person join department on department.id = department_id where person.tenant = $1 and person.id = $2
      union all select department.id, department.parent_id, department.head_id, level + 1
      from above join department on department.id = above.parent_id
    ) cycle id set is_loop using path
    select head.id from above join person head on head.id = head_id
    where head.active and head.id <> $2 order by level limit 1`;
  return (await query<{ id: string }>(connection, text, tenant, person))[0]?.id ?? null;
}
