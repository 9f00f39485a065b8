import { getTimeZone } from "next-intl/server";
import { requireViewer } from "@/app/_lib/auth.ts";
import { extentIn, found, ifFound, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { InboxView } from "@/components/inbox/inbox-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("inbox");

export default async function InboxPage(props: PageProps) {
  const query = await queryOf(props);
  const { tab: asked, search, process, status, from, until, after, request: id } = query;
  const filters = { search: search?.trim() || undefined, process, status, from, until, zone: await getTimeZone() };
  const viewer = await requireViewer(id && `/requests/${id}`);
  const tab = asked === "done" || asked === "copied" || asked === "mine" ? asked : "todo";
  const [page, toDo, request] = await Promise.all([
    found(services().listInbox(viewer, { ...filters, tab, after })),
    services().countToDo(viewer),
    id ? ifFound(services().requestDetail(viewer, { id, extent: extentIn(query, id) })) : undefined,
  ]);
  return <InboxView tab={tab} page={page} filters={filters} toDo={toDo} request={request} />;
}
