import type { IncomingMessage } from "node:http";

/**
 * Next takes a server action only from the host that `X-Forwarded-Host` or `Host` names, and a proxy may have dropped the
 * port from those, or put its upstream's name there. So the public address decides, or else the browser's own word.
 * Answers false for an action that another site's page has sent.
 */
export function admitOrigin({ headers }: IncomingMessage, publicUrl: string | undefined): boolean {
  const own = headers["sec-fetch-site"] === "same-origin" ? (headers.origin ?? publicUrl) : publicUrl;
  const url = own && URL.parse(own);
  if (!url) return true;
  headers["x-forwarded-host"] = url.host;
  headers["x-forwarded-proto"] = url.protocol.slice(0, -1);
  return !headers["next-action"] || (headers.origin ?? url.origin) === url.origin;
}
