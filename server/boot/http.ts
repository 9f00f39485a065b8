import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Settings } from "../platform/settings.ts";
import { noteSource, sourceFinder } from "../platform/source.ts";
import { commonHeaders } from "./security-headers.ts";
import type { Site } from "./site.ts";

export interface Serving {
  /** Where it listens, which behind a proxy is not where people reach it. */
  address: string;
  /** Lets the calls in flight finish. */
  close(): Promise<void>;
}

/** A load balancer must be the one to close an idle connection, or it may send a call just as we do, and answer 502. */
const keepAliveMs = 620_000;

export async function serve(site: Site, { host, port, publicUrl, trustedProxies }: Settings): Promise<Serving> {
  const headers = commonHeaders(publicUrl);
  const findSource = sourceFinder(trustedProxies);
  const server = createServer({ keepAliveTimeout: keepAliveMs }, (request, response) => {
    noteSource(request, findSource(request.socket.remoteAddress, request.headers["x-forwarded-for"]?.toString()));
    response.setHeaders(headers);
    site.answer(request, response);
  });
  await once(server.listen(port, host), "listening").catch((cause) => {
    throw new Error(`Cannot listen on ${host}:${port} (${cause.code}). Set PORT or HOST.`, { cause });
  });
  const shownHost = host === "0.0.0.0" || host === "::" ? "localhost" : host.includes(":") ? `[${host}]` : host;
  return {
    address: `http://${shownHost}:${(server.address() as AddressInfo).port}`,
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const cutOff = setTimeout(() => server.closeAllConnections(), 5000);
      await new Promise((closed) => server.close(closed));
      clearInterval(sweep);
      clearTimeout(cutOff);
      await site.close?.();
    },
  };
}
