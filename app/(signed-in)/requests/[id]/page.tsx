import { notFound } from "next/navigation";
import { requireViewer } from "@/app/_lib/auth.ts";
import { extentIn, ifFound, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { NoLongerOpen } from "@/components/notifications/no-longer-open.tsx";
import { RequestView } from "@/components/request/request-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("request");

export default async function RequestPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const extent = extentIn(await queryOf(props), id);
  const viewer = await requireViewer(`/requests/${id}`);
  const request = await ifFound(services().requestDetail(viewer, { id, extent }));
  if (!request) return <NoLongerOpen {...((await ifFound(services().formerPart(viewer, id))) ?? notFound())} />;
  return <RequestView request={request} />;
}
