import { setTimeout as sleep } from "node:timers/promises";
import { addPeople, dataFolder, startApp } from "../support/app.js";
import { password } from "../support/passwords.js";
import { startPostgres } from "../support/postgres.js";
import { startMailServer, startReceiver } from "../support/receivers.js";
import { check, unnoticedLosses, webhookEvents } from "./check.js";
import { model, seeded, startLoad, voters } from "./load.js";

async function until(what, holds, attempts = 1200) {
  for (let attempt = 0; attempt < attempts; attempt++) {
    if (await holds()) return [];
    await sleep(100);
  }
  return [`${what} did not come about`];
}

const statusOf = (node, path, headers) => fetch(node.url + path, { headers }).then(({ status }) => status);
const authorization = `Basic ${btoa(`admin:${password}`)}`;

async function startNode(settings) {
  const node = await startApp(settings);
  const engineRest = async (path) =>
    (await fetch(`${node.url}/engine-rest${path}`, { headers: { authorization } })).json();
  return { ...node, engineRest };
}

/** Two nodes on a PostgreSQL server, or one on the embedded database, under load while `faults` faults strike. */
export async function runChaos({ embedded = false, faults, seed, report = () => {} }) {
  const [mailbox, receiver] = [await startMailServer(), await startReceiver()];
  const server = embedded ? undefined : await startPostgres({ durable: true });
  const settings = {
    ...(server ? { DATABASE_URL: server.url } : { COUNTERSIGN_DATA_DIR: dataFolder() }),
    ...{ COUNTERSIGN_SECRET: crypto.randomUUID(), COUNTERSIGN_JOB_LEASE_SECONDS: "2" },
    ...{ ...mailbox.settings, ...receiver.settings },
  };
  const nodes = [];
  const problems = [];
  let load;
  try {
    while (nodes.length < (server ? 2 : 1)) nodes.push(await startNode(settings));
    await addPeople(
      nodes[0],
      voters.map((id) => ({ id })),
    );
    await nodes[0].ok("PATCH", "/users/admin", { email: "admin@example.com" });
    await nodes[0].ok("POST", "/processes", model);
    await nodes[0].ok("POST", "/webhooks", { url: receiver.url, events: webhookEvents });

    const kill = (index) => async () => {
      await nodes[index].stop("SIGKILL");
      nodes[index] = await startNode(settings);
    };
    const restart = (mode) => async () => {
      await server.whileDown(mode, async () => {
        for (const path of ["/api/health", "/api/v1/inbox", "/engine-rest/task", "/inbox"]) {
          const status = await statusOf(nodes[0], path, { authorization });
          if (status !== 503) problems.push(`${path} answered ${status} while the database was down`);
        }
      });
    };
    const kinds = Object.entries({
      "kill node 1": kill(0),
      ...(server && {
        "crash PostgreSQL": restart("immediate"),
        "kill node 2": kill(1),
        "restart PostgreSQL": restart("fast"),
      }),
    });
    const random = seeded(seed);
    load = startLoad({ nodes, seed });
    const { told } = load;
    for (let count = 0; count < faults; count++) {
      // Each fault meets work in flight, and shows that the one before was got over unaided.
      const before = told.votes.size;
      problems.push(...(await until(`Voting after fault ${count}`, () => told.votes.size >= before + 20)));
      await sleep(random() * 500);
      const [name, strike] = kinds[count < kinds.length ? count : Math.floor(random() * kinds.length)];
      await strike();
      report(`${count + 1}/${faults} ${name}; ${told.votes.size} votes so far`);
    }
    await load.stop();
    const [node] = nodes;
    const ended = () => receiver.calls.filter(({ body }) => body.includes('"request.ended"')).length;
    await until("The end", () => Math.min(ended(), mailbox.mails.length) >= told.requests.length);
    let found = [];
    // What a killed node had in hand goes out only when its lease ends.
    await until(
      "Agreement",
      async () => {
        found = await check({ node, told, receiver, mailbox });
        return !found.length || sleep(1000, false);
      },
      20,
    );
    const { requests, votes, unavailable, unanswered } = told;
    return {
      problems: [...problems, ...found, ...(await unnoticedLosses({ node, told, receiver, mailbox }))],
      counts: {
        faults,
        requests: requests.length,
        votes: votes.size,
        unavailable,
        unanswered,
        webhooks: receiver.calls.length,
        mails: mailbox.mails.length,
      },
    };
  } finally {
    void load?.stop();
    await Promise.all(nodes.map((node) => node.stop("SIGKILL")));
    await server?.stop();
    receiver.close();
    await mailbox.close();
  }
}
