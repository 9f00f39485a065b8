import { Lines } from "../../engine/host.ts";
import type { Context } from "./context.ts";
import type { Database } from "./database/open.ts";
import { purposes } from "./database/pool.ts";
import { prismaOver } from "./database/prisma.ts";

/** Work whose cost grows with the data. Each kind has a few connections of its own, so it takes none that a vote needs. */
export type Lane = "reports" | "searches" | "files";

export type Lanes = ReturnType<typeof lanesOver>;

export function lanesOver({ poolFor, schema, embedded }: Database) {
  const open = (lane: Lane) => {
    const sql = poolFor?.(lane);
    const { max, queue } = purposes[lane];
    // The embedded database has one connection for all. A vote then waits for a statement of each lane, and no more.
    const line = new Lines(embedded ? 1 : max, queue * 1000);
    return { line, pools: sql && { sql, prisma: prismaOver(sql, { schema }) } };
  };
  const opened: Partial<Record<Lane, ReturnType<typeof open>>> = {};
  return (lane: Lane) => {
    opened[lane] ??= open(lane);
    return opened[lane];
  };
}

/** For work that takes turns by a rule of its own. */
export const onLane = (context: Context, lane: Lane): Context => ({ ...context, ...context.lanes(lane).pools });

/** What `work` leaves to be streamed afterwards gives up its turn, and still uses the lane's connections. */
export function inLane<Result>(context: Context, lane: Lane, work: (context: Context) => Result | Promise<Result>) {
  return context.lanes(lane).line.inTurn(lane, async () => work(onLane(context, lane)));
}
