// Compares what is stored, and what was sent out, with what the clients were told.
import { createHash } from "node:crypto";

const published = ["request-started", "task-opened", "task-decided", "request-ended"];
export const webhookEvents = published.map((type) => type.replace("-", "."));

/** Answers with what is wrong. It reads through the API, and counts 3 of 5 by itself. */
export async function check({ node, told, receiver, mailbox }) {
  const problems = [...told.surprises];
  const called = receiver.calls.map(({ body }) => JSON.parse(body).data);
  const heard = new Set(called.map(({ request, sequence }) => `${request.id} ${sequence}`));
  const mailed = new Set(mailbox.mails.map(({ text }) => /\/requests\/([\w-]+)/.exec(text)?.[1]));
  const { count } = await node.engineRest("/history/process-instance/count");
  if (count !== told.requests.length)
    problems.push(`${told.requests.length} starts were acknowledged, and ${count} are stored`);

  for (const id of told.requests) {
    const found = (problem) => problems.push(`request ${id}: ${problem}`);
    const { status, tasks } = await node.ok("GET", `/requests/${id}`);
    const pack = await node.ok("GET", `/requests/${id}/audit-pack`);
    const events = pack.events.map(({ text }) => JSON.parse(text));
    const votes = events.filter(({ type }) => type === "task-decided");
    for (const task of tasks) {
      const acknowledged = told.votes.get(task.id);
      const stored = votes.filter((vote) => vote.task === task.id).map(({ decision }) => decision);
      if (stored.join() !== (acknowledged ?? "") || task.state !== (acknowledged ?? "not-needed"))
        found(`${task.assignee} was told "${acknowledged}"; the task is ${task.state}, and history has [${stored}]`);
    }
    const voting = (wanted) => votes.filter(({ decision }) => decision === wanted).length;
    const due = ["approved", "rejected"].filter((decision) => voting(decision) === 3);
    if (status === "running") found("is stranded");
    else if (due.join() !== status)
      found(`is ${status} with ${voting("approved")} for and ${voting("rejected")} against`);
    const head = pack.events.reduce(
      (hash, { text }) => createHash("sha256").update(`${hash}\n${text}`).digest("hex"),
      "",
    );
    if (status !== "running" && head !== pack.seal?.hash) found("its history is not what was sealed");
    for (const { type, sequence } of events)
      if (published.includes(type) && !heard.has(`${id} ${sequence}`))
        found(`no webhook for event ${sequence}, ${type}`);
    if (!mailed.has(id)) found("no mail about its end");
  }
  return problems;
}

/** Silence from `check` means something only if it notices a loss. Answers with those that it misses. */
export async function unnoticedLosses({ node, told, receiver, mailbox }) {
  const [id] = told.requests;
  const { tasks } = await node.ok("GET", `/requests/${id}`);
  const voted = tasks.find((task) => told.votes.has(task.id));
  const unused = tasks.find((task) => !told.votes.has(task.id)) ?? voted;
  const opposite = (task) => (told.votes.get(task.id) === "approved" ? "rejected" : "approved");
  const one = { ...told, requests: [id], surprises: [] };
  const losses = {
    "was told": { told: { ...one, votes: new Map([...told.votes, [unused.id, opposite(unused)]]) } },
    "history has": { told: { ...one, votes: new Map([...told.votes].filter(([task]) => task !== voted.id)) } },
    "no webhook": { receiver: { calls: receiver.calls.filter(({ body }) => !body.includes(voted.id)) } },
    "no mail": { mailbox: { mails: mailbox.mails.filter(({ text }) => !text.includes(id)) } },
    "starts were acknowledged": {},
  };
  const missed = [];
  for (const [words, loss] of Object.entries(losses)) {
    const problems = await check({ node, told: one, receiver, mailbox, ...loss });
    if (!problems.some((problem) => problem.includes(words))) missed.push(`the checker never says "${words}"`);
  }
  return missed;
}
