import { Hono } from "hono";
import type { Context } from "../context.ts";
import { problem } from "./problem.ts";

/** What every node answers, a worker too. */
export function createMonitoring(context: Context): Hono {
  return new Hono().get("/api/health", (http) =>
    context.sql`select 1`.then(
      () => http.json({ status: "ok" }),
      () => problem(503, "database-unavailable", "The database does not answer."),
    ),
  );
}
