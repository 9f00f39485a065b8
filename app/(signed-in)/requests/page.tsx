import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { RequestList } from "@/components/request/request-list.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("requests");

export default async function RequestsPage(props: PageProps) {
  const viewer = await requireViewer("/requests");
  const listing = await found(services().listRequests(viewer, await queryOf(props)));
  const [processes, needingOwner, failed] = await Promise.all([
    services().processNames(viewer),
    services().countNeedingOwner(viewer),
    services().countFailed(viewer),
  ]);
  return <RequestList {...{ listing, processes, needingOwner, failed }} tenant={viewer.tenant} />;
}
