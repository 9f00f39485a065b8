import { requireViewer } from "@/app/_lib/auth.ts";
import { queryIn } from "@/app/_lib/download.ts";
import { found } from "@/app/_lib/page.ts";
import { services } from "@/server/boot/running.ts";

// It is no server action, because a browser sends those one at a time and a slow sum would hold up the page's others.
export async function GET(request: Request) {
  const viewer = await requireViewer("/requests");
  const totals = await found(services().requestTotals(viewer, queryIn(request)));
  return Response.json(totals, { headers: { "cache-control": "no-store" } });
}
