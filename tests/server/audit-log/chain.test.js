import { expect, test } from "vitest";
import { chained } from "../../../engine/base/hashes.ts";
import { audit, auditStatement } from "../../../server/audit-log/write.ts";
import { useApi } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";

onEachDatabase((database) => {
  const api = useApi(database, {});
  const entry = (tenant, more) => ({ tenant, actor: "admin", action: "person.changed", subject: "王芳", ...more });
  const stored = (tenant) => database.sql`select * from audit_entry where tenant = ${tenant} order by sequence`;

  test("entries that are written at once form one chain for each tenant", async () => {
    const { context } = api;
    await Promise.all(
      [1, 2, 3].flatMap(() => [
        context.prisma.$transaction((transaction) => audit(context, transaction, [entry("a"), entry("b"), entry("a")])),
        database.sql.begin((transaction) => auditStatement(context, transaction, [entry("b"), entry("a")])),
      ]),
    );
    const rows = await stored("a");
    expect(rows.map(({ sequence }) => sequence)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(rows.map(({ hash }) => hash)).toEqual(rows.map(({ text }, index) => chained(rows[index - 1]?.hash, text)));
    for (const statement of ["delete from audit_entry", "update audit_entry set actor = null", "truncate audit_entry"])
      await expect(database.sql.unsafe(statement)).rejects.toThrow("append-only");
  });

  test("an entry keeps only what differs, and a change of nothing leaves none", async () => {
    const before = { name: "Fang", roles: ["admin"] };
    await audit(api.context, api.context.prisma, [
      entry("c", { before, after: before }),
      entry("c", { before, after: { ...before, roles: ["member"] } }),
    ]);
    const changes = (await stored("c")).map(({ text }) => JSON.parse(text).changes);
    expect(changes).toEqual([{ roles: { before: ["admin"], after: ["member"] } }]);
  });
});
