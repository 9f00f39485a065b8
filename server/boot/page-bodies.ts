import { once } from "node:events";
import { get, IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { limits } from "../../engine/base/limits.ts";
import { isRefusal } from "../../engine/base/refusal.ts";
import { formOf, jsonOf } from "../api/body.ts";
import { intake, isSmall, type ReceivedBody } from "../platform/bodies.ts";
import { busy } from "../platform/budget.ts";
import { log } from "../platform/log.ts";
import { retryAfterSeconds } from "../platform/outage.ts";
import { sourceIn } from "../platform/source.ts";
import { ownOrigin } from "./pages.ts";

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
      await intake.receive(arrival, async (body) => pages(await admitted(request, body), response));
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

/** Next decodes an action's arguments with no limit on their number, and before the action asks who sent them. */
async function admitted(request: IncomingMessage, body: ReceivedBody): Promise<IncomingMessage> {
  const { headers } = request;
  const type = headers["content-type"] ?? "";
  const isMultipart = type.startsWith("multipart/form-data");
  if (!headers["next-action"] && !isMultipart) return replayed(request, await body.whole());
  // No action takes much from a stranger. Given no arguments, it still tells someone who has been signed out so.
  if (!isSmall(`${body.size}`) && !(await isSignedIn(request)))
    return replayed(request, Buffer.from("[]"), { ...headers, "content-type": "text/plain", "content-length": "2" });
  const bytes = await body.whole();
  const texts = isMultipart && [...(await formOf(bytes, type)).values()].filter((part) => typeof part === "string");
  jsonOf(texts ? Buffer.from(`[${texts}]`) : bytes);
  return replayed(request, bytes);
}

/** Only the pages can read their cookie. Its name depends on the address at which the browser sees them. */
async function isSignedIn({ headers: sent, socket }: IncomingMessage): Promise<boolean> {
  if (!sent.cookie) return false;
  const names = ["cookie", "host", "x-forwarded-host", "x-forwarded-proto"];
  const headers = Object.fromEntries(Object.entries(sent).filter(([name]) => names.includes(name)));
  const [answer] = await once(get(`${ownOrigin(socket)}/api/auth/session`, { headers, agent: false }), "response");
  if (answer.statusCode === 200) return "user" in Object(await json(answer));
  answer.resume();
  throw busy();
}

function replayed(request: IncomingMessage, body: Buffer, headers = request.headers): IncomingMessage {
  const { method, url, rawHeaders, httpVersion, httpVersionMajor, httpVersionMinor } = request;
  const again = new IncomingMessage(request.socket);
  Object.assign(again, { method, url, headers, rawHeaders, httpVersion, httpVersionMajor, httpVersionMinor });
  again.complete = true;
  if (body.length) again.push(body);
  again.push(null);
  return again;
}
