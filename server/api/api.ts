import { OpenAPIHono } from "@hono/zod-openapi";
import { Hono } from "hono";
import type { Context } from "../context.ts";
import { problem, problemOf } from "./problem.ts";
import { routes } from "./v1/routes.ts";

/** These are answered ahead of Next, whose routing costs more than a vote does. */
export const isApiPath = (url: string) => /^\/api\/(v1|health)([/?]|$)/.test(url);

export function createApi(context: Context): Hono {
  const v1 = new OpenAPIHono();
  for (const mount of routes) mount(v1, context);
  v1.openAPIRegistry.registerComponent("securitySchemes", "basic", { type: "http", scheme: "basic" });
  const info = { title: "Countersign", version: "1" };
  v1.doc31("/openapi.json", { openapi: "3.1.0", info, servers: [{ url: "/api/v1" }], security: [{ basic: [] }] });

  return new Hono()
    .get("/api/health", (http) =>
      context.sql`select 1`.then(
        () => http.json({ status: "ok" }),
        () => problem(503, "database-unavailable", "The database does not answer."),
      ),
    )
    .route("/api/v1", v1)
    .notFound(({ req }) => problem(404, "not-found", `There is no call ${req.method} ${req.path}.`))
    .onError(problemOf);
}
