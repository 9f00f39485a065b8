import { Webhook } from "standardwebhooks";
import { later, realTime } from "../../engine/base/clock.ts";
import { messageOf } from "../../engine/base/refusal.ts";
import { requireAllowedHost } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import { Deferred, type Delivery, Undeliverable } from "./queue.ts";
import { decryptWebhook, lostKey } from "./stored-webhook.ts";
import { disableWebhook } from "./webhooks.ts";

const timeoutSeconds = 15;

/** Standard Webhooks takes these for signs of load. */
const overloaded = [429, 502, 504];
const usualPauseMs = 5000;
const longestPauseMs = 24 * 3600_000;

/** Errors name neither the address's path, which may hold a key, nor the answer's body. It gives a success's status. */
export async function callWebhook(context: Context, { id, lane, payload }: Delivery): Promise<string> {
  const { prisma, clock, settings } = context;
  const stored = await prisma.webhook.findUnique({ where: { id: lane } });
  if (!stored) return "";
  const webhook = decryptWebhook(settings.secret, stored);
  if (!webhook) throw new Error(lostKey);
  if (stored.disabledAt) throw new Undeliverable("Not sent: the endpoint is off, since it answered HTTP 410");
  // The allowed hosts may have changed since the endpoint was saved.
  requireAllowedHost(settings.allowedHosts, webhook.url);
  const former = stored.formerUntil && stored.formerUntil > clock.now() ? webhook.formerSecrets : [];
  const response = await post(webhook.url, id, String(payload), [webhook.secret, ...former]);
  if (response.ok) return `HTTP ${response.status}`;

  const { status } = response;
  if (status === 410 && (await disableWebhook(context, stored)))
    throw new Undeliverable("HTTP 410; the endpoint is now off");
  const reason = `HTTP ${status}${status >= 300 && status < 400 ? "; redirects are not followed" : ""}`;
  const pauseMs = pauseAskedBy(response.headers) ?? (overloaded.includes(status) ? usualPauseMs : undefined);
  if (!pauseMs) throw new Error(reason);
  const pausedUntil = later(clock.now(), Math.min(pauseMs, longestPauseMs));
  // Not if it has been given another address meanwhile.
  await prisma.webhook.updateMany({ where: { id: lane, url: stored.url }, data: { pausedUntil } });
  throw new Deferred(reason, pausedUntil);
}

async function post(url: string, id: string, body: string, secrets: string[]): Promise<Response> {
  // Not the context's clock: the receiver compares the signature's time with a real one.
  const now = new Date(realTime());
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: {
      "content-type": "application/json",
      "user-agent": "Countersign",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(" "),
    },
    redirect: "manual",
    signal: AbortSignal.timeout(timeoutSeconds * 1000),
  }).catch((error) => {
    if (error.name === "TimeoutError") throw new Error(`No answer in ${timeoutSeconds} seconds`);
    throw new Error(`No answer: ${error.cause?.code ?? messageOf(error.cause ?? error)}`);
  });
  await response.body?.cancel().catch(() => {});
  return response;
}

/** `Retry-After` is a number of seconds, or a date by the receiver's own clock (RFC 9110, 10.2.3). */
function pauseAskedBy(headers: Headers): number | undefined {
  const text = headers.get("retry-after") ?? "";
  const ms = /^\d+$/.test(text)
    ? Number(text) * 1000
    : timeIn(text) - (timeIn(headers.get("date") ?? "") || realTime());
  return ms > 0 ? ms : undefined;
}

/** All three forms of an HTTP date begin with the day's name and are in GMT, though the oldest does not say so. */
const timeIn = (text: string) => (/^[A-Z]/.test(text) ? Date.parse(text.replace(/( GMT)?$/, " GMT")) : Number.NaN);
