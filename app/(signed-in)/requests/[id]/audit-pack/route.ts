import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps } from "@/app/_lib/page.ts";
import { services } from "@/server/boot/running.ts";

export async function GET(_: Request, { params }: Pick<PageProps<"id">, "params">): Promise<Response> {
  const { id } = await params;
  const { pack, fileName } = await found(services().auditPack(await requireViewer(`/requests/${id}`), id));
  const headers = { "content-disposition": `attachment; filename="${fileName}"`, "cache-control": "no-store" };
  return Response.json(pack, { headers });
}
