import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

/** The folder of the installed PostgreSQL server binaries, or undefined if there is none or none is wanted. */
export function findPostgres() {
  if (process.env.TEST_DATABASE === "embedded") return undefined;
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => b - a) : [];
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    ...versions.map((version) => join(DEBIAN_VERSIONS, version, "bin")),
  ];
  return folders.find((folder) => ["initdb", "pg_ctl", "postgres"].every((name) => existsSync(join(folder, name))));
}

/** For a server that holds many small databases, each for a few seconds. */
const shortLived = {
  fsync: "off",
  full_page_writes: "off",
  // It would start a process for each database every minute.
  autovacuum: "off",
  max_connections: 200,
};

/**
 * Starts a throwaway server in a temporary folder, on a free loopback port. A `durable` one has the default settings.
 * One that `countsBuffers` can do so for the databases that ask for it.
 */
export async function startPostgres({
  durable = false,
  preparedTransactions = 0,
  countsBuffers = false,
  loginSeconds = 60,
} = {}) {
  const binaries = findPostgres();
  if (!binaries) throw new Error("No PostgreSQL server binaries are installed.");

  const folder = mkdtempSync(join(tmpdir(), "countersign-postgres-"));
  const account = serverAccount();
  if (account) chownSync(folder, account.uid, account.gid);
  const run = (name, args) => promisify(execFile)(join(binaries, name), args, { cwd: folder, ...account });

  const data = join(folder, "data");
  const port = await freePort();
  const settings = {
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "''",
    max_prepared_transactions: preparedTransactions,
    authentication_timeout: loginSeconds,
    ...(countsBuffers && { shared_preload_libraries: "pg_stat_statements", "pg_stat_statements.track": "none" }),
    ...(!durable && shortLived),
  };
  const options = Object.entries(settings)
    .map(([name, value]) => `-c ${name}=${value}`)
    .join(" ");
  const start = () => run("pg_ctl", ["start", "--wait", "-D", data, "-l", join(folder, "log"), "-o", options]);
  try {
    await run("initdb", ["-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]);
    await start();
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }

  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  return {
    url,
    createDatabase: () => createDatabase(url),
    /** `immediate` is a crash, from which the server recovers by its log. `work` is given the data's folder. */
    async whileDown(mode, work) {
      await run("pg_ctl", ["stop", "--wait", "-D", data, "-m", mode]);
      try {
        await work(data);
      } finally {
        await start();
      }
    },
    async stop() {
      await run("pg_ctl", ["stop", "--wait", "-D", data, "-m", "immediate"]);
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** The test run's server has a database of this name, with every migration applied and no rows. */
export const templateName = "migrated";

/** Makes a database on the server at `serverUrl`, and answers with its URL. A `migrated` one is a copy of the template. */
export async function createDatabase(
  serverUrl,
  { name = `test_${crypto.randomUUID().replaceAll("-", "")}`, migrated = false } = {},
) {
  const template = migrated ? templateName : "template1";
  // The default strategy would also write every page to the log.
  await withConnection(
    serverUrl,
    (sql) => sql`create database ${sql(name)} template ${sql(template)} strategy file_copy`,
  );
  return new URL(name, serverUrl).href;
}

export function dropDatabase(url) {
  const name = new URL(url).pathname.slice(1);
  return withConnection(new URL("postgres", url).href, (sql) => sql`drop database ${sql(name)} with (force)`);
}

export async function withConnection(url, work) {
  const sql = postgres(url, { max: 1, onnotice() {} });
  try {
    return await work(sql);
  } finally {
    await sql.end();
  }
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** PostgreSQL refuses to run as root. */
export function serverAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag, user) => Number(execFileSync("id", [flag, user], { stdio: ["ignore", "pipe", "ignore"] }));
  const account = (user) => ({ uid: id("-u", user), gid: id("-g", user) });
  try {
    return account("postgres");
  } catch {
    return account("nobody");
  }
}
