import { Webhook } from "standardwebhooks";
import { realTime } from "../../engine/base/clock.ts";
import { messageOf } from "../../engine/base/refusal.ts";
import { requireAllowedHost } from "../../engine/host.ts";
import type { Context } from "../platform/context.ts";
import type { Delivery } from "./queue.ts";
import { decryptWebhook, lostKey } from "./stored-webhook.ts";

const timeoutSeconds = 15;

/** Errors name neither the address's path, which may hold a key, nor the answer's body. */
export async function callWebhook(
  { prisma, settings: { allowedHosts, secret } }: Context,
  { id, lane, payload }: Delivery,
): Promise<void> {
  const stored = await prisma.webhook.findUnique({ where: { id: lane } });
  if (!stored) return;
  const webhook = decryptWebhook(secret, stored);
  if (!webhook) throw new Error(lostKey);
  // The allowed hosts may have changed since the endpoint was saved.
  requireAllowedHost(allowedHosts, webhook.url);
  const body = String(payload);
  // Not the context's clock: the receiver compares the signature's time with a real one.
  const now = new Date(realTime());
  const response = await fetch(webhook.url, {
    method: "POST",
    body,
    headers: {
      "content-type": "application/json",
      "user-agent": "Countersign",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": new Webhook(webhook.secret).sign(id, now, body),
    },
    redirect: "manual",
    signal: AbortSignal.timeout(timeoutSeconds * 1000),
  }).catch((error) => {
    if (error.name === "TimeoutError") throw new Error(`No answer in ${timeoutSeconds} seconds`);
    throw new Error(`No answer: ${error.cause?.code ?? messageOf(error.cause ?? error)}`);
  });
  await response.body?.cancel().catch(() => {});
  const isRedirect = response.status >= 300 && response.status < 400;
  if (!response.ok) throw new Error(`HTTP ${response.status}${isRedirect ? "; redirects are not followed" : ""}`);
}
