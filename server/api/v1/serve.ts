import { createHash } from "node:crypto";
import type { Context as HttpContext } from "hono";
import { z } from "zod";
import { languages } from "../../../engine/base/language.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { Receipt, storedAnswer } from "../../platform/receipts.ts";
import type { Download, HttpCall, Route, Sent } from "../../platform/route.ts";
import type { AnyUseCase } from "../../platform/use-case.ts";
import { authenticate } from "../authenticate.ts";
import { jsonOf, watchForDelay, withBody } from "../body.ts";
import { refuseRepeats, refuseUnknown } from "../query-string.ts";

/** Not `Accept-Language`, which browsers and some libraries send unasked. */
export const languageHeader = z.object({ "Countersign-Language": z.enum(languages).optional() });

async function authenticated(context: Context, { req }: HttpContext): Promise<HttpCall> {
  const caller = await authenticate(context, req.raw);
  const asked = req.method === "GET" ? req.header("countersign-language") : undefined;
  const language = parseInput(languageHeader, { "Countersign-Language": asked })["Countersign-Language"];
  const viewer = language ? { ...caller, language } : caller;
  return { context, viewer, id: req.param("id") ?? "", query: req.query(), url: req.url };
}

function checkQuery({ req }: HttpContext, { query }: { query?: z.ZodObject }): void {
  refuseUnknown(req, Object.keys(query?.shape ?? {}));
  refuseRepeats(req);
}

/** Bodies are not left to Hono's validator, whose JSON parser rounds large numbers. */
export async function serveRoute(
  context: Context,
  useCase: AnyUseCase,
  route: Route<unknown, unknown>,
  http: HttpContext,
  limit: number,
): Promise<Answer> {
  const admitted = await authenticated(context, http);
  const isDelayed = watchForDelay(context);
  return withBody(http, { sender: admitted.viewer.id, limit }, async (file) => {
    const bytes = route.body === "file" ? new Uint8Array() : await file.whole();
    const call = isDelayed() ? await authenticated(context, http) : admitted;
    return answerCall(useCase, route, http, { ...call, bytes, file });
  });
}

interface Answer {
  status: number;
  body: string;
}

async function answerCall(
  useCase: AnyUseCase,
  route: Route<unknown, unknown>,
  http: HttpContext,
  call: HttpCall & Sent,
): Promise<Answer> {
  const { req } = http;
  const { context, viewer, bytes, file } = call;
  const body = typeof route.body === "object" ? parseInput(route.body, jsonOf(bytes)) : undefined;
  const run = (receipt?: Receipt<unknown>) =>
    useCase.runLazily(
      context,
      viewer,
      () => {
        checkQuery(http, route);
        return route.input({ ...call, body });
      },
      receipt,
    );
  const answer = (output: unknown) => ({
    status: route.status ?? 200,
    body: JSON.stringify(route.present(output, call)),
  });

  const header = route.method === "post" ? req.header("idempotency-key") : undefined;
  if (header === undefined) return answer(await run());
  const { key } = parseInput(z.object({ key: reference }), { key: header });
  const hash = createHash("sha256").update(JSON.stringify([req.path, call.query]));
  for await (const piece of file.pieces()) hash.update(piece);
  const receiptKey = { personId: viewer.id, key, digest: hash.digest("base64url") };
  const earlier = !route.isAtomic && (await storedAnswer(context, receiptKey));
  if (earlier) return earlier;
  try {
    return answer(await run(new Receipt(context, receiptKey, answer)));
  } catch (error) {
    // A repeat fails because the first has committed, and gets the first's answer.
    return (await storedAnswer(context, receiptKey)) ?? Promise.reject(error);
  }
}

export async function serveDownload(
  context: Context,
  useCase: AnyUseCase,
  download: Download<unknown, unknown>,
  http: HttpContext,
): Promise<Response> {
  const call = await authenticated(context, http);
  return download.respond(
    await useCase.runLazily(context, call.viewer, () => {
      checkQuery(http, download);
      return download.input(call);
    }),
  );
}
