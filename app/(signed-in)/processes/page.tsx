import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { ProcessList } from "@/components/processes/process-list.tsx";
import { services } from "@/server/boot/running.ts";
import { isAdmin } from "@/server/platform/access.ts";

export const generateMetadata = titled("processes");

export default async function ProcessesPage(props: PageProps) {
  const viewer = await requireViewer("/processes");
  const query = await queryOf(props);
  const page = await found(services().listProcesses(viewer, query));
  const drafts = await found(services().listProcessDrafts(viewer, { after: query.drafts }));
  return <ProcessList page={page} drafts={drafts} tenant={viewer.tenant} isAdmin={isAdmin(viewer)} />;
}
