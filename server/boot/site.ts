import type { RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { createApi, isApiPath } from "../api/api.ts";
import { createMonitoring } from "../api/monitoring.ts";
import { problem, problemOf } from "../api/problem.ts";
import { pageTimer } from "../api/timing.ts";
import type { Context } from "../platform/context.ts";
import { hasDatabase } from "../platform/outage.ts";
import type { Settings } from "../platform/settings.ts";
import { withBoundedBodies } from "./page-bodies.ts";
import { lazyPages } from "./pages.ts";
import { admitOrigin } from "./public-address.ts";
import { publishServices } from "./running.ts";
import { secureAsset, securePage } from "./security-headers.ts";
import { servicesOver } from "./services.ts";

/** What a node answers over HTTP. */
export interface Site {
  answer: RequestListener;
  close?(): Promise<void>;
}

// Next shares this process, and needs the real Request and Response.
const listenerOf = (app: Hono) => getRequestListener(app.fetch, { overrideGlobalObjects: false });

export function workerSite(context: Context): Site {
  const elsewhere = () => problem(404, "not-found", "A worker answers only /api/health and /api/metrics.");
  return { answer: listenerOf(createMonitoring(context).notFound(elsewhere).onError(problemOf)) };
}

export async function fullSite(context: Context, { publicUrl }: Settings): Promise<Site> {
  // next-auth reads its address from these. With no fixed one it follows each request's Host header.
  const address = publicUrl ? { NEXTAUTH_URL: publicUrl } : { AUTH_TRUST_HOST: "1" };
  Object.assign(process.env, address, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  publishServices(servicesOver(context));
  const { answer, close } = lazyPages();
  const pages = withBoundedBodies(answer);
  const timePage = pageTimer();
  const api = listenerOf(createApi(context));
  return {
    answer(request, response) {
      // A name that merely resolves to loopback is some other site, which must not reach the one-click sign-in.
      if (context.settings.demo && !/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(request.headers.host ?? "")) {
        response.writeHead(403).end("The demo answers only at localhost or 127.0.0.1.");
      } else if (isApiPath(request.url ?? "")) void api(request, response);
      else if (request.url?.startsWith("/_next/")) {
        secureAsset(request, response);
        void pages(request, response);
      } else if (!admitOrigin(request, publicUrl)) {
        response.writeHead(403).end(`Pages are used at ${publicUrl}, which COUNTERSIGN_URL names.`);
      } else {
        timePage(request, response);
        securePage(request, response);
        void hasDatabase(context, response).then((has) => (has ? pages(request, response) : undefined));
      }
    },
    close,
  };
}
