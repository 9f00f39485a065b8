import { getTimeZone } from "next-intl/server";
import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { AllRequests } from "@/components/request-table/request-table.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("requests");

export default async function RequestsPage(props: PageProps) {
  const viewer = await requireViewer("/requests");
  const query = await queryOf(props);
  // The days of a filter are those that the rows show, unless a report's link names another zone.
  const table = await found(services().requestTable(viewer, { ...query, zone: query.zone ?? (await getTimeZone()) }));
  const [processes, needingOwner, failed] = await Promise.all([
    services().processNames(viewer),
    services().countNeedingOwner(viewer),
    services().countFailed(viewer),
  ]);
  return <AllRequests {...{ table, processes, needingOwner, failed }} tenant={viewer.tenant} />;
}
