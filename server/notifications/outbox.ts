import { newId } from "../../engine/base/ids.ts";
import type { Commit, Outbox } from "../../engine/host.ts";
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
  select id, tenant, "rootId", 'fan-out', payload, at, at
  from json_to_recordset($1::text::json) as news(id text, tenant text, "rootId" text, payload text, at timestamptz, types text[])
  where types is null or exists (select from webhook where tenant = news.tenant and events && types) returning id`;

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
  return (connection, commits) => {
    const rows = commits.flatMap(rowOf);
    if (!rows.length) return undefined;
    const statement = query(connection, insert, JSON.stringify(rows));
    return { statement, committed: (stored) => stored.length > 0 && wake() };
  };
}

/** With `types`, the row is stored only if a webhook wants one of them. */
function rowOf(commit: Commit) {
  const history = commit.events.map(({ event }) => event);
  const notices = noticesOf(history, commit);
  const closed = new Set(commit.tasks.filter(({ closedAt }) => closedAt).map(({ id }) => id));
  const events = history
    .flatMap(webhookEventOf)
    .filter(({ type, data }) => !(type === "task.opened" && closed.has(String(data.task))));
  const [first] = history;
  if (!first || !(notices.length || events.length)) return [];

  const { id: rootId, tenant } = commit.instance;
  const news: News = { actor: first.actor, notices, events };
  const types = notices.length ? undefined : [...new Set(events.map(({ type }) => type))];
  return { id: newId(), tenant, rootId, payload: JSON.stringify(news), at: first.at, types };
}
