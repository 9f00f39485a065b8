import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { directoryLimits } from "../../../common/directory-limits.ts";
import { limits } from "../../../engine/base/limits.ts";
import type { Context } from "../../platform/context.ts";
import type { Download, FileBody, Route } from "../../platform/route.ts";
import { workbookType } from "../../platform/workbook.ts";
import { findingSchema } from "../../processes/api-shapes.ts";
import { jsonAnswer } from "../json-answer.ts";
import { useCasesByName } from "../use-cases.ts";
import { languageHeader, serveDownload, serveRoute } from "./serve.ts";

const jsonBytes = 2 ** 20;

const files: Record<FileBody, { types: string[]; maxSize: number }> = {
  xml: { types: ["application/xml"], maxSize: limits.modelBytes },
  file: { types: ["application/octet-stream"], maxSize: limits.fileBytes },
  spreadsheet: { types: ["text/csv", workbookType], maxSize: directoryLimits.importBytes },
};

/** Serves and describes the routes that the use cases declare. */
export function createV1(context: Context): OpenAPIHono {
  const app = new OpenAPIHono();
  const document = app.openAPIRegistry;
  for (const useCase of useCasesByName.values()) {
    for (const route of useCase.routes) {
      const maxSize = typeof route.body === "string" ? files[route.body].maxSize : jsonBytes;
      document.registerPath(describeRoute(route));
      app.on(route.method, honoPath(route.path), async (http) => {
        const { status, body } = await serveRoute(context, useCase, route, http, maxSize);
        return jsonAnswer(http, body, status);
      });
    }
    for (const download of useCase.downloads) {
      document.registerPath(describeDownload(download));
      app.get(honoPath(download.path), (http) => serveDownload(context, useCase, download, http));
    }
  }
  document.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  document.registerComponent("securitySchemes", "basic", { type: "http", scheme: "basic" });
  const info = { title: "Countersign", version: "1" };
  app.doc31("/openapi.json", { openapi: "3.1.0", info, servers: [{ url: "/api/v1" }], security: [{ basic: [] }] });
  return app;
}

const honoPath = (path: string) => path.replace("{id}", ":id");

const paramsIn = (path: string) => (path.includes("{id}") ? z.object({ id: z.string() }) : undefined);

const security: RouteConfig["security"] = [{ basic: [] }, { bearer: [] }];

const problemSchema = z.looseObject({
  status: z.int(),
  code: z.string(),
  title: z.string(),
  detail: z.string(),
  findings: z.array(findingSchema).optional(),
});

const refused = {
  description: "Refused; nothing changed",
  content: { "application/problem+json": { schema: problemSchema } },
};

const headersOf: Partial<Record<string, z.ZodObject>> = {
  get: languageHeader,
  post: z.object({ "Idempotency-Key": z.string().optional() }),
};

function describeRoute(route: Route<unknown, unknown>): RouteConfig {
  const { method, path, summary, query, body, answer, status = 200 } = route;
  const content =
    typeof body === "string"
      ? Object.fromEntries(files[body].types.map((type) => [type, { schema: z.string() }]))
      : body && { "application/json": { schema: body } };
  return {
    method,
    path,
    summary,
    security,
    request: {
      query,
      params: paramsIn(path),
      headers: headersOf[method],
      body: content && { content },
    },
    responses: {
      [status]: { description: summary, content: { "application/json": { schema: answer } } },
      "4XX": refused,
    },
  };
}

function describeDownload({ path, summary, query, answer }: Download<unknown, unknown>): RouteConfig {
  return {
    method: "get",
    path,
    summary,
    security,
    request: { query, params: paramsIn(path), headers: languageHeader },
    responses: {
      200: { description: answer.description, content: { [answer.type]: { schema: z.string() } } },
      "4XX": refused,
    },
  };
}
