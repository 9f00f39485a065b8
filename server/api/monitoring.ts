import { Hono } from "hono";
import { prometheusContentType } from "prom-client";
import { Refusal } from "../../engine/base/refusal.ts";
import { hashOf } from "../directory/tokens.ts";
import { scrape } from "../monitoring/metrics.ts";
import { tenantOf } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { authenticate } from "./authenticate.ts";
import { problem } from "./problem.ts";

/** What every node answers, a worker too. */
export function createMonitoring(context: Context): Hono {
  return new Hono()
    .get("/api/health", async (http) =>
      (await context.isHealthy())
        ? http.json({ status: "ok" })
        : problem(503, "database-unavailable", "The database does not answer."),
    )
    .get("/api/metrics", async (http) => {
      await requireScraper(context, http.req.raw);
      return http.body(await scrape(context), 200, {
        "content-type": prometheusContentType,
        "cache-control": "no-store",
      });
    });
}

/** The metrics token opens nothing else, and is checked without the database, so it works through an outage. */
async function requireScraper(context: Context, request: Request): Promise<void> {
  const [, bearer] = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "") ?? [];
  // Comparing hashes tells nothing of the token by its timing.
  if (bearer && context.settings.metricsToken && hashOf(bearer) === hashOf(context.settings.metricsToken)) return;
  if (tenantOf(await authenticate(context, request)) !== undefined)
    throw new Refusal(
      "forbidden",
      "Metrics cover every tenant, so they are for an admin or a service account that has none.",
    );
}
