import { createHash } from "node:crypto";
import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Context as HttpContext } from "hono";
import { z } from "zod";
import { directoryLimits } from "../../../common/directory-limits.ts";
import { limits } from "../../../engine/base/limits.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { Receipt, storedAnswer } from "../../platform/receipts.ts";
import { authenticate } from "../authenticate.ts";
import { bodyLimitOf, jsonOf } from "../body.ts";
import { jsonAnswer } from "../json-answer.ts";
import { problemSchema } from "./schemas.ts";

const jsonBytes = 2 ** 20;
/** Bodies that reach their use case as bytes. */
const files = {
  xml: { type: "application/xml", maxSize: limits.modelBytes },
  file: { type: "application/octet-stream", maxSize: limits.fileBytes },
  csv: { type: "text/csv", maxSize: directoryLimits.importBytes },
};

interface Call<Body, Result> {
  context: Context;
  viewer: Viewer;
  /** The `{id}` of the path. */
  id: string;
  query: Record<string, string>;
  /** The address that was called. */
  url: string;
  body: Body;
  bytes: Uint8Array<ArrayBuffer>;
  receipt?: Receipt<Result>;
}

interface Route<Body, Result, Answer> {
  method: "get" | "post" | "put" | "patch" | "delete";
  path: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType<Body> | keyof typeof files;
  status?: 200 | 201;
  answer: z.ZodType<Answer>;
  /** It does nothing outside the transaction that stores its receipt, so a repeat can be left to fail there. */
  isAtomic?: boolean;
  run(call: Call<Body, Result>): Promise<Result>;
  present(result: Result): NoInfer<Answer>;
}

export type Mount = (app: OpenAPIHono, context: Context) => void;

export const describeTokens: Mount = (app) => {
  app.openAPIRegistry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
};

/** Describes and serves one call. Bodies are not left to Hono's validator, whose JSON parser rounds large numbers. */
export function route<Body, Result, Answer>(definition: Route<Body, Result, Answer>): Mount {
  const maxSize = typeof definition.body === "string" ? files[definition.body].maxSize : jsonBytes;
  return (app, context) => {
    addToDocument(app, definition);
    app.on(definition.method, definition.path.replace("{id}", ":id"), bodyLimitOf(maxSize), async (http) => {
      const { status, body } = await serve(definition, context, http);
      return jsonAnswer(http, body, status);
    });
  };
}

async function serve<Body, Result, Answer>(
  definition: Route<Body, Result, Answer>,
  context: Context,
  { req }: HttpContext,
) {
  const viewer = await authenticate(context, req.raw);
  const isPost = definition.method === "post";
  const bytes = new Uint8Array(definition.method === "get" ? new ArrayBuffer(0) : await req.arrayBuffer());
  const body = (typeof definition.body === "object" ? parseInput(definition.body, jsonOf(bytes)) : undefined) as Body;
  const call = { context, viewer, id: req.param("id") ?? "", query: req.query(), url: req.url, body, bytes };
  const answer = (result: Result) => ({
    status: definition.status ?? 200,
    body: JSON.stringify(definition.present(result)),
  });

  const header = isPost ? req.header("idempotency-key") : undefined;
  if (header === undefined) return answer(await definition.run(call));
  const { key } = parseInput(z.object({ key: reference }), { key: header });
  const fingerprint = createHash("sha256")
    .update(JSON.stringify([req.path, call.query]))
    .update(bytes)
    .digest("base64url");
  const receiptKey = { personId: viewer.id, key, fingerprint };
  const earlier = !definition.isAtomic && (await storedAnswer(context, receiptKey));
  if (earlier) return earlier;
  try {
    return answer(await definition.run({ ...call, receipt: new Receipt(receiptKey, answer) }));
  } catch (error) {
    // A repeat fails because the first has committed, and gets the first's answer.
    return (await storedAnswer(context, receiptKey)) ?? Promise.reject(error);
  }
}

export const refusedResponse = {
  description: "Refused; nothing changed",
  content: { "application/problem+json": { schema: problemSchema } },
};

function addToDocument<Body, Result, Answer>(app: OpenAPIHono, definition: Route<Body, Result, Answer>): void {
  const { method, path, summary, query, body, answer, status = 200 } = definition;
  const content =
    typeof body === "string"
      ? { [files[body].type]: { schema: z.string() } }
      : body && { "application/json": { schema: body } };
  app.openAPIRegistry.registerPath({
    method,
    path,
    summary,
    security: [{ basic: [] }, { bearer: [] }],
    request: {
      query,
      params: path.includes("{id}") ? z.object({ id: z.string() }) : undefined,
      headers: method === "post" ? z.object({ "Idempotency-Key": z.string().optional() }) : undefined,
      body: content && { content },
    },
    responses: {
      [status]: { description: summary, content: { "application/json": { schema: answer } } },
      "4XX": refusedResponse,
    },
  });
}
