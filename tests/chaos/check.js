// Compares what is stored, and what was sent out, with what the clients were told. It shares no code with the product.
import { createHash } from "node:crypto";
import { incidentsOf } from "./faults.js";
import { pauseMs } from "./load.js";

const published = ["request-started", "task-opened", "task-decided", "request-ended"];
export const webhookEvents = published.map((type) => type.replace("-", "."));

/** Two nodes' readings of the database's clock differ by the time that a query takes. A skewed clock is ten minutes off. */
const toleranceMs = 250;
/** Three, and as many again for attempts that another fault has excused. */
const mostDeaths = 6;

export const isKiller = ({ trap }) => trap === "memory" || trap === "loop";

export const saysNoOutcome = (error) => error.includes("ended with no outcome");

/** Sorts the webhook calls and mails by request, each of them once. */
export function postOf({ receiver, mailbox }) {
  const byRequest = new Map();
  const of = (id) => byRequest.get(id) ?? byRequest.set(id, { calls: [], mails: [], approvalMails: [] }).get(id);
  return (id) => {
    for (const { body, headers, at } of receiver.take()) {
      const { request, sequence } = JSON.parse(body).data;
      of(request.id).calls.push({
        sequence,
        at,
        id: headers["webhook-id"],
        signedAt: headers["webhook-timestamp"] * 1000,
      });
    }
    for (const { subject, text, messageId } of mailbox.take()) {
      const list = subject.includes("has every approval") ? "approvalMails" : "mails";
      of(/\/requests\/([\w-]+)/.exec(text)?.[1])[list].push(messageId);
    }
    return of(id);
  };
}

/** All that is known of one request. It reads through the API. */
export async function recordOf(id, { node, told, seen, post }) {
  const sent = told.requests.get(id);
  const [{ status, tasks }, pack, incidents] = await Promise.all([
    node.app.ok("GET", `/requests/${id}`),
    node.app.ok("GET", `/requests/${id}/audit-pack`),
    isKiller(sent) ? incidentsOf(node, id) : [],
  ]);
  const head = pack.events.reduce(
    (hash, { text }) => createHash("sha256").update(`${hash}\n${text}`).digest("hex"),
    "",
  );
  return {
    ...sent,
    ...post(id),
    status,
    incidents,
    tasks: tasks.map((task) => ({ ...task, acknowledged: told.votes.get(task.id) })),
    events: pack.events.map(({ text }) => JSON.parse(text)),
    isSealed: head === pack.seal?.hash,
    deaths: seen.deaths.get(id) ?? 0,
    readAt: Date.now(),
  };
}

/** It counts 3 of 5 by itself. */
function* ofVotes({ status, tasks, events }) {
  const votes = events.filter(({ type }) => type === "task-decided");
  for (const { id, assignee, state, acknowledged } of tasks) {
    const stored = votes.filter((vote) => vote.task === id).map(({ decision }) => decision);
    if (stored.join() !== (acknowledged ?? "") || state !== (acknowledged ?? "not-needed"))
      yield `${assignee} was told "${acknowledged}"; the task is ${state}, and history has [${stored}]`;
  }
  const voting = (wanted) => votes.filter(({ decision }) => decision === wanted).length;
  const due = ["approved", "rejected"].filter((decision) => voting(decision) === 3);
  if (status !== "running" && due.join() !== status)
    yield `is ${status} with ${voting("approved")} for and ${voting("rejected")} against`;
}

function* ofEnd(record) {
  const { status, isSealed, events, incidents, deaths } = record;
  const entered = events.flatMap(({ type, element }) =>
    type === "element-entered" && element !== "vote" ? element : [],
  );
  if (new Set(entered).size < entered.length) yield `work was done twice: ${entered}`;
  if (isKiller(record)) {
    if (!incidents.some(({ incidentMessage }) => saysNoOutcome(incidentMessage)))
      yield "its job kills nodes, and is no incident that says so";
    if (deaths > mostDeaths) yield `its job has killed ${deaths} nodes`;
  } else if (status === "running") yield "is stranded";
  else if (!isSealed) yield "its history is not what was sealed";
}

/** By this process's own clock, which is the database's too. */
function* ofTimes({ events, calls, sentAt, votedAt, readAt }) {
  const wrong = events.find(({ at }) => Date.parse(at) < sentAt - toleranceMs || Date.parse(at) > readAt + toleranceMs);
  if (wrong) yield `event ${wrong.sequence} has a wrong time, ${wrong.at}`;
  const [began, left] = ["element-entered", "element-left"].map((wanted) =>
    events.find(({ type, element }) => type === wanted && element === "pause"),
  );
  const heard = calls.filter(({ sequence }) => sequence > left?.sequence);
  const lasted = [...heard.map(({ at }) => at - votedAt), left ? Date.parse(left.at) - Date.parse(began.at) : pauseMs];
  if (Math.min(...lasted) < pauseMs - toleranceMs) yield `its timer fired early, after ${Math.min(...lasted)} ms`;
  // Five minutes is what a receiver's library allows.
  if (calls.some(({ at, signedAt }) => Math.abs(at - signedAt) > 300_000))
    yield "a webhook was signed with a wrong time";
}

/** A repeat is allowed, if its receiver can tell that it is one. */
function* ofPost({ status, events, calls, mails, approvalMails }) {
  for (const { type, sequence } of events.filter(({ type }) => published.includes(type))) {
    const ids = new Set(calls.filter((call) => call.sequence === sequence).map(({ id }) => id));
    if (ids.size !== 1) yield `${ids.size ? "two webhooks" : "no webhook"} for event ${sequence}, ${type}`;
  }
  if (status !== "running" && new Set(mails).size !== 1)
    yield `${mails.length ? "two mails" : "no mail"} about its end`;
  // One that has lapsed before its turn is not sent.
  if (new Set(approvalMails).size > (status === "rejected" ? 0 : 1)) yield "a mail too many about its approvals";
}

export const problemsOf = (record) => [...ofVotes(record), ...ofEnd(record), ...ofTimes(record), ...ofPost(record)];

/** What is no single request's. */
export function problemsOfRun({ started, stored, waits, jumps, mostWaitMs }) {
  return [
    ...(started === stored ? [] : [`${started} starts were acknowledged, and ${stored} are stored`]),
    ...waits.flatMap(({ fault, ms }) => (ms > mostWaitMs ? `others waited for ${ms} ms at a fault: ${fault}` : [])),
    ...jumps.flatMap(({ isLogged }) => (isLogged ? [] : "a node did not log that its clock jumped")),
  ];
}
