import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { jsonFault, parseJson } from "../../engine/base/json.ts";
import { limits } from "../../engine/base/limits.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import type { Context } from "../platform/context.ts";

export function bodyLimitOf(maxSize: number): MiddlewareHandler {
  const megabytes = maxSize / 2 ** 20;
  const limit = bodyLimit({
    maxSize,
    onError() {
      throw new Refusal("too-large", `The body can have at most ${megabytes} MB.`, { megabytes });
    },
  });
  // Hono's check makes a web stream of every body, which is slow, even where it then goes by the stated length.
  return (http, next) => {
    const { req } = http;
    const fits = !req.header("transfer-encoding") && Number(req.header("content-length")) <= maxSize;
    return fits || req.method === "GET" ? next() : limit(http, next);
  };
}

/** No body means no fields. */
export function jsonOf(bytes: ArrayBuffer | Uint8Array): unknown {
  try {
    return bytes.byteLength ? parseJson(new TextDecoder("utf-8", { fatal: true }).decode(bytes), limits.jsonItems) : {};
  } catch (error) {
    throw new Refusal("invalid-input", `The body ${jsonFault(error)}.`);
  }
}

/**
 * A caller is let in before their body is read, and can hold it back until they have lost their rights. The function that
 * this gives says whether so long has passed that they must be looked up again.
 */
export function watchForDelay({ clock }: Pick<Context, "clock">): () => boolean {
  const began = clock.now().getTime();
  return () => clock.now().getTime() - began > 1000;
}
