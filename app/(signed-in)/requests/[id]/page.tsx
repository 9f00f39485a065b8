import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, titled } from "@/app/_lib/page.ts";
import { RequestView } from "@/components/request/request-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("request");

export default async function RequestPage({ params }: PageProps<"id">) {
  const { id } = await params;
  const viewer = await requireViewer(`/requests/${id}`);
  return <RequestView request={await found(services().requestDetail(viewer, id))} />;
}
