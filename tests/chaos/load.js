// Clients that start requests and vote on them, as a careful integration would: each call is repeated under its key.
import { setTimeout as sleep } from "node:timers/promises";
import {
  bpmn,
  catchEvent,
  chain,
  end,
  form,
  policy,
  serviceTask,
  start,
  step,
  timeDuration,
} from "../support/models.js";

export const voters = ["ana", "ben", "cy", "di", "eve"];

/** A job and a timer follow the vote, so that a request ends only if workers outlive the faults too. */
export const model = bpmn(
  "payment",
  start(form({ name: "users", type: "people" })),
  step("vote", policy("percentage", { share: "60%" })),
  serviceTask("book", "${true}", { "flowable:async": "true" }),
  catchEvent("pause", timeDuration("PT1S")),
  end(),
  chain("start", "vote", "book", "pause", "end"),
);

/** A linear congruential generator: numbers from 0 to 1. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const mostAttempts = 1200;

export function startLoad({ nodes, seed, clients = 6 }) {
  /** What the clients were told. */
  const told = { requests: [], votes: new Map(), unavailable: 0, unanswered: 0, surprises: [] };
  let isStopping = false;

  async function send(random, person, path, body, key) {
    for (let attempt = 0; attempt < mostAttempts; attempt++) {
      const node = nodes[Math.floor(random() * nodes.length)];
      const answer = await node.call(person, "POST", path, body, { "idempotency-key": key }).catch(() => undefined);
      if (answer && answer.status !== 503) return answer;
      told[answer ? "unavailable" : "unanswered"]++;
      await sleep(100);
    }
    return { status: 0, body: { code: "never answered" } };
  }

  async function vote(random, task) {
    const action = random() < 0.6 ? "approve" : "reject";
    const { status, body } = await send(random, task.assignee, `/tasks/${task.id}/${action}`, {}, task.id);
    if (status === 200) told.votes.set(task.id, action === "approve" ? "approved" : "rejected");
    else if (body.code !== "task-closed") told.surprises.push(`a vote: ${status} ${body.code}`);
  }

  async function client(number) {
    const random = seeded(seed * 100 + number);
    for (let count = 0; !isStopping; count++) {
      const starting = { process: "payment", variables: { users: voters } };
      const { status, body } = await send(random, "admin", "/requests", starting, `${number}-${count}`);
      if (status !== 201) return told.surprises.push(`a start: ${status} ${body.code}`);
      told.requests.push(body.id);
      await Promise.all(body.tasks.map((task) => sleep(random() * 600).then(() => vote(random, task))));
    }
  }

  const running = Array.from({ length: clients }, (_, number) => client(number));
  return {
    told,
    async stop() {
      isStopping = true;
      await Promise.all(running);
    },
  };
}
