import type { Directory } from "../../engine/parts.ts";
import { query } from "../../engine/store/table.ts";

export const directory: Directory = {
  async membersOf(connection, tenant, group) {
    const text = `select person_id as id from membership where tenant = $1 and group_id = $2 order by person_id collate "C"`;
    return (await query<{ id: string }>(connection, text, tenant, group)).map(({ id }) => id);
  },
  async managerOf(connection, tenant, person) {
    const text = "select manager_id as id from person where tenant = $1 and id = $2";
    return (await query<{ id: string | null }>(connection, text, tenant, person))[0]?.id ?? null;
  },
};
