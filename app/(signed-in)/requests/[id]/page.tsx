import { requireViewer } from "@/app/_lib/auth.ts";
import { extentIn, found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { RequestView } from "@/components/request/request-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("request");

export default async function RequestPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const extent = extentIn(await queryOf(props), id);
  const viewer = await requireViewer(`/requests/${id}`);
  return <RequestView request={await found(services().requestDetail(viewer, { id, extent }))} />;
}
