import { expect } from "vitest";
import { listAcrossTabs } from "../../server/requests/lists/inbox.ts";

/** All of someone's rows, of every tab and page. */
export async function inboxOf(context, viewer, filters) {
  const rows = [];
  for (let after; after !== null; ) {
    const page = await listAcrossTabs(context, viewer, { ...filters, after });
    rows.push(...page.items);
    after = page.next;
  }
  return rows;
}

/** Whoever may read a request for their part in it has it in a tab, and has no other. */
export async function expectEveryoneInATab(context) {
  const people = await context.sql`
    select name as id, tenant, array_agg(distinct root_id) as requests,
      array(select group_id from membership where person_id = name) as groups
    from (select tenant, root_id, name from participant where kind = 'person'
      union select tenant, root_id, person_id from participant join membership using (tenant)
      where kind = 'group' and group_id = name) part group by name, tenant`;
  expect(people.length).toBeGreaterThan(0);
  for (const { requests, ...person } of people) {
    const rows = await inboxOf(context, { ...person, roles: ["member"] });
    expect([...new Set(rows.map(({ request }) => request.id))].sort(), person.id).toEqual(requests.sort());
  }
}
