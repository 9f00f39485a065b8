import { Hono } from "hono";
import type { Context } from "../../platform/context.ts";
import { mount, type Route, route } from "./route.ts";
import { definitionRoutes } from "./routes/definitions.ts";
import { deploymentRoutes } from "./routes/deployments.ts";
import { eventRoutes } from "./routes/events.ts";
import { externalTaskRoutes } from "./routes/external-tasks.ts";
import { fetchAndLockRoute } from "./routes/fetch-and-lock.ts";
import { historyRoutes } from "./routes/history.ts";
import { identityRoutes } from "./routes/identity.ts";
import { identityLinkRoutes } from "./routes/identity-links.ts";
import { instanceRoutes } from "./routes/instances.ts";
import { jobRoutes } from "./routes/jobs.ts";
import { missingLookalikes, missingRoutes } from "./routes/missing.ts";
import { taskRoutes } from "./routes/tasks.ts";
import { variableRoutes } from "./routes/variables.ts";

/** The release of Camunda whose API this follows. Clients choose their features by it. */
const version = "7.24.0";

/** The first that matches answers. */
export const routes: Route[] = [
  route("GET", "/version", () => ({ version })),
  route("GET", "/engine", () => [{ name: "default" }]),
  ...missingLookalikes,
  ...deploymentRoutes,
  ...definitionRoutes,
  ...instanceRoutes,
  ...eventRoutes,
  ...variableRoutes,
  ...taskRoutes,
  ...identityLinkRoutes,
  fetchAndLockRoute,
  ...externalTaskRoutes,
  ...jobRoutes,
  ...historyRoutes,
  ...identityRoutes,
  ...missingRoutes,
];

/** Camunda 7's REST API. */
export function createEngineRest(context: Context): Hono {
  const app = new Hono();
  for (const each of routes) mount(app, context, each);
  return new Hono().route("/engine/default", app).route("/", app);
}
