// Runs the built product as a process of its own, as `npm start` does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cheapHash, password } from "./passwords.js";
import { createDatabase, withConnection } from "./postgres.js";
import { productFlags } from "./v8-flags.js";

const trusting = { recuseRequester: false, allowOverride: true };

const folders = [];
process.on("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function dataFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "countersign-data-")));
  return folders.at(-1);
}

/** A data folder whose embedded database is past `initdb`, and has no tables. The demo keeps its own `within` it. */
export function initializedFolder(within = ".") {
  const folder = dataFolder();
  cpSync(process.env.TEST_EMBEDDED_TEMPLATE, join(folder, within, "database"), { recursive: true });
  return folder;
}

export const fromCheckout = (args, env) =>
  spawn(process.execPath, [...productFlags, "bin/countersign.mjs", ...args], { env });

/** Resolves once it serves, and rejects with what it printed if it exits first. */
export async function startApp(settings = {}, args = ["start"], launch = fromCheckout) {
  // Nothing of the developer's own settings, such as DATABASE_URL, may reach it.
  const env = {
    PATH: process.env.PATH,
    PORT: "0",
    COUNTERSIGN_DATA_DIR: dataFolder(),
    COUNTERSIGN_ADMIN_PASSWORD: password,
    ...settings,
  };
  const child = launch(args, env);
  const closed = once(child, "close");
  let output = "";
  const url = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      output += chunk;
      const [, found] = /is running at (\S+)\n/.exec(output) ?? [];
      if (found) resolve(found);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    closed.then(([code]) => reject(new Error(`Exited with ${code}: ${output}`)));
  });

  async function call(person, method, path, body, headers = {}) {
    const authorization = `Basic ${Buffer.from(`${person}:${password}`).toString("base64")}`;
    const sent = typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      body: sent,
      headers: { authorization, ...headers },
    });
    return { status: response.status, body: await response.json() };
  }
  return {
    url,
    databaseUrl: settings.DATABASE_URL,
    call,
    child,
    output: () => output,
    /** As the admin, and it must succeed. One admin plays most parts here, so an upload's new processes trust them. */
    async ok(method, path, body) {
      const answer = await call("admin", method, path, body);
      if (answer.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(answer.body)}`);
      const uploaded = path === "/processes" ? answer.body.processes : [];
      for (const { key, version } of uploaded)
        if (version === 1) await call("admin", "PATCH", `/processes/${encodeURIComponent(key)}/access`, trusting);
      return answer.body;
    },
    /** Answers with the exit code. */
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}

/** The test run's PostgreSQL server, if there is one. */
export const serverUrl = process.env.TEST_POSTGRES_URL;

/** The settings for new data, for tests that are not about the database. On the run's server a node starts far sooner. */
export async function anyDatabase() {
  const DATABASE_URL = serverUrl && (await createDatabase(serverUrl, { migrated: true }));
  return { COUNTERSIGN_DATA_DIR: dataFolder(), DATABASE_URL };
}

export const startOnAnyDatabase = async (settings) => startApp({ ...(await anyDatabase()), ...settings });

/** Everyone gets the tests' password: as a cheap hash, where the database can be reached from outside. */
export async function addPeople(app, people) {
  const add = (more) =>
    Promise.all(people.map((each) => app.ok("POST", "/users", { name: each.id, ...more, ...each })));
  if (!app.databaseUrl) return add({ password });
  const added = await add();
  await withConnection(app.databaseUrl, async (sql) => {
    for (const { id } of people) await sql`update person set password_hash = ${cheapHash(password)} where id = ${id}`;
  });
  return added;
}

/** Signs someone in. `request` is Playwright's. */
export async function signInAt(request, url, id) {
  const { csrfToken } = await (await request.get(`${url}/api/auth/csrf`)).json();
  await request.post(`${url}/api/auth/callback/password`, { form: { csrfToken, id, password, json: "true" } });
  const { cookies } = await request.storageState();
  return { csrfToken, cookie: cookies.map(({ name, value }) => `${name}=${value}`).join("; ") };
}
