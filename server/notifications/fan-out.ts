import type { Sql } from "postgres";
import { v7 as newId } from "uuid";
import { Table } from "../../engine/store/table.ts";
import type { Context } from "../context.ts";
import type { News } from "./outbox.ts";
import { type Delivery, deliveriesChannel, finish } from "./queue.ts";
import { type Reader, readersOf } from "./readers.ts";

type Root = { id: string; tenant: string };
type Told = Awaited<ReturnType<typeof notificationsOf>>[number]["row"];
type Queued = Partial<Record<"webhookId" | "notificationId" | "payload", string>> &
  Pick<Delivery, "id" | "lane" | "createdAt"> & { dueAt: Date };

const notifications = new Table<Told>("notification", {
  ...{ id: "text", personId: "text", taskId: "text", kind: "text", actor: "text", forId: "text" },
  ...{ step: "text", status: "text", comment: "text", at: "timestamptz" },
});

const deliveries = new Table<Queued>("delivery", {
  ...{ id: "text", lane: "text", webhookId: "text", notificationId: "text", payload: "text" },
  ...{ createdAt: "timestamptz", dueAt: "timestamptz" },
});

/** Turns a command's news into notifications, mails and calls. They replace its job in one transaction, so once only. */
export async function fanOut(context: Context, job: Delivery, url: string): Promise<void> {
  const { sql, clock, live, wakeups } = context;
  const news: News = JSON.parse(String(job.payload));
  const root = { id: String(job.rootId), tenant: job.tenant };
  const told = await notificationsOf(context, news, root, job.createdAt);
  const mails = told.flatMap(({ row, wantsMail }) =>
    context.mail && wantsMail ? { lane: "mail", notificationId: row.id } : [],
  );
  const calls = await callsOf(sql, news, root, job.createdAt, url);
  const queued = [...mails, ...calls].map((each) => ({
    ...each,
    id: newId(),
    createdAt: job.createdAt,
    dueAt: clock.now(),
  }));
  const rows = told.map(({ row }) => row);
  await sql.begin(async (transaction) => {
    if (!(await finish(transaction, job))) return;
    for (const statement of notifications.write(transaction, root, rows)) await statement;
    for (const statement of deliveries.write(transaction, root, queued)) await statement;
  });
  if (rows.length) live.announce(root.id);
  if (queued.length) wakeups.announce(deliveriesChannel);
}

async function notificationsOf(context: Context, news: News, root: Root, at: Date) {
  const readers = news.notices.length ? await readersOf(context, news, root) : [];
  const seen = new Set<string>();
  const told = [];
  for (const reader of readers) {
    const notice = news.notices[reader.notice];
    // A step can open many tasks at once for the same people.
    const key = JSON.stringify([reader.person, notice?.kind, reader.step]);
    if (!notice || seen.has(key)) continue;
    seen.add(key);
    const { kind, task: taskId, status, comment } = notice;
    const row = { id: newId(), personId: reader.person, forId: reader.for, actor: news.actor, at };
    const step = await stepName(context, reader);
    told.push({ row: { ...row, kind, taskId, status, comment, step }, wantsMail: reader.wantsMail });
  }
  return told;
}

/** Only as the model or a person spelled it: a name that an expression made can quote a hidden field. */
async function stepName({ repository }: Context, reader: Reader): Promise<string | null> {
  const { definitionId, step, taskName, isSubtask } = reader;
  if (definitionId === null || step === null || isSubtask) return taskName;
  const { model } = await repository.compiled(definitionId);
  return model.nodes.get(step)?.name === taskName ? taskName : null;
}

async function callsOf(sql: Sql, { events }: News, { id, tenant }: Root, at: Date, url: string) {
  const types = events.map(({ type }) => type);
  const webhooks = await sql<{ id: string; events: string[] }[]>`
    select id, events from webhook where tenant = ${tenant} and events && ${types}::text[]`;
  if (!webhooks.length) return [];
  const [about] = await sql`
    select instance.id, number::text, process.key as process, business_key as "businessKey", requester
    from instance join definition on definition.id = definition_id join process on process.id = process_id
    where instance.id = ${id}`;
  const request = { ...about, url: `${url}/requests/${id}` };
  return events.flatMap(({ type, data }) => {
    const payload = JSON.stringify({ type, timestamp: at, data: { request, ...data } });
    return webhooks.flatMap(({ id, events }) => (events.includes(type) ? { lane: id, webhookId: id, payload } : []));
  });
}
