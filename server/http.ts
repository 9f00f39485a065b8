import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { packageRoot } from "../engine/store/migrate.ts";
import { createApi, isApiPath } from "./api/api.ts";
import type { Context } from "./context.ts";
import { publishServices } from "./running.ts";
import { servicesOver } from "./services.ts";
import type { Settings } from "./settings.ts";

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

export async function serve(context: Context, { host, port, publicUrl }: Settings): Promise<Serving> {
  // next-auth reads its address from these. With no fixed one it follows each request's Host header.
  const address = publicUrl ? { NEXTAUTH_URL: publicUrl } : { AUTH_TRUST_HOST: "1" };
  Object.assign(process.env, address, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  publishServices(servicesOver(context));
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot });
  await app.prepare();
  const pages = app.getRequestHandler();
  // Next shares this process, and needs the real Request and Response.
  const api = getRequestListener(createApi(context).fetch, { overrideGlobalObjects: false });

  const server = createServer((request, response) => {
    response.setHeaders(securityHeaders);
    // A file brings a stricter policy, and Next does not replace a header that is set already.
    if (request.url?.startsWith("/files/")) response.removeHeader("content-security-policy");
    // A name that merely resolves to loopback is some other site, which must not reach the one-click sign-in.
    if (context.demo && !/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(request.headers.host ?? "")) {
      response.writeHead(403).end("The demo answers only at localhost or 127.0.0.1.");
    } else void (isApiPath(request.url ?? "") ? api : pages)(request, response);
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
      await app.close();
    },
  };
}
