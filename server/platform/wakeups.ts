import { randomUUID } from "node:crypto";
import type { Sql } from "postgres";
import { everyChannel, type Wakeups } from "../../engine/host.ts";
import { log } from "./log.ts";

const channel = "countersign_work";

/** Wakes the couriers, for a new notification, mail or webhook call. */
export const deliveriesChannel = "deliveries";

/** Carries wake-ups between the nodes on one PostgreSQL server. Like live updates, they are sent after the commit. */
export async function shareWakeups(sql: Sql, wakeups: Wakeups): Promise<void> {
  const node = randomUUID();
  const waiting = new Set<string>();
  let isSending = false;

  // One statement at a time, so that under load many commits share it.
  const send = async () => {
    isSending = true;
    while (waiting.size) {
      const payloads = [...waiting].map((name) => node + name);
      waiting.clear();
      await sql`select pg_notify(${channel}, payload) from unnest(${payloads}::text[]) payload`.catch((err) =>
        log.warn({ err }, "Other nodes were not woken; they look for work by themselves"),
      );
    }
    isSending = false;
  };
  wakeups.broadcast = (name) => {
    waiting.add(name);
    if (!isSending) void send();
  };
  const hear = (payload: string) => payload.startsWith(node) || wakeups.ring(payload.slice(node.length));
  // The last argument also runs after a reconnection, in which wake-ups may have been lost.
  await sql.listen(channel, hear, () => wakeups.ring(everyChannel));
}
