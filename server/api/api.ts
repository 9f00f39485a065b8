import { OpenAPIHono } from "@hono/zod-openapi";
import { Hono, type MiddlewareHandler } from "hono";
import type { Context } from "../platform/context.ts";
import { createEngineRest } from "./engine-rest/app.ts";
import { createMonitoring } from "./monitoring.ts";
import { problem, problemOf } from "./problem.ts";
import { timeCall } from "./timing.ts";
import { routes } from "./v1/routes.ts";

/** These are answered ahead of Next, whose routing costs more than a vote does. */
export const isApiPath = (url: string) => /^\/(api\/v1|api\/health|api\/metrics|engine-rest)([/?]|$)/.test(url);

/** Hono's body limit copies a request that states no length, and Node cannot copy the adapter's stand-in for one. */
const withNativeRequest: MiddlewareHandler = ({ req }, next) => {
  if (req.method !== "GET" && req.header("content-length") === undefined) {
    const { url, method, headers, body, signal } = req.raw;
    req.raw = new Request(url, { method, headers, body, signal, duplex: "half" } as RequestInit);
  }
  return next();
};

export function createApi(context: Context): Hono {
  const v1 = new OpenAPIHono();
  for (const mount of routes) mount(v1, context);
  v1.openAPIRegistry.registerComponent("securitySchemes", "basic", { type: "http", scheme: "basic" });
  const info = { title: "Countersign", version: "1" };
  v1.doc31("/openapi.json", { openapi: "3.1.0", info, servers: [{ url: "/api/v1" }], security: [{ basic: [] }] });

  return new Hono()
    .use(timeCall, withNativeRequest)
    .route("/", createMonitoring(context))
    .route("/api/v1", v1)
    .route("/engine-rest", createEngineRest(context))
    .notFound(({ req }) => problem(404, "not-found", `There is no call ${req.method} ${req.path}.`))
    .onError(problemOf);
}
