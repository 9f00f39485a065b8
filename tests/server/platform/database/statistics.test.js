import { expect, test } from "vitest";
import { analyzeGrown } from "../../../../server/platform/database/statistics.ts";
import { onEachDatabase } from "../../../support/databases.js";

onEachDatabase((database) => {
  test("a statement that was planned on a small table follows the index once that has grown", async () => {
    const sql = await database.sql.reserve();
    const grow = (from, to) =>
      sql`insert into note select id, 'text' from generate_series(${from}::int, ${to}::int) id`;
    const plan = async () => (await sql.unsafe("explain execute find(1)"))[0]["QUERY PLAN"];
    try {
      await sql`create table note (id int primary key, body text)`;
      await grow(1, 5);
      await sql`analyze note`;
      await sql.unsafe("prepare find(int) as select * from note where id = $1");
      // After five runs, PostgreSQL keeps one plan.
      for (let run = 0; run < 6; run++) await plan();
      await grow(6, 20_000);
      expect(await plan()).toMatch(/^Seq Scan/);

      expect(await analyzeGrown(sql)).toEqual(["note"]);
      expect(await plan()).toMatch(/^Index Scan/);
      await grow(20_001, 30_000);
      expect(await analyzeGrown(sql)).toEqual([]);
    } finally {
      await sql.unsafe("deallocate find; drop table note");
      sql.release();
    }
  });
});
