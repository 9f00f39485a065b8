import { answerViewer } from "@/app/_lib/action.ts";
import { limits } from "@/engine/base/limits.ts";
import { Refusal } from "@/engine/base/refusal.ts";
import { services } from "@/server/boot/running.ts";

/** Not a server action, because a page sends those one at a time and an upload would hold up its pickers. */
export async function POST(request: Request): Promise<Response> {
  const answer = await answerViewer(async (viewer) => {
    // Another site's page cannot send this type without asking first, and is never told yes.
    if (request.headers.get("content-type") !== "application/octet-stream")
      throw new Refusal("invalid-input", "A file is sent as application/octet-stream.");
    const name = new URL(request.url).searchParams.get("name") ?? "";
    const { intake, uploadFile } = services();
    const chunks = (request.body ?? []) as AsyncIterable<Uint8Array>;
    const arrival = {
      sender: viewer.id,
      limit: limits.fileBytes,
      stated: request.headers.get("content-length"),
      chunks,
    };
    return intake.receive(arrival, (bytes) => uploadFile(viewer, { name, bytes }));
  });
  return Response.json(answer, { status: answer.refused ? 400 : 201 });
}
