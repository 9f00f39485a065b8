import { spawn } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { onceItLogs } from "./daemon.js";
import { freePort, serverAccount } from "./postgres.js";

export const findPgbouncer = () =>
  [...process.env.PATH.split(delimiter), "/usr/sbin"].map((folder) => join(folder, "pgbouncer")).find(existsSync);

/** A throwaway PgBouncer in front of that server, with its defaults but for `settings`. */
export async function startPgbouncer(databaseUrl, settings) {
  const url = new URL(databaseUrl);
  const folder = mkdtempSync(join(tmpdir(), "countersign-pgbouncer-"));
  chmodSync(folder, 0o755);
  const port = await freePort();
  const all = { listen_addr: "127.0.0.1", listen_port: port, unix_socket_dir: "", auth_type: "any", ...settings };
  const lines = [
    "[databases]",
    `* = host=${url.hostname} port=${url.port} user=${url.username}`,
    "[pgbouncer]",
    ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), lines.join("\n"));
  const child = spawn(findPgbouncer(), [join(folder, "pgbouncer.ini")], serverAccount());
  const end = await onceItLogs(child, "process up");
  url.port = String(port);
  return {
    url: url.href,
    async stop() {
      await end("SIGKILL");
      rmSync(folder, { recursive: true });
    },
  };
}
