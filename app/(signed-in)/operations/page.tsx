import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { ActivityView } from "@/components/monitoring/activity-view.tsx";
import { ItemList } from "@/components/monitoring/item-list.tsx";
import { LogList } from "@/components/monitoring/log-list.tsx";
import { MonitoringFrame, type Tab } from "@/components/monitoring/monitoring-frame.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("operations");

export default async function OperationsPage(props: PageProps) {
  const viewer = await requireViewer("/operations");
  const query = await queryOf(props);
  const counts = await found(services().countProblems(viewer, query));
  const processes = await services().processNames(viewer);
  // Listing its items refuses any other name.
  const tab = (query.view ?? "stuck") as Tab;
  const drawn = tab === "diagram" ? (query.process ?? processes[0]?.id) : undefined;

  async function content() {
    if (tab === "log") return <LogList page={await found(services().listLog(viewer, query))} />;
    if (tab === "diagram")
      return drawn && <ActivityView key={drawn} activity={await found(services().processActivity(viewer, drawn))} />;
    return <ItemList key={tab} view={tab} page={await found(services().listItems(viewer, { ...query, view: tab }))} />;
  }
  return <MonitoringFrame {...{ tab, counts, processes, drawn }}>{await content()}</MonitoringFrame>;
}
