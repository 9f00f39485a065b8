import { expect, test } from "vitest";
import { finish } from "../../../server/notifications/queue.ts";
import { onPostgres } from "../../support/databases.js";

const idOf = (number) => `delivery-${String(number).padStart(27, "0")}`;

async function pagesRead(sql) {
  const [{ pages }] = await sql`
    select sum(pg_stat_get_xact_blocks_fetched(oid))::int as pages from pg_class
    where oid = 'delivery'::regclass or oid in (select indexrelid from pg_index where indrelid = 'delivery'::regclass)`;
  return pages;
}

onPostgres((database) => {
  test("finishing a delivery reads a few pages, though the queue was empty when it was analyzed", async () => {
    const { sql } = database;
    const queue = (from, count) => {
      const ids = Array.from({ length: count }, (_, index) => idOf(from + index));
      return sql`insert into delivery (id, tenant, lane, payload, created_at, due_at)
        select id, '', 'fan-out', repeat('news', 200), now(), now() from unnest(${ids}::text[]) id returning id`;
    };
    await sql`alter table delivery set (autovacuum_enabled = off)`;
    await queue(0, 1000);
    await sql`delete from delivery`;
    await sql`analyze delivery`;
    const batch = (await queue(1000, 5000)).slice(-2);

    const pages = await sql.begin(async (transaction) => {
      const before = await pagesRead(transaction);
      expect((await finish(transaction, batch)).size).toBe(batch.length);
      return (await pagesRead(transaction)) - before;
    });
    expect(pages / batch.length).toBeLessThan(10);
  });
});
