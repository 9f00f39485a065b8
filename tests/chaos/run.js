import { setTimeout as sleep } from "node:timers/promises";
import { addPeople, dataFolder } from "../support/app.js";
import { startPostgres, withConnection } from "../support/postgres.js";
import { startMailServer, startReceiver } from "../support/receivers.js";
import { isKiller, postOf, problemsOf, problemsOfRun, recordOf, webhookEvents } from "./check.js";
import { unnoticedFalsehoods } from "./false-records.js";
import { engineRest, faultsOver, until } from "./faults.js";
import { models, requester, seeded, startLoad, voters } from "./load.js";
import { Node } from "./nodes.js";
import { retryBlamed } from "./retries.js";

/** One fault in so many is of all nodes or of the database. More would cut most of the others short. */
const ofAllEvery = 8;

/** Tells a message or a job that is late, or was given up, from one that is lost. */
const queued = (sql) => sql`(select root_id, lane, attempts, unfinished, due_at, error from delivery limit 20) union all
  (select root_id, kind, retries, unfinished, due_at, error from job order by retries desc limit 20)`;

/** Four nodes on a PostgreSQL server, or one on the embedded database, under load while `faults` faults strike. */
export async function runChaos({ embedded = false, faults, seed, mostWaitMs = 10_000, report = () => {} }) {
  const [mailbox, receiver] = [await startMailServer(), await startReceiver()];
  // A restart waits for a connection that has fallen silent in its login, and `pg_ctl` gives up before the default has passed.
  const server = embedded ? undefined : await startPostgres({ durable: true, loginSeconds: 5 });
  const settings = {
    ...(server ? { DATABASE_URL: server.url } : { COUNTERSIGN_DATA_DIR: dataFolder() }),
    COUNTERSIGN_SECRET: crypto.randomUUID(),
    COUNTERSIGN_JOB_LEASE_SECONDS: "2",
    COUNTERSIGN_PLUGINS: "tests/chaos/plugin.js",
    ...mailbox.settings,
    ...receiver.settings,
  };
  const random = seeded(seed);
  const seen = { waits: [], jumps: [], deaths: new Map(), locksTaken: 0, struck: {} };
  const nodes = [];
  async function addNode(more) {
    const onDeath = (id) => seen.deaths.set(id, (seen.deaths.get(id) ?? 0) + 1);
    const node = new Node(() => ({ ...settings, ...more?.() }), onDeath);
    nodes.push(node);
    await node.up();
    return node;
  }
  let load;
  try {
    const front = server && (await addNode(() => ({ COUNTERSIGN_WORKER: "off" })));
    // The embedded database has its node's clock, so there is no true one to differ from.
    const skew = () => server && { CHAOS_SKEW: Math.floor(random() * 3) };
    const workers = await Promise.all(Array.from({ length: server ? 3 : 1 }, () => addNode(skew)));
    const [{ app }] = nodes;
    await addPeople(app, [...voters.map((id) => ({ id })), { id: requester, email: "rita@example.com" }]);
    for (const model of models) {
      const [{ key }] = (await app.ok("POST", "/processes", model)).processes;
      await app.ok("PATCH", `/processes/${key}/access`, { everyoneMayStart: true });
    }
    await app.ok("POST", "/webhooks", { url: receiver.url, events: webhookEvents });

    load = startLoad({ nodes, seed });
    const { told } = load;
    const post = postOf({ receiver, mailbox });
    const kinds = faultsOver({ server, front, workers, load, random, seen, report });
    await strikeAll({ faults, kinds, workers, told, random, seen, report });
    await load.stop();

    report(`Checking ${told.requests.size} requests`);
    const [node] = nodes;
    await node.up();
    const { problems, samples, counts } = await checkAll({ node, told, seen, post });
    if (server && problems.length) report(`Still queued: ${JSON.stringify(await withConnection(server.url, queued))}`);
    const { count: stored } = await engineRest(node, "/history/process-instance/count");
    const run = { started: told.requests.size, stored, waits: seen.waits, jumps: seen.jumps, mostWaitMs };
    const { requests, votes, unavailable, unanswered } = told;
    return {
      problems: [...told.surprises, ...problems, ...problemsOfRun(run), ...unnoticedFalsehoods({ ...samples, run })],
      struck: seen.struck,
      longestWaits: longestOf(seen.waits),
      counts: {
        requests: requests.size,
        votes: votes.size,
        unavailable,
        unanswered,
        ...counts,
        locksTaken: seen.locksTaken,
        killedByJobs: [...seen.deaths.values()].reduce((sum, each) => sum + each, 0),
      },
    };
  } finally {
    load?.giveUp();
    await Promise.all(nodes.map((node) => node.stop()));
    await server?.stop();
    receiver.close();
    await mailbox.close();
  }
}

/** Each node's faults come one after another, beside the other nodes' and those of all. Each kind comes once before any repeats. */
async function strikeAll({ faults, kinds, workers, told, random, seen, report }) {
  const began = Date.now();
  const ofAll = Math.max(
    Math.min(Object.keys(kinds.ofAll).length, faults - Object.keys(kinds.ofNode).length),
    Math.floor(faults / ofAllEvery),
  );
  const planOf = (count, named) => {
    const names = Object.keys(named);
    return Array.from({ length: count }, (_, index) => names[index] ?? names[Math.floor(random() * names.length)]);
  };
  const plans = { ofNode: planOf(faults - ofAll, kinds.ofNode), ofAll: planOf(ofAll, kinds.ofAll) };
  let count = 0;

  async function strike(which, node) {
    const name = plans[which].shift();
    // Each fault meets work in flight, and shows that the one before was got over unaided.
    const before = told.votes.size;
    if (!(await until(() => told.votes.size >= before + 5)))
      throw new Error(`Voting stopped after ${count} faults. ${told.surprises.slice(0, 5)}`);
    await sleep(random() * 200);
    await kinds[which][name](node);
    seen.struck[name] = (seen.struck[name] ?? 0) + 1;
    const seconds = Math.round((Date.now() - began) / 1000);
    report(`${++count}/${faults} after ${seconds} s: ${name}; ${told.votes.size} votes so far`);
  }

  // A short run has them last, so that no restart of the database frees a frozen node's lock for it.
  const isDue = () =>
    plans.ofAll.length > 0 && plans.ofAll.length * (ofAllEvery - 1) > plans.ofNode.length + ofAllEvery;
  const isAlone = workers.length === 1;
  let lanes = workers.length;
  await Promise.all([
    ...workers.map(async (node) => {
      while (plans.ofNode.length) await strike(isAlone && isDue() ? "ofAll" : "ofNode", node);
      lanes--;
    }),
    (async () => {
      while (plans.ofAll.length) {
        if (!lanes || (!isAlone && count >= ofAllEvery && isDue())) await strike("ofAll");
        else await sleep(50);
      }
    })(),
  ]);
}

/** Reads each request once, and again only while something is amiss: what a killed node had in hand goes out when its lease ends. */
async function checkAll(from) {
  const samples = {};
  const counts = { webhooks: 0, repeatedWebhooks: 0, mails: 0, retriedByHand: 0 };
  let open = new Map([...from.told.requests.keys()].map((id) => [id, []]));
  for (let idle = 0; open.size && idle < 30; ) {
    counts.retriedByHand += await retryBlamed(from);
    const [ids, left] = [open.keys(), new Map()];
    const read = async () => {
      for (const id of ids) {
        const record = await recordOf(id, from);
        const problems = problemsOf(record);
        if (problems.length) left.set(id, problems);
        else {
          samples[isKiller(record) ? "killer" : record.status] = record;
          counts.webhooks += record.calls.length;
          counts.repeatedWebhooks += record.calls.length - new Set(record.calls.map(({ id }) => id)).size;
          counts.mails += record.mails.length;
        }
      }
    };
    await Promise.all([read(), read(), read()]);
    idle = left.size < open.size ? 0 : idle + 1;
    open = left;
    if (open.size) await sleep(1000);
  }
  const problems = [...open].flatMap(([id, found]) => found.map((problem) => `request ${id}: ${problem}`));
  return { problems, samples, counts };
}

function longestOf(waits) {
  const longest = {};
  for (const { fault, ms } of waits) longest[fault] = Math.max(longest[fault] ?? 0, ms);
  return longest;
}
