import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { ProcessList } from "@/components/processes/process-list.tsx";
import { services } from "@/server/running.ts";

export const generateMetadata = titled("processes");

export default async function ProcessesPage(props: PageProps) {
  const viewer = await requireViewer("/processes");
  return (
    <ProcessList page={await found(services().listProcesses(viewer, await queryOf(props)))} tenant={viewer.tenant} />
  );
}
