import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// postgres.js has no hook for a new connection, so its pools are given a wrapper of the function that opens one. That
// leans on the driver's insides: its version is pinned, and tests/server/platform/database/ tries this on real servers.

export interface DriverSocket {
  raw: { bytesRead: number };
  closed: boolean;
  write(bytes: Uint8Array): boolean;
  ondata(bytes: Buffer): void;
  destroy(cause?: Error): void;
}

/** A pool's `open` option. `rest` is what the server has sent since the login. */
export type Open = (
  options: { ssl: unknown; connect_timeout: number },
  ...rest: unknown[]
) => Promise<{ socket: DriverSocket; rest: Buffer }>;

const startup = new URL("startup.js", pathToFileURL(createRequire(import.meta.url).resolve("postgres"))).href;

/** As in libpq, `prefer` also goes on without TLS if the handshake fails, or pg_hba.conf admits only plain connections. */
export const logIn: Open = async (options, ...rest) => {
  const { open }: { open: Open } = await import(startup);
  return open(options, ...rest).catch((error) => {
    if (options.ssl !== "prefer" || !/^(28000|ERR_SSL_.*)$/.test(error.code)) throw error;
    return open({ ...options, ssl: false }, ...rest);
  });
};

/** libpq's default. The driver's is no TLS, and an option would overrule the URL and the environment. */
export function preferringTls(url: string) {
  const isChosen = /[?&]ssl(mode|rootcert|cert|key)?=/.test(url) || process.env.PGSSLMODE;
  return { open: logIn, ...(!isChosen && { ssl: "prefer" as const }) };
}
