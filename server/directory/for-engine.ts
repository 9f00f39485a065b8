import type { Directory } from "../../engine/host.ts";
import { query } from "../../engine/host.ts";
import { departmentHeadOf, managerChainOf, managerOf } from "./reporting-lines.ts";

export const directory: Directory = {
  async membersOf(connection, tenant, group) {
    const text = `select id from membership join person on id = person_id
      where membership.tenant = $1 and group_id = $2 and kind = 'person' and active order by id collate "C"`;
    return (await query<{ id: string }>(connection, text, tenant, group)).map(({ id }) => id);
  },
  managerOf,
  departmentHeadOf,

  async activeAmong(connection, tenant, people) {
    const text = `select id from person where id = any($2::text[]) and kind = 'person' and active
      and (tenant = $1 or tenant = '' and 'admin' = any(roles))`;
    return (await query<{ id: string }>(connection, text, tenant, people)).map(({ id }) => id);
  },

  /**
   * A leaver's seat goes to their stand-in, then their manager. A stand-in's own request goes up the chain.
   * A stand-in whom the requester named for someone else counts as none.
   */
  async substitutesFor(connection, tenant, people, { requester, now, together }) {
    // The subquery hides the list's length from the planner, which would otherwise plan anew for every step that opens.
    const read = () =>
      query<{ id: string; active: boolean; standIns: string[] }>(
        connection,
        `select * from (
         select id, active, array(
           select stand_in_id from stand_in join person standing on standing.id = stand_in_id
           where person_id = person.id and starts_at <= $3::timestamptz and ends_at > $3::timestamptz and standing.active
             and (created_by = person_id or created_by is distinct from $4::text)
           order by starts_at, stand_in.id) as "standIns"
         from person where tenant = $1 and id = any((select $2::text[])::text[])) found
       where not active or "standIns" = array[$4::text]`,
        ...[tenant, people, now, requester],
      );
    const absent = await (together ? together(read) : read());
    const substitutes = new Map<string, string[]>();
    for (const { id, active, standIns } of absent) {
      const chain = await managerChainOf(connection, tenant, id);
      substitutes.set(
        id,
        active ? chain.filter((manager) => manager !== requester) : [...standIns, ...chain.slice(0, 1)],
      );
    }
    return substitutes;
  },

  async calendarOf(connection, tenant) {
    const days = await query<{ day: string; working: boolean }>(
      connection,
      "select day, working from calendar_day where tenant = $1",
      tenant,
    );
    return new Map(days.map(({ day, working }) => [day, working]));
  },
};
