import { IncomingMessage, type ServerResponse } from "node:http";
import { limits } from "../../engine/base/limits.ts";
import { isRefusal } from "../../engine/base/refusal.ts";
import { intake } from "../platform/bodies.ts";
import { log } from "../platform/log.ts";
import { retryAfterSeconds } from "../platform/outage.ts";
import { sourceIn } from "../platform/source.ts";

type Answer = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** As `bodySizeLimit` in next.config.mjs. */
const actionBytes = limits.modelBytes + 2 ** 20;

/** Next reads a server action's body into memory before anyone is authenticated, so it gets it only when there is room. */
export function withBoundedBodies(pages: Answer): Answer {
  return async (request, response) => {
    const { method, url = "", headers } = request;
    // The route for uploads takes its body itself, from someone who is signed in.
    if (method === "GET" || method === "HEAD" || /^\/files(\?|$)/.test(url)) return pages(request, response);
    const arrival = {
      sender: sourceIn({ get: (name) => headers[name]?.toString() ?? null }).address,
      limit: actionBytes,
      stated: headers["content-length"],
      chunks: request.iterator({ destroyOnReturn: false }),
      kind: headers["x-action-forwarded"] ? ("forwarded" as const) : undefined,
    };
    try {
      await intake.receive(arrival, async (body) => pages(replayed(request, await body.whole()), response));
    } catch (err) {
      if (!isRefusal(err)) log.error({ err }, "A page could not be answered");
      if (!isRefusal(err) || response.headersSent) return void response.destroy();
      // So that the sender, who may be writing still, gets to read the answer.
      request.resume();
      if (err.code === "busy") response.setHeader("retry-after", retryAfterSeconds);
      const status = { busy: 503, "too-large": 413 }[err.code as string] ?? 400;
      response.writeHead(status, { "content-type": "text/plain" }).end(err.message);
    }
  };
}

function replayed(request: IncomingMessage, body: Buffer): IncomingMessage {
  const { method, url, headers, rawHeaders, httpVersion, httpVersionMajor, httpVersionMinor } = request;
  const again = new IncomingMessage(request.socket);
  Object.assign(again, { method, url, headers, rawHeaders, httpVersion, httpVersionMajor, httpVersionMinor });
  again.complete = true;
  if (body.length) again.push(body);
  again.push(null);
  return again;
}
