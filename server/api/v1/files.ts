import { z } from "zod";
import type { Attachment } from "../../../engine/forms/files.ts";
import { fileResponse } from "../../requests/file-response.ts";
import { downloadFile, uploadFile } from "../../requests/uploads.ts";
import { authenticate } from "../authenticate.ts";
import { type Mount, refusedResponse, route } from "./route.ts";

const upload = route({
  method: "post",
  path: "/files",
  summary: "Upload a file. Put the answer, as it is, into a files field",
  query: z.object({ name: z.string() }),
  body: "file",
  status: 201,
  answer: z.object({ id: z.string(), name: z.string(), size: z.int(), sha256: z.string() }),
  present: (file: Attachment) => file,
  run: ({ context, viewer, bytes, query, receipt }) =>
    uploadFile(context, viewer, { name: query.name ?? "", bytes }, receipt),
});

const download: Mount = (app, context) => {
  app.openAPIRegistry.registerPath({
    method: "get",
    path: "/files/{id}",
    summary: "Download a file of a field that the caller may see",
    security: [{ basic: [] }, { bearer: [] }],
    request: { params: z.object({ id: z.string() }) },
    responses: {
      200: { description: "The file's bytes", content: { "application/octet-stream": { schema: z.string() } } },
      "4XX": refusedResponse,
    },
  });
  app.get("/files/:id", async ({ req }) =>
    fileResponse(await downloadFile(context, await authenticate(context, req.raw), req.param("id"))),
  );
};

export const fileRoutes = [upload, download];
