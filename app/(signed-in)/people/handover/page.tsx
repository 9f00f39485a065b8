import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { HandoverView } from "@/components/directory/handover-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("handover");

export default async function HandoverPage(props: PageProps) {
  const viewer = await requireViewer("/people");
  const { person = "", to } = await queryOf(props);
  const preview = await found(services().previewHandover(viewer, { person, to, mostRequests: 200 }));
  return <HandoverView key={person} preview={preview} />;
}
