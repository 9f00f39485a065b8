import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps } from "@/app/_lib/page.ts";
import { services } from "@/server/boot/running.ts";

export async function GET(_: Request, { params }: Pick<PageProps<"id" | "version">, "params">): Promise<Response> {
  const { id, version } = await params;
  const viewer = await requireViewer(`/processes/${id}`);
  const { bytes, fileName } = await found(
    services().downloadVersion(viewer, { processId: id, version: Number(version) }),
  );
  const encoded = encodeURIComponent(fileName).replace(/['()*]/g, "_");
  // As a download only: an uploaded file must never be rendered as one of our pages.
  const headers = {
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename*=UTF-8''${encoded}`,
  };
  return new Response(new Uint8Array(bytes), { headers });
}
