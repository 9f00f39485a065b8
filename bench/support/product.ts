import type { Sql } from "postgres";
import type { Engine } from "../../engine/index.ts";
import { migrate } from "../../engine/store/migrate.ts";
import { createContext } from "../../server/boot/context.ts";
import { hashPassword, passwordCost } from "../../server/directory/passwords.ts";
import type { Context } from "../../server/platform/context.ts";
import { serverPool } from "../../server/platform/database/pool.ts";
import { countersignModel } from "../model.ts";
import { clerk, type Motion, password, requester, votesNeeded } from "../workload.ts";
import { atEnd } from "./clean-up.ts";
import { countOf } from "./postgres.ts";

/** Hashing is slow on purpose, so the sample people share one hash. */
export async function addPeople(sql: Sql, ids: string[]): Promise<void> {
  await sql`insert into person (id, name, roles, password_hash)
    select id, id, '{member}', ${await hashPassword(password, passwordCost)} from unnest(${[...new Set(ids)]}::text[]) id`;
}

export async function publish(engine: Engine, motion: Motion): Promise<void> {
  await engine.deploy({ bytes: Buffer.from(countersignModel(motion)) });
}

export function poolOn(url: string): Sql {
  const sql = serverPool(url);
  atEnd(() => sql.end({ timeout: 1 }));
  return sql;
}

/** The product's use cases in this process, with these motions published. It runs no worker. */
export async function productOn(url: string, motions: Motion[]): Promise<Context> {
  const sql = poolOn(url);
  await migrate(sql);
  const context = createContext({ database: { sql, embedded: false, close: async () => {} }, secret: password });
  atEnd(async () => context.live.close());
  await addPeople(sql, [requester, clerk, ...motions.flatMap(({ members }) => members)]);
  for (const motion of motions) await publish(context.engine, motion);
  return context;
}

export function countApproved(sql: Sql, motion: Motion): Promise<number> {
  return countOf(sql`select count(*) from instance where status = 'approved' and id in (
    select root_id from task group by root_id
    having count(*) filter (where state = 'approved' and actor = assignee) = ${votesNeeded(motion)}
      and count(*) filter (where step = 'pay' and state = 'completed') = 1)`);
}
