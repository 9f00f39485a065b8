import type { Directory } from "../../engine/parts.ts";
import { query } from "../../engine/store/table.ts";
import { managerOf } from "./reporting-lines.ts";

export const directory: Directory = {
  async membersOf(connection, tenant, group) {
    const text = `select id from membership join person on id = person_id
      where membership.tenant = $1 and group_id = $2 and kind = 'person' and active order by id collate "C"`;
    return (await query<{ id: string }>(connection, text, tenant, group)).map(({ id }) => id);
  },
  managerOf,
};
