import { requireViewer } from "@/app/_lib/auth.ts";
import { download, queryIn } from "@/app/_lib/download.ts";
import { services } from "@/server/boot/running.ts";

export async function GET(request: Request) {
  const viewer = await requireViewer("/reports");
  const { format, ...query } = queryIn(request);
  return download(format === "xlsx" ? services().exportWorkbook(viewer, query) : services().exportCsv(viewer, query));
}
