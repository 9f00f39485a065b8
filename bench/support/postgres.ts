import assert from "node:assert/strict";
import postgres, { type Sql } from "postgres";
import { startPostgres } from "../../tests/support/postgres.js";
import { atEnd } from "./clean-up.ts";
import { parentOf } from "./usage.ts";

export interface Postgres {
  version: string;
  pid: number;
  /** An empty database, with a pool for the benchmark's own use. It is dropped when its row or side is done. */
  createDatabase(): Promise<{ url: string; sql: Sql }>;
}

/** One server for every side. Durability is PostgreSQL's default; the sizes are those of a small production server. */
export async function durablePostgres(): Promise<Postgres> {
  const server = await startPostgres({ durable: true, countsBuffers: true });
  atEnd(server.stop);
  const setup = postgres(server.url, { max: 1 });
  await setup`alter system set shared_buffers = '1GB'`;
  await setup`alter system set max_wal_size = '4GB'`;
  await setup.end();
  await server.whileDown("fast", () => {});

  const admin = connect(server.url, 1);
  const [found] = await admin<{ version: string; pid: number; durability: string[] }[]>`
    select split_part(current_setting('server_version'), ' ', 1) as version, pg_backend_pid() as pid,
      array[current_setting('fsync'), current_setting('synchronous_commit'), current_setting('full_page_writes')] as durability`;
  assert.ok(found);
  assert.deepEqual(found.durability, ["on", "on", "on"]);
  return {
    version: found.version,
    pid: parentOf(found.pid),
    async createDatabase() {
      const url = await server.createDatabase();
      // Or autovacuum would work on it while the next side is measured.
      atEnd(() => admin`drop database ${admin(new URL(url).pathname.slice(1))} with (force)`);
      return { url, sql: connect(url, 4) };
    },
  };
}

function connect(url: string, max: number): Sql {
  const sql = postgres(url, { max, onnotice() {} });
  atEnd(() => sql.end({ timeout: 1 }));
  return sql;
}

export async function countOf(rows: PromiseLike<readonly Record<string, unknown>[]>): Promise<number> {
  return Number((await rows)[0]?.count);
}
