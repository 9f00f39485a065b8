import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps } from "@/app/_lib/page.ts";
import { services } from "@/server/boot/running.ts";
import { fileResponse } from "@/server/requests/file-response.ts";

export async function GET(_: Request, { params }: Pick<PageProps<"id">, "params">): Promise<Response> {
  const { id } = await params;
  const viewer = await requireViewer(`/files/${id}`);
  return fileResponse(await found(services().downloadFile(viewer, id)));
}
