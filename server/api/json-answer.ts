import type { ServerResponse } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Context as HttpContext } from "hono";

// With a charset in the type, Camunda's JavaScript client takes the answer for a file.
const headers = { "content-type": "application/json", "cache-control": "no-store" };

/** A call from within the process has none. */
const outgoingOf = ({ env }: HttpContext): ServerResponse | undefined => (env as HttpBindings | undefined)?.outgoing;

/** Straight to the socket, because a `Response` makes a web stream of its body, which takes longer than counting a vote. */
export function jsonAnswer(http: HttpContext, json: string, status = 200): Response {
  const outgoing = outgoingOf(http);
  // Hono answers HEAD by running GET, and making a response of its own from the result.
  if (!outgoing || http.req.method === "HEAD") return new Response(json, { status, headers });
  outgoing.writeHead(status, { ...headers, "content-length": Buffer.byteLength(json) }).end(json);
  return RESPONSE_ALREADY_SENT;
}

export function statusOf(http: HttpContext): number {
  const outgoing = outgoingOf(http);
  return outgoing?.headersSent ? outgoing.statusCode : http.res.status;
}
