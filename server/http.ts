import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Settings } from "./settings.ts";
import type { Site } from "./site.ts";

export interface Serving {
  url: string;
  /** Lets the calls in flight finish. */
  close(): Promise<void>;
}

const securityHeaders = new Map([
  ["x-content-type-options", "nosniff"],
  // An Approve button must not be clickable inside someone else's page.
  ["content-security-policy", "frame-ancestors 'none'"],
  ["referrer-policy", "same-origin"],
]);

export async function serve(site: Site, { host, port, publicUrl }: Settings): Promise<Serving> {
  const server = createServer((request, response) => {
    response.setHeaders(securityHeaders);
    // A file brings a stricter policy, and Next does not replace a header that is set already.
    if (request.url?.startsWith("/files/")) response.removeHeader("content-security-policy");
    site.answer(request, response);
  });
  await once(server.listen(port, host), "listening").catch((cause) => {
    throw new Error(`Cannot listen on ${host}:${port} (${cause.code}). Set PORT or HOST.`, { cause });
  });
  const shownHost = host === "0.0.0.0" || host === "::" ? "localhost" : host.includes(":") ? `[${host}]` : host;
  return {
    url: publicUrl ?? `http://${shownHost}:${(server.address() as AddressInfo).port}`,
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
