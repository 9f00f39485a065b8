import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { packageRoot } from "../../engine/host.ts";
import { httpSeconds } from "../platform/counters.ts";
import { statusOf } from "./json-answer.ts";

const unknown = "other";

function observe(since: number, method: string, route: string, status: number): void {
  httpSeconds.observe({ method, route, status }, (performance.now() - since) / 1000);
}

export const timeCall: MiddlewareHandler = async (http, next) => {
  const since = performance.now();
  await next();
  const route = routePath(http);
  observe(since, http.req.method, route === "/*" ? unknown : route, statusOf(http));
};

/** Names each page by the pattern that Next's build lists for it. */
export function pageTimer(): (request: IncomingMessage, response: ServerResponse) => void {
  const manifest: Record<"staticRoutes" | "dynamicRoutes", { page: string; regex: string }[]> = JSON.parse(
    readFileSync(join(packageRoot, ".next", "routes-manifest.json"), "utf8"),
  );
  const routes = [...manifest.staticRoutes, ...manifest.dynamicRoutes].map(({ page, regex }) => ({
    page,
    pattern: new RegExp(regex),
  }));
  return ({ method = "", url = "" }, response) => {
    const since = performance.now();
    const [path = ""] = url.split("?");
    const route = routes.find(({ pattern }) => pattern.test(path))?.page ?? unknown;
    // That stream lasts as long as its page is open.
    if (route !== "/api/live") response.once("finish", () => observe(since, method, route, response.statusCode));
  };
}
