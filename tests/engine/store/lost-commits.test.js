import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { expect, inject, onTestFinished, test } from "vitest";
import { migrate } from "../../../engine/index.ts";
import { assemble } from "../../../engine/services/engine.ts";
import { serverPool } from "../../../server/platform/database/pool.ts";
import { committee, policy } from "../../support/models.js";
import { Story } from "../../support/office.js";
import { startPostgres } from "../../support/postgres.js";

// A standby that was behind, or a restored copy, gives the numbers of the lost transactions to new ones.
test.runIf(inject("postgresUrl"))(
  "a node that remembers a vote which the database has lost neither shows nor counts it",
  { timeout: 60_000 },
  async () => {
    const server = await startPostgres();
    onTestFinished(() => server.stop());
    const sql = serverPool(server.url);
    onTestFinished(() => sql.end());
    await migrate(sql);
    const [own, other] = [assemble({ sql }).engine, assemble({ sql }).engine];
    await own.deploy({ bytes: Buffer.from(committee("budget", policy("count", { count: 2 }))) });
    const { id } = await own.start({ process: "budget", variables: { users: ["ana", "ben", "cy", "dee"] } });
    const [here, there] = [new Story(own, id), new Story(other, id)];
    const transaction = async () => (await sql`select xmin::text from instance`)[0].xmin;

    await server.whileDown("fast", (data) => execFileSync("cp", ["-a", data, `${data}-standby`]));
    await here.approve("ana");
    const lost = await transaction();
    await server.whileDown("fast", (data) => {
      renameSync(data, `${data}-lost`);
      renameSync(`${data}-standby`, data);
    });
    await there.reject("ben");
    expect(await transaction()).toBe(lost);

    expect.soft(await here.states()).toEqual(["ana open", "ben rejected", "cy open", "dee open"]);
    await here.approve("cy");
    expect(await there.verdicts()).toEqual([]);
    expect(await there.states()).toEqual(["ana open", "ben rejected", "cy approved", "dee open"]);
  },
);
