import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, titled } from "@/app/_lib/page.ts";
import { RecordView } from "@/components/reports/record-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("record");

export default async function RecordPage({ params }: PageProps<"id">) {
  const { id } = await params;
  const viewer = await requireViewer(`/requests/${id}/record`);
  return <RecordView record={await found(services().requestRecord(viewer, id))} />;
}
