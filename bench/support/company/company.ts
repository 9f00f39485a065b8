import type { Sql } from "postgres";
import { clockOver } from "../../../engine/base/clock.ts";
import { migrate } from "../../../engine/store/migrate.ts";
import { audit } from "../../../server/audit-log/write.ts";
import { createContext } from "../../../server/boot/context.ts";
import { Courier } from "../../../server/notifications/courier.ts";
import { forgetOldNotifications } from "../../../server/notifications/list.ts";
import { serverPool } from "../../../server/platform/database/pool.ts";
import { sweepLists } from "../../../server/requests/lists/sweep.ts";
import { password } from "../../workload.ts";
import { type Copy, copyRequests, slotMs } from "./copies.ts";
import { addDirectory, auditEntriesOf, staff, teamName, teamSize } from "./people.ts";
import { kinds, modelsOf } from "./processes.ts";
import { play, requestsIn, stories } from "./stories.ts";

export interface Size {
  people: number;
  processes: number;
  /** A multiple of 100. A fifth of them are running, with 30 open tasks to each 100 requests. */
  requests: number;
}

export const big: Size = { people: 10_000, processes: 300, requests: 200_000 };

/** Who to look at the company as. They all have the workload's password. */
export const viewers = { ...staff, member: `${teamName(0)}-5`, manager: `${teamName(0)}-0` };

const dayMs = 86_400_000;

/**
 * Fills an empty database with a sample company's year. Nobody in it exists. `sql` must be a superuser's, with no deadline.
 * Nothing is analysed or vacuumed.
 */
export async function fillCompany({ url, sql }: { url: string; sql: Sql }, size: Size): Promise<void> {
  const teams = Math.ceil(size.people / teamSize);
  const sets = Math.ceil(size.processes / kinds.length);
  const madeAt = new Date((Math.floor(Date.now() / slotMs) - 1) * slotMs);
  const before = (days: number, count: number) =>
    Array.from({ length: count }, (_, index) => {
      const slots = Math.ceil((((count - index) / count) * days * dayMs) / slotMs);
      return new Date(+madeAt - slots * slotMs);
    });

  let time = +madeAt - 366 * dayMs;
  const pool = serverPool(url, { purpose: "upkeep" });
  await migrate(pool);
  const database = { sql: pool, embedded: false, close: async () => {} };
  const context = createContext({ database, secret: password, now: () => new Date(time++) });
  try {
    await addDirectory(sql, teams);
    for (const xml of modelsOf(sets)) await context.engine.deploy({ bytes: Buffer.from(xml) });
    await sql`update process set everyone_may_start = key <> 'legal-review', allow_override = true`;
    for (const [turn, at] of before(365, size.requests / 100).entries()) {
      time = +at;
      await audit(context, context.prisma, auditEntriesOf(teams, turn));
    }

    time = +madeAt;
    const courier = new Courier(context, { url: "http://localhost" });
    const batches = [];
    for (const [name, told] of Object.entries(stories)) {
      batches.push(await play(context, told));
      await courier.deliverDue();
      if (name === "ended") await sql`update notification set read_at = at`;
    }
    await sql`update person set active = false where id = ${staff.leaver}`;
    // The copies take the originals' entries in the shortlists and the search index with them.
    await sweepLists(context, { settledAfterMs: 0 });

    const repeats = size.requests / requestsIn([...stories.ended, ...stories.open]) - 1;
    // What is still running began in the last six weeks.
    const copies = [before(365, repeats), before(42, repeats), before(42, 4)].flatMap((times, batch) =>
      times.map((at, index): Copy => ({ batch, at, team: (index + 1) % teams, set: (index + 1) % sets })),
    );
    await copyRequests(sql, batches, madeAt, copies);
    await sweepLists({ ...context, sql, clock: clockOver(() => new Date()) });
    await forgetOldNotifications({ ...context, sql });
  } finally {
    context.live.close();
    await pool.end();
  }
}
