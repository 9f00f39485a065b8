import { execFileSync, spawn } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { onceItLogs } from "./daemon.js";

export const findNginx = () =>
  [...process.env.PATH.split(delimiter), "/usr/sbin"].map((folder) => join(folder, "nginx")).find(existsSync);

/** A throwaway nginx on a loopback port, with one `location`. With `tls` it has a certificate that it signed itself. */
export async function startNginx({ port, tls, location }) {
  const folder = mkdtempSync(join(tmpdir(), "countersign-nginx-"));
  // Its workers give up root.
  chmodSync(folder, 0o755);
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key -out cert";
  if (tls) execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const settings = `daemon off; pid pid; error_log stderr notice; events {}
    http { access_log off; ${temporary.join(" ")}
      server { listen 127.0.0.1:${port} ${tls ? "ssl; ssl_certificate cert; ssl_certificate_key key" : ""}; ${location} } }`;
  writeFileSync(join(folder, "nginx.conf"), settings);
  const child = spawn(findNginx(), ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  const end = await onceItLogs(child, "start worker process");
  return {
    async stop() {
      await end("SIGTERM");
      rmSync(folder, { recursive: true });
    },
  };
}
