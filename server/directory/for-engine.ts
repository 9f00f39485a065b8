import type { Directory } from "../../engine/parts.ts";
import { query } from "../../engine/store/table.ts";

export const directory: Directory = {
  async membersOf(connection, tenant, group) {
    const text = `select id from membership join person on id = person_id
      where membership.tenant = $1 and group_id = $2 and kind = 'person' order by id collate "C"`;
    return (await query<{ id: string }>(connection, text, tenant, group)).map(({ id }) => id);
  },
  async managerOf(connection, tenant, person) {
    const text = "select manager_id as id from person where tenant = $1 and id = $2";
    return (await query<{ id: string | null }>(connection, text, tenant, person))[0]?.id ?? null;
  },
};
