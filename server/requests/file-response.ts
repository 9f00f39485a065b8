import { ReadableStream } from "node:stream/web";
import type { Body } from "../platform/bodies.ts";

/** Pictures that can hold no script, so a receipt can be looked at without saving it. SVG is not one. */
const pictures = new Map(
  Object.entries({ png: "image/png", jpg: "image/jpeg", jpeg: "image/jpeg", gif: "image/gif", webp: "image/webp" }),
);

/** Nothing that the uploader chose reaches a header as it is, and no browser runs the content as one of our pages. */
export function fileResponse({ name, size, pieces }: Body & { name: string }): Response {
  const picture = pictures.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "");
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  // It reads a piece only when the last has been taken.
  return new Response(ReadableStream.from(pieces()) as unknown as BodyInit, {
    headers: {
      "content-length": String(size),
      "content-type": picture ?? "application/octet-stream",
      "content-disposition": `${picture ? "inline" : "attachment"}; filename*=UTF-8''${encoded}`,
      "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    },
  });
}
