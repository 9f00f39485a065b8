import { Hono } from "hono";
import type { Context } from "../platform/context.ts";
import { createEngineRest } from "./engine-rest/app.ts";
import { createMonitoring } from "./monitoring.ts";
import { problem, problemOf } from "./problem.ts";
import { timeCall } from "./timing.ts";
import { createV1 } from "./v1/app.ts";

/** These are answered ahead of Next, whose routing costs more than a vote does. */
export const isApiPath = (url: string) => /^\/(api\/v1|api\/health|api\/metrics|engine-rest)([/?]|$)/.test(url);

export function createApi(context: Context): Hono {
  return new Hono()
    .use(timeCall)
    .route("/", createMonitoring(context))
    .route("/api/v1", createV1(context))
    .route("/engine-rest", createEngineRest(context))
    .notFound(({ req }) => problem(404, "not-found", `There is no call ${req.method} ${req.path}.`))
    .onError(problemOf);
}
