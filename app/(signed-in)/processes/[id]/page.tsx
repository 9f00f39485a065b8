import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { ProcessView } from "@/components/processes/process-view.tsx";
import { services } from "@/server/boot/running.ts";
import { isAdmin } from "@/server/platform/access.ts";

export const generateMetadata = titled("processes");

export default async function ProcessPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const viewer = await requireViewer(`/processes/${id}`);
  const query = await queryOf(props);
  const process = await found(services().processOverview(viewer, { processId: id, after: query.after }));
  const drafts = await found(services().listProcessDrafts(viewer, { processId: id, after: query.drafts }));
  return <ProcessView process={process} drafts={drafts} isAdmin={isAdmin(viewer)} />;
}
