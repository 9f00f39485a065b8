import type { HttpBindings } from "@hono/node-server";
import type { Context as HttpContext } from "hono";
import { jsonFault, parseJson } from "../../engine/base/json.ts";
import { limits } from "../../engine/base/limits.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { type Arrival, intake, isSmall, type ReceivedBody } from "../platform/bodies.ts";
import type { Context } from "../platform/context.ts";

/** Takes a call's body, and keeps it until `use` ends. It comes after authentication, so a stranger's is never read. */
export function withBody<Result>(
  { req, env }: HttpContext<{ Bindings?: Partial<HttpBindings> }>,
  terms: Pick<Arrival, "sender" | "limit" | "kind">,
  use: (body: ReceivedBody) => Promise<Result>,
): Promise<Result> {
  const stated = req.header("content-length");
  async function* chunks() {
    if (req.method === "GET" || req.method === "HEAD") return;
    if (isSmall(stated)) yield new Uint8Array(await req.arrayBuffer());
    // Node.js 20's web stream of a request reads on however slowly it is emptied.
    else yield* env?.incoming?.iterator({ destroyOnReturn: false }) ?? req.raw.body ?? [];
  }
  return intake.receive({ ...terms, stated, chunks: chunks() }, use);
}

/** No body means no fields. */
export function jsonOf(bytes: Uint8Array): unknown {
  try {
    return bytes.byteLength ? parseJson(new TextDecoder("utf-8", { fatal: true }).decode(bytes), limits.jsonItems) : {};
  } catch (error) {
    throw new Refusal("invalid-input", `The body ${jsonFault(error)}.`);
  }
}

/** A deployment's thousand files, and its fields. */
const mostParts = 1100;

export async function formOf(bytes: Buffer<ArrayBuffer>, type: string): Promise<FormData> {
  const malformed = () => new Refusal("invalid-input", "The body is not well-formed multipart/form-data.");
  const [, boundary] = /^multipart\/form-data\s*;.*?\bboundary="?([^";]+)/i.exec(type) ?? [];
  if (!boundary) throw malformed();
  // Node.js reads all parts in one go, and 20 MB of empty ones would hold it up for many seconds.
  const next = (from: number) => bytes.indexOf(`--${boundary.trim()}`, from);
  for (let at = next(0), parts = 0; at >= 0; at = next(at + 1 + boundary.length))
    if (parts++ > mostParts) throw new Refusal("too-large", `A multipart body can have at most ${mostParts} parts.`);
  return new Response(bytes, { headers: { "content-type": `multipart/form-data; boundary="${boundary.trim()}"` } })
    .formData()
    .catch(() => Promise.reject(malformed()));
}

/**
 * A caller is let in before their body is read, and can hold it back until they have lost their rights. The function that
 * this gives says whether so long has passed that they must be looked up again.
 */
export function watchForDelay({ clock }: Pick<Context, "clock">): () => boolean {
  const began = clock.now().getTime();
  return () => clock.now().getTime() - began > 1000;
}
