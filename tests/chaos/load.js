// Clients that start requests and vote on them, as a careful integration would: each call is repeated under its key.
import { setTimeout as sleep } from "node:timers/promises";
import {
  bpmn,
  catchEvent,
  chain,
  element,
  end,
  form,
  policy,
  serviceTask,
  start,
  step,
  timeDuration,
} from "../support/models.js";

export const voters = ["ana", "ben", "cy", "di", "eve"];
export const requester = "rita";
export const pauseMs = 1000;

/** A job and a timer follow the vote, so that a request ends only if workers outlive the faults too. */
const modelOf = (key, work, ...listeners) =>
  bpmn(
    key,
    start(form({ name: "users", type: "people" }, { name: "trap", type: "text" })),
    step("vote", [policy("percentage", { share: "60%" }), ...listeners].join("")),
    serviceTask("book", work, { "flowable:async": "true" }),
    catchEvent("pause", timeDuration(`PT${pauseMs / 1000}S`)),
    end(),
    chain("start", "vote", "book", "pause", "end"),
  );

/** The second calls `plugin.js`. */
export const models = [
  modelOf("payment", "${true}"),
  modelOf("trapped", "kill", element("flowable:taskListener", { event: "complete", class: "freeze" })),
];

/** A linear congruential generator: numbers from 0 to 1. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const mostAttempts = 600;
/** A call that takes longer is sent again, and both stay under way. */
const patienceMs = 1500;

export function startLoad({ nodes, seed, clients = 4 }) {
  /** What the clients were told. Each request has the time of its start, and of its latest vote that counted. */
  const told = { requests: new Map(), votes: new Map(), unavailable: 0, unanswered: 0, surprises: [] };
  const underWay = new Set();
  const track = (work) => {
    underWay.add(work);
    return work.finally(() => underWay.delete(work));
  };
  let isStopping = false;
  let isOver = false;
  let starts = 0;

  /** `hear` gets every answer but a 503, also one that comes after another attempt's. */
  function send({ random, via }, { person, path, body, key }, hear) {
    const call = async () => {
      const node = via ?? nodes[Math.floor(random() * nodes.length)];
      const answer = await node.call(person, "POST", path, body, { "idempotency-key": key }).catch(() => undefined);
      if (answer && answer.status !== 503) return hear(answer) ?? answer;
      told[answer ? "unavailable" : "unanswered"]++;
      await sleep(100);
    };
    return track(
      (async () => {
        for (let attempt = 0; attempt < mostAttempts; attempt++) {
          if (isOver) return { body: {} };
          const answer = await Promise.race([track(call()), sleep(patienceMs)]);
          if (answer) return answer;
        }
        throw new Error(`POST ${path} was never answered`);
      })(),
    );
  }

  /** `client` has `random`, and `via` if it keeps to one node. */
  async function begin(client, trap) {
    const sentAt = Date.now();
    const body = { process: trap ? "trapped" : "payment", variables: { users: voters, trap } };
    const call = { person: requester, path: "/requests", body, key: `start-${starts++}` };
    const answer = await send(client, call, ({ status, body }) => {
      if (status !== 201) told.surprises.push(`a start: ${status} ${body.code}`);
      else if (!told.requests.has(body.id)) told.requests.set(body.id, { trap, sentAt, votedAt: sentAt });
    });
    return (answer.body.tasks ?? []).map((task) => ({ ...task, requestId: answer.body.id }));
  }

  const actions = new WeakMap();

  /** Sent again, it is the same call. */
  function vote(client, task, wanted = client.random() < 0.6 ? "approve" : "reject") {
    if (!actions.has(task)) actions.set(task, { action: wanted, sentAt: Date.now() });
    const { action, sentAt } = actions.get(task);
    const call = { person: task.assignee, path: `/tasks/${task.id}/${action}`, body: {}, key: task.id };
    return send(client, call, ({ status, body }) => {
      const request = told.requests.get(task.requestId);
      if (status === 200) {
        told.votes.set(task.id, action === "approve" ? "approved" : "rejected");
        request.votedAt = Math.max(request.votedAt, sentAt);
      } else if (body.code !== "task-closed") told.surprises.push(`a vote: ${status} ${body.code}`);
    });
  }

  const voteAtLeisure = (client, tasks) =>
    track(Promise.all(tasks.map((task) => sleep(client.random() * 1000).then(() => vote(client, task)))));

  for (let number = 0; number < clients; number++) {
    const client = { random: seeded(seed * 100 + number) };
    const work = async () => {
      while (!isStopping && told.surprises.length < 100) await voteAtLeisure(client, await begin(client));
    };
    void track(work());
  }
  return {
    told,
    begin,
    vote,
    voteAtLeisure,
    /** For a run that has failed, whose nodes are gone. */
    giveUp() {
      isStopping = isOver = true;
    },
    async stop() {
      isStopping = true;
      while (underWay.size) await Promise.all(underWay);
    },
  };
}
