import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

const policyHeader = "content-security-policy";

/** On every answer. The policy is that of data, which may load nothing; a page gets its own. */
export function commonHeaders(publicUrl: string | undefined): Map<string, string> {
  const headers = new Map([
    [policyHeader, "default-src 'none'; frame-ancestors 'none'"],
    // An Approve button must not be clickable inside someone else's page.
    ["x-frame-options", "DENY"],
    ["x-content-type-options", "nosniff"],
    ["referrer-policy", "same-origin"],
    ["cross-origin-opener-policy", "same-origin"],
    ["cross-origin-resource-policy", "same-origin"],
    ["permissions-policy", "camera=(), geolocation=(), microphone=(), payment=(), usb=()"],
  ]);
  // Not for subdomains, which may be other people's sites.
  if (publicUrl?.startsWith("https:")) headers.set("strict-transport-security", "max-age=31536000");
  return headers;
}

const pagePolicy = [
  "default-src 'self'",
  // Mantine and bpmn-js set style attributes, which no nonce can cover.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

/** Lets a page run our scripts and no others. */
export function securePage(request: IncomingMessage, response: ServerResponse): void {
  const nonce = randomBytes(16).toString("base64");
  const policy = `${pagePolicy}; script-src 'self' 'nonce-${nonce}'`;
  // Next takes the nonce for its own scripts from the request's policy, and the root layout from `x-nonce`.
  Object.assign(request.headers, { [policyHeader]: policy, "x-nonce": nonce });
  // A file brings a stricter policy, and Next does not replace a header that is set already.
  if (request.url?.startsWith("/files/")) response.removeHeader(policyHeader);
  else response.setHeader(policyHeader, policy);
}

/** A worker runs under its own script's policy. That of PDF.js may compile its decoders for scans, and reach nothing. */
export function secureAsset(request: IncomingMessage, response: ServerResponse): void {
  if (request.url?.startsWith("/_next/static/pdfjs/"))
    response.setHeader(policyHeader, "default-src 'none'; script-src 'wasm-unsafe-eval'; frame-ancestors 'none'");
}
