import { newId } from "../../engine/base/ids.ts";
import type { HistoryEvent, Outbox } from "../../engine/host.ts";
import { query } from "../../engine/host.ts";
import { type Notice, noticesOf } from "./notices.ts";
import { type WebhookEvent, webhookEventOf } from "./webhook-events.ts";

/** All that one command has to tell. */
export interface News {
  actor: string | null;
  notices: Notice[];
  events: WebhookEvent[];
}

const insert = `insert into delivery (id, tenant, root_id, lane, payload, created_at, due_at)
  select $1, $2, $3, 'fan-out', $4, $5::timestamptz, $5::timestamptz
  where $6::bool or exists (select from webhook where tenant = $2 and events && $7::text[]) returning id`;

/** Under load, news waits for this long to be handled together with more. */
export const gatherMs = 100;

/** Calls `wake` at once, and then at most once in each `gatherMs`. */
function sparingly(wake: () => void): () => void {
  let state: "idle" | "resting" | "wanted" = "idle";
  const call = () => {
    state = "resting";
    wake();
    setTimeout(() => {
      if (state === "wanted") call();
      else state = "idle";
    }, gatherMs).unref();
  };
  return () => {
    if (state === "idle") call();
    else state = "wanted";
  };
}

/** At most one row for a command, however many people and endpoints will hear of it. */
export function outboxOf(wakeCourier: () => void): Outbox {
  const wake = sparingly(wakeCourier);
  return (connection, changes) => {
    const history = changes.events.map(({ text }): HistoryEvent => JSON.parse(text));
    const notices = noticesOf(history, changes);
    const closed = new Set(changes.tasks.filter(({ closedAt }) => closedAt).map(({ id }) => id));
    const events = history
      .flatMap(webhookEventOf)
      .filter(({ type, data }) => !(type === "task.opened" && closed.has(String(data.task))));
    const [first] = history;
    if (!first || !(notices.length || events.length)) return undefined;
    const { id, tenant } = changes.instance;
    const news: News = { actor: first.actor, notices, events };
    const types = [...new Set(events.map(({ type }) => type))];
    const values = [newId(), tenant, id, JSON.stringify(news), new Date(first.at), notices.length > 0, types];
    return { statement: query(connection, insert, ...values), committed: (rows) => rows.length > 0 && wake() };
  };
}
