import type { Hono, Context as HttpContext } from "hono";
import { canonicalJson } from "../../../engine/base/json.ts";
import type { Value } from "../../../engine/base/value.ts";
import type { Arrival } from "../../platform/bodies.ts";
import type { Context } from "../../platform/context.ts";
import { authenticateEngineCall } from "../authenticate.ts";
import { watchForDelay, withBody } from "../body.ts";
import { jsonAnswer } from "../json-answer.ts";
import { type Call, callOf } from "./call.ts";
import { answerTo, type Statuses } from "./errors.ts";

export interface RouteOptions {
  /** Whether a worker's token reaches it. */
  worker?: boolean;
  statuses?: Statuses;
  /** The largest body. */
  megabytes?: number;
  bodyKind?: Arrival["kind"];
}

export interface Route extends RouteOptions {
  method: "GET" | "POST" | "PUT" | "DELETE" | "ALL";
  path: string;
  /** No result is a 204, a `Response` goes as it is, and anything else is JSON. */
  run(call: Call): unknown;
}

export function route(method: Route["method"], path: string, run: Route["run"], options?: RouteOptions): Route {
  return { method, path, run, ...options };
}

export function mount(app: Hono, context: Context, route: Route): void {
  const { method, path, worker = false, megabytes = 4, bodyKind } = route;
  app.on(method, [path, `${path}/`], async (http) => {
    const { raw } = http.req;
    try {
      // First, so that a stranger's body is never read.
      const caller = await authenticateEngineCall(context, raw, { worker });
      const isDelayed = watchForDelay(context);
      return await withBody(
        http,
        { sender: caller.viewer.id, limit: megabytes * 2 ** 20, kind: bodyKind },
        async (body) => {
          const bytes = await body.whole();
          if (isDelayed()) await authenticateEngineCall(context, raw, { worker });
          return answerOf(http, await route.run(callOf(context, caller, http.req, bytes)));
        },
      );
    } catch (error) {
      return answerTo(error, route.statuses);
    }
  });
}

function answerOf(http: HttpContext, result: unknown): Response {
  if (result instanceof Response) return result;
  if (result === undefined) return new Response(null, { status: 204 });
  return jsonAnswer(http, canonicalJson(result as Value));
}
