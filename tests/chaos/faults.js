// Each fault strikes, sees that others are served meanwhile, and ends once its node or database is back.
import { setTimeout as sleep } from "node:timers/promises";
import { password } from "../support/passwords.js";
import { withConnection } from "../support/postgres.js";

export async function until(holds, seconds = 120) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(20))
    if (await holds()) return true;
  return false;
}

export const authorization = `Basic ${btoa(`admin:${password}`)}`;
const isGone = ({ child }) => child.exitCode !== null || child.signalCode !== null;

/** `front` has no worker, and only the faults of the whole database reach it. `seen` takes what the checker needs. */
export function faultsOver({ server, front, workers, load, random, seen, report }) {
  const anyone = { random };
  const through = (via) => ({ random, via });
  /** Nothing can be answered while there is no database, so a wait counts from when that was last back. */
  let databaseSince = 0;

  /** A job that kills the asked node meanwhile is a fault of its own, too. */
  async function timed(fault, answered, node = front) {
    const [began, { app }] = [Date.now(), node];
    const from = app.output().length;
    await answered;
    const ms = Date.now() - Math.max(began, databaseSince, node.diedAt);
    seen.waits.push({ fault, ms });
    if (Date.now() - began < 8000) return;
    const said = app
      .output()
      .slice(from)
      .matchAll(/"time":(\d+),.*"msg":"(.*?)"/g);
    // The node's clock may be ten minutes off.
    const secondOf = (time) => Math.floor(((time - began + 600_000) % 600_000) / 1000);
    const lines = new Set([...said].map(([, time, message]) => `${secondOf(time)} s ${message}`));
    report(`A wait of ${Date.now() - began} ms, ${ms} since the last fault, at ${fault}: ${[...lines].join("; ")}`);
  }

  /** Someone starts a request and votes on it. */
  async function probe(fault, node = front) {
    const use = async () => {
      const [first, ...others] = await load.begin(through(node));
      if (first) await load.vote(through(node), first);
      void load.voteAtLeisure(anyone, others);
    };
    if (node) await timed(fault, use(), node);
  }

  async function isLocked(requestId) {
    const free = (sql) => sql`select from instance where id = ${requestId} for no key update skip locked`;
    return withConnection(server.url, free).then(
      ({ length }) => !length,
      () => false,
    );
  }

  const ofNode = {
    kill: (node) => Promise.all([node.kill(), probe("kill")]),

    /** Wherever it happens to be, and often for longer than its leases. */
    async freeze(node) {
      const { child } = await node.up();
      child.kill("SIGSTOP");
      await Promise.all([sleep(random() * 3000), probe("freeze")]);
      child.kill("SIGCONT");
    },

    /** In mid-vote. Twelve calls for that request reach another node, and once they are through, it goes on to its commit. */
    async "freeze with a lock"(node) {
      const app = await node.up();
      const [first, ...others] = await load.begin(through(front), `freeze ${app.child.pid}`);
      let isAnswered = false;
      const frozenVote = load.vote(through(node), first).then(() => (isAnswered = true));
      await until(() => isAnswered || isGone(app) || app.output().includes(`freezing in ${first.requestId}`));
      if (await isLocked(first.requestId)) seen.locksTaken++;
      const queued = [...others, ...others, ...others].map((task) => load.vote(through(front), task));
      await Promise.all([timed("freeze, for that request", Promise.all(queued)), probe("freeze with a lock")]);
      app.child.kill("SIGCONT");
      await frozenVote;
    },

    /** New connections work again within two seconds. */
    async "silent connections"(node) {
      await node.up();
      const { proxy } = node;
      proxy.silenceAll();
      const admitted = sleep(random() * 2000).then(() => proxy.admit());
      await Promise.all([admitted, probe("silent connections"), probe("silent connections, on that node", node)]);
    },

    /** To ten minutes ahead, ten behind, or the true time. It stays so until the next. */
    async "clock jump"(node) {
      const app = await node.up();
      const from = app.output().length;
      app.child.kill("SIGUSR2");
      const isLogged = () => isGone(app) || app.output().includes("clock jumped", from);
      seen.jumps.push({
        isLogged: await Promise.all([until(isLogged, 30), probe("clock jump", node)]).then(([is]) => is),
      });
    },
  };

  const restart = (fault, mode) => async () => {
    await server.whileDown(mode, async () => {
      const statusOf = async (path) => (await fetch(front.app.url + path, { headers: { authorization } })).status;
      for (const path of ["/api/health", "/api/v1/inbox", "/engine-rest/task", "/inbox"]) {
        const status = await statusOf(path);
        if (status !== 503) load.told.surprises.push(`${path} answered ${status} while the database was down`);
      }
    });
    databaseSince = Date.now();
    await probe(fault);
  };

  /** It is over once the job is an incident. */
  const killingJob = (fault, trap) => async () => {
    const tasks = await load.begin(anyone, trap);
    await Promise.all(tasks.map((task) => load.vote(anyone, task, "approve")));
    const [{ requestId }] = tasks;
    await until(() => seen.deaths.has(requestId));
    await probe(fault);
    const isIncident = async () => (await incidentsOf(front ?? workers[0], requestId).catch(() => [])).length > 0;
    await until(() => sleep(250).then(isIncident));
  };

  const jobs = {
    "job without end": killingJob("job without end", "loop"),
    "job out of memory": killingJob("job out of memory", "memory"),
  };
  if (!server) return { ofNode: { kill: ofNode.kill, freeze: ofNode.freeze }, ofAll: jobs };
  const ofAll = {
    "crash PostgreSQL": restart("crash PostgreSQL", "immediate"),
    ...jobs,
    "restart PostgreSQL": restart("restart PostgreSQL", "fast"),
    /** Every node's connections fall silent at once. */
    async failover() {
      const proxies = [front, ...workers].map(({ proxy }) => proxy);
      for (const proxy of proxies) proxy.silenceAll();
      databaseSince = Date.now();
      await Promise.all([sleep(random() * 2000).then(() => proxies.map((proxy) => proxy.admit())), probe("failover")]);
    },
  };
  return { ofNode, ofAll };
}

export async function engineRest({ app }, path) {
  const response = await fetch(`${app.url}/engine-rest${path}`, { headers: { authorization } });
  if (!response.ok) throw new Error(`GET ${path}: ${response.status}`);
  return response.json();
}

export const incidentsOf = (node, requestId) => engineRest(node, `/incident?processInstanceId=${requestId}`);
