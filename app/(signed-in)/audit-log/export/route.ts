import { requireViewer } from "@/app/_lib/auth.ts";
import { found } from "@/app/_lib/page.ts";
import { services } from "@/server/boot/running.ts";

export async function GET(request: Request) {
  const viewer = await requireViewer("/audit-log");
  return found(services().exportAuditLog(viewer, Object.fromEntries(new URL(request.url).searchParams)));
}
