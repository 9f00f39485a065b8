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
