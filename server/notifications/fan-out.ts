import type { Sql } from "postgres";
import { newId } from "../../engine/base/ids.ts";
import { Table } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import { deliveriesChannel } from "../platform/wakeups.ts";
import { taskNameForAnyone } from "../requests/projection.ts";
import type { News } from "./outbox.ts";
import { type Delivery, finish } from "./queue.ts";
import { type Reader, readersOf } from "./readers.ts";

type Job = Delivery & { rootId: string; news: News; position: number };
type Told = Awaited<ReturnType<typeof notificationsOf>>[number]["row"];
type Queued = Partial<Record<"webhookId" | "notificationId" | "payload", string>> &
  Pick<Delivery, "id" | "lane" | "createdAt"> & { dueAt: Date };

const notifications = new Table<Told>("notification", {
  id: "text",
  personId: "text",
  taskId: "text",
  kind: "text",
  actor: "text",
  forId: "text",
  step: "text",
  status: "text",
  comment: "text",
  at: "timestamptz",
});

const queue = new Table<Queued>("delivery", {
  id: "text",
  lane: "text",
  webhookId: "text",
  notificationId: "text",
  payload: "text",
  createdAt: "timestamptz",
  dueAt: "timestamptz",
});

/**
 * Turns commands' news into notifications, mails and webhook calls. One transaction, across all the batch's requests,
 * stores these and deletes the news, so nobody is told twice.
 */
export async function fanOut(context: Context, deliveries: Delivery[], url: string): Promise<void> {
  const {
    sql,
    clock,
    live,
    engine: { wakeups },
  } = context;
  const jobs = deliveries.map(
    (job, position): Job => ({ ...job, position, rootId: String(job.rootId), news: JSON.parse(String(job.payload)) }),
  );
  const [told, calls] = await Promise.all([notificationsOf(context, jobs), callsOf(sql, jobs, url)]);
  const mails = told.flatMap(({ job, row, wantsMail }) =>
    context.settings.mail && wantsMail ? { job, row: { lane: "mail", notificationId: row.id } } : [],
  );
  const queued = [...mails, ...calls].map(({ job, row }) => ({
    job,
    row: { ...row, id: newId(), createdAt: job.createdAt, dueAt: clock.now() },
  }));
  await sql.begin(async (transaction) => {
    const finished = await finish(transaction, jobs);
    const own = <Row>(made: { job: Job; row: Row }[]) =>
      made.map(({ job: { id, tenant, rootId }, row }): [{ tenant: string; id: string }, Row[]] => [
        { tenant, id: rootId },
        finished.has(id) ? [row] : [],
      ]);
    for (const statement of notifications.writeEach(transaction, own(told))) await statement;
    for (const statement of queue.writeEach(transaction, own(queued))) await statement;
  });
  for (const { job } of told) live.announce(job.rootId);
  if (queued.length) wakeups.announce(deliveriesChannel);
}

async function notificationsOf(context: Context, jobs: Job[]) {
  const notices = jobs.flatMap((job) => job.news.notices.map((notice) => ({ job, notice })));
  const tellings = notices.map(({ job: { rootId, tenant, news }, notice }) => ({
    ...notice,
    rootId,
    tenant,
    actor: news.actor,
  }));
  const readers = tellings.length ? await readersOf(context, tellings) : [];
  const seen = new Set<string>();
  const told = [];
  // In the order of the commands, and within a command in the order that `readersOf` gives.
  const heard = readers.flatMap((reader) => {
    const found = notices[reader.notice];
    return found ? { reader, ...found } : [];
  });
  for (const { reader, job, notice } of heard.sort((a, b) => a.job.position - b.job.position)) {
    const { kind, task: taskId, status, comment, once } = notice;
    // A step can open many tasks at once for the same people.
    const ofStep = JSON.stringify([job.id, reader.person, kind, reader.step]);
    // The readers were found before any of these notifications was stored.
    const ofTask = JSON.stringify([taskId, reader.person, kind]);
    if (seen.has(ofStep) || (once && seen.has(ofTask))) continue;
    seen.add(ofStep).add(ofTask);
    const row = { id: newId(), personId: reader.person, forId: reader.for, actor: job.news.actor, at: job.createdAt };
    const step = await stepName(context, reader);
    told.push({ job, row: { ...row, kind, taskId, status, comment, step }, wantsMail: reader.wantsMail });
  }
  return told;
}

/** A subtask's name is what a person typed. */
async function stepName({ engine: { repository } }: Context, reader: Reader): Promise<string | null> {
  const { definitionId, step, taskName, isSubtask } = reader;
  if (definitionId === null || step === null || isSubtask) return taskName;
  const { model } = await repository.compiled(definitionId);
  return taskNameForAnyone(model, step, taskName);
}

async function callsOf(sql: Sql, jobs: Job[], url: string) {
  const webhooks = await sql<{ id: string; tenant: string; events: string[] }[]>`
    select id, tenant, events from webhook
    where disabled_at is null and tenant = any(${[...new Set(jobs.map(({ tenant }) => tenant))]}::text[])`;
  if (!webhooks.length) return [];
  const requests = await sql`
    select instance.id, number::text, process.key as process, business_key as "businessKey", requester
    from instance join definition on definition.id = definition_id join process on process.id = process_id
    where instance.id = any(${jobs.map(({ rootId }) => rootId)}::text[])`;
  const about = new Map(requests.map((request) => [request.id, request]));
  return jobs.flatMap((job) => {
    const request = { ...about.get(job.rootId), url: `${url}/requests/${job.rootId}` };
    return job.news.events.flatMap(({ type, data }) => {
      const payload = JSON.stringify({ type, timestamp: job.createdAt, data: { request, ...data } });
      return webhooks
        .filter(({ tenant, events }) => tenant === job.tenant && events.includes(type))
        .map(({ id }) => ({ job, row: { lane: id, webhookId: id, payload } }));
    });
  });
}
