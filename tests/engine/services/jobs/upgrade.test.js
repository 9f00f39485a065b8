import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createEngine, migrate } from "../../../../engine/index.ts";
import { onEachDatabase } from "../../../support/databases.js";
import { refusalOf, Story } from "../../../support/office.js";

const first = "20261225173611_first";

onEachDatabase((database) => {
  test("a request that was in mid-vote before there were jobs finishes, with Ana's vote counted", async () => {
    const { sql } = database;
    const run = (path) => sql.unsafe(readFileSync(path, "utf8")).simple();
    await sql`alter schema public rename to discarded`;
    await sql`create schema public`;
    await sql`alter table discarded._prisma_migrations set schema public`;
    await sql`drop schema discarded cascade`;
    await sql`delete from _prisma_migrations where migration_name <> ${first}`;
    await run(`prisma/migrations/${first}/migration.sql`);
    await run("tests/engine/services/jobs/fixtures/mid-vote.sql");

    await migrate(sql);
    const engine = createEngine({ sql });
    const [{ id }] = await sql`select id from instance`;
    const budget = new Story(engine, id);
    await engine.suspend({ requestId: id });
    await engine.resume({ requestId: id });
    expect(await refusalOf(budget.approve("ana"))).toMatchObject({ code: "task-closed" });
    await budget.approve("cy");
    await budget.complete("clerk");
    expect(await budget.states()).toEqual(["ana approved", "ben not-needed", "cy approved"]);
    expect(await budget.read()).toMatchObject({ status: "approved", variables: { amount: 9007199254740993n } });
    expect(await engine.start({ process: "budget", variables: { users: ["ana", "ben"] } })).toMatchObject({
      status: "running",
    });
  });
});
