// Processes cannot share a test's clock, so leases and timers here are short. tests/engine/services/jobs has the exact moments.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import postgres from "postgres";
import { dataFolder, serverUrl, startApp } from "../../support/app.js";
import {
  bpmn,
  chain,
  element,
  externalTask,
  loop,
  serviceTask,
  straight,
  timeCycle,
  userTask,
} from "../../support/models.js";
import { password } from "../../support/passwords.js";
import { createDatabase, freePort } from "../../support/postgres.js";
import { fromReadme } from "../../support/readme.js";

test.skip(!serverUrl, "It needs a PostgreSQL server.");

const leaseSeconds = 2;
const payment = straight("payment", serviceTask("wire", "bank", { "flowable:async": true }), userTask("file", "admin"));
const until = (read) => expect.poll(read, { intervals: [20] });
let settings;
let nodes;
let sql;

test.beforeAll(async () => {
  settings = {
    DATABASE_URL: await createDatabase(serverUrl, { migrated: true }),
    COUNTERSIGN_SECRET: "the secret that all nodes share in this test",
    COUNTERSIGN_PLUGINS: "tests/engine/services/jobs/fixtures/bank.js",
    COUNTERSIGN_JOB_LEASE_SECONDS: String(leaseSeconds),
  };
  nodes = await Promise.all([startApp(settings), startApp(settings)]);
  sql = postgres(settings.DATABASE_URL);
  await nodes[0].ok("POST", "/processes", payment);
});

test.afterAll(async () => {
  await Promise.all([sql?.end(), ...(nodes ?? []).map((node) => node.stop("SIGKILL"))]);
});

async function rest({ url }, method, path, body = {}) {
  const headers = { authorization: `Basic ${btoa(`admin:${password}`)}`, "content-type": "application/json" };
  const response = await fetch(`${url}/engine-rest${path}`, { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  expect(response.ok, text).toBe(true);
  return text && JSON.parse(text);
}

/** Starts a payment, whose job lasts until `answer` is called. */
async function pay(node, variables = {}) {
  const file = join(dataFolder(), "answer");
  const typed = Object.entries({ answer: file, blocking: false, ...variables }).map(([name, value]) => [
    name,
    { value },
  ]);
  const { id } = await rest(node, "POST", "/process-definition/key/payment/start", {
    variables: Object.fromEntries(typed),
  });
  return { id, answer: () => writeFileSync(file, "") };
}

/** Each time that this node began the payment's job. */
const wiresOn = (node, { id }) =>
  [...node.output().matchAll(new RegExp(`^wire ${id} (\\S+) (\\d+)$`, "gm"))].map(([, jobId, pid]) => ({ jobId, pid }));
const wiresOf = (request) => nodes.flatMap((node) => wiresOn(node, request));
const stepsOf = async (node, { id }) => (await node.ok("GET", `/requests/${id}`)).tasks.map(({ step }) => step);

test("the job of a node that is killed goes to the other when its lease ends, and commits once", async () => {
  const request = await pay(nodes[0]);
  await until(() => wiresOf(request)).toHaveLength(1);
  const [holder, survivor] = wiresOn(nodes[0], request).length ? nodes : nodes.toReversed();
  await holder.stop("SIGKILL");
  const killedAt = Date.now();
  const [{ ends }] = await sql`select lease_until as ends from job where root_id = ${request.id}`;
  await until(() => wiresOn(survivor, request)).toHaveLength(1);

  request.answer();
  await until(() => stepsOf(survivor, request)).toEqual(["file"]);
  expect(wiresOn(survivor, request)[0].jobId).toBe(wiresOn(holder, request)[0].jobId);
  expect(ends - killedAt).toBeLessThanOrEqual(leaseSeconds * 1000);
  nodes = [survivor, await startApp(settings)];
});

for (const blocking of [false, true]) {
  test(`a handler that ${blocking ? "blocks its process" : "waits"} for two leases runs and commits once`, async () => {
    const request = await pay(nodes[0], { blocking });
    await until(() => wiresOf(request)).toHaveLength(1);
    await sql`select pg_sleep(${2 * leaseSeconds})`;
    request.answer();
    await until(() => stepsOf(nodes[0], request)).toEqual(["file"]);
    expect(wiresOf(request)).toHaveLength(1);
  });
}

test("a cycle starts one request each time, though both nodes run it", async () => {
  const timer = element("startEvent", { id: "start" }, timeCycle("R5/PT0.3S"));
  await nodes[0].ok("POST", "/processes", bpmn("audit", timer, userTask("check", "admin"), chain("start", "check")));
  await until(() => sql`select from job where kind = 'start-timer'`).toHaveLength(0);
  expect(await sql`select from instance where definition_id like 'audit:%'`).toHaveLength(5);
});

const fetchAndLock = (node, workerId, topicName, { lockDuration = 600_000, ...more } = {}) =>
  rest(node, "POST", "/external-task/fetchAndLock", {
    workerId,
    maxTasks: 1,
    topics: [{ topicName, lockDuration }],
    ...more,
  });

test("eight workers who race through both nodes never share a task", async () => {
  const users = Array.from({ length: 10 }, (_, index) => `w${index}`);
  await nodes[0].ok("POST", "/processes", straight("batch", externalTask("book", "batch", {}, loop("users"))));
  await Promise.all(users.map(() => nodes[0].ok("POST", "/requests", { process: "batch", variables: { users } })));
  const fetched = [];
  const drain = async (workerId, index) => {
    const next = () => fetchAndLock(nodes[index % 2], workerId, "batch", { maxTasks: 3 });
    for (let tasks = await next(); tasks.length; tasks = await next()) {
      fetched.push(...tasks.map(({ id }) => id));
      for (const { id } of tasks) await rest(nodes[index % 2], "POST", `/external-task/${id}/complete`, { workerId });
    }
  };
  await Promise.all(users.slice(0, 8).map(drain));
  expect([fetched.length, new Set(fetched).size]).toEqual([100, 100]);
  expect(await sql`select from instance where definition_id like 'batch:%' and status = 'completed'`).toHaveLength(10);
});

test("a long poll on one node is woken by a new task, an unlock, a retry, a lock's end and a resume on the other", async () => {
  const [acting] = nodes;
  // With no worker, nothing else there sends a query.
  const polling = await startApp({ ...settings, COUNTERSIGN_WORKER: "off" });
  nodes.push(polling);
  await acting.ok("POST", "/processes", straight("order", externalTask("book", "ledger")));

  /** Left alone, a poll looks again after half a minute, which is longer than `until` waits. */
  async function wokenBy(action) {
    const [{ now }] = await sql`select now()`;
    let tasks;
    const answer = fetchAndLock(polling, "wanda", "ledger", { asyncResponseTimeout: 600_000 }).then(
      (body) => (tasks = body),
    );
    // Its last query before it sleeps, on a connection that is in no transaction.
    await until(
      () => sql`select from pg_stat_activity where datname = current_database()
        and state = 'idle' and query like 'with wanted%select external_task.topic%' and query_start >= ${now}::timestamptz`,
    ).toHaveLength(1);
    expect(tasks).toBeUndefined();
    await action();
    await until(() => tasks).toMatchObject([{ topicName: "ledger", workerId: "wanda" }]);
    return (await answer)[0];
  }

  const { id, processInstanceId } = await wokenBy(() => acting.ok("POST", "/requests", { process: "order" }));
  const onTask = (name, body) => rest(acting, "POST", `/external-task/${id}/${name}`, { workerId: "wanda", ...body });
  const suspend = (suspended) => rest(acting, "PUT", `/process-instance/${processInstanceId}/suspended`, { suspended });
  await wokenBy(() => onTask("unlock"));
  await wokenBy(() => onTask("failure", { retries: 1, retryTimeout: 300 }));
  await wokenBy(() => onTask("extendLock", { newDuration: 300 }));
  await onTask("unlock");
  await suspend(true);
  await wokenBy(() => suspend(false));
});

test("SIGTERM to `npm start` lets the job in hand commit, and takes no other", async () => {
  const DATABASE_URL = await createDatabase(serverUrl, { migrated: true });
  const front = await startApp({ ...settings, DATABASE_URL, COUNTERSIGN_WORKER: "off" });
  const PORT = await freePort();
  const env = { PATH: process.env.PATH, ...settings, DATABASE_URL, PORT, COUNTERSIGN_DATA_DIR: dataFolder() };
  const npm = fromReadme("npm start")([], env);
  const exited = once(npm, "close");
  let output = "";
  npm.stdout.on("data", (chunk) => (output += chunk));
  const back = { output: () => output };
  const isServing = () =>
    fetch(`http://127.0.0.1:${PORT}/api/health`).then(
      () => true,
      () => false,
    );
  try {
    await front.ok("POST", "/processes", payment);
    const first = await pay(front);
    await expect.poll(() => wiresOn(back, first), { timeout: 60_000 }).toHaveLength(1);
    await until(back.output).toContain("is running at");
    npm.kill("SIGTERM");
    await until(isServing).toBe(false);
    const second = await pay(front);
    second.answer();
    first.answer();

    expect(await exited).toEqual([0, null]);
    expect([await stepsOf(front, first), wiresOn(back, second)]).toEqual([["file"], []]);
  } finally {
    await front.stop();
  }
});
