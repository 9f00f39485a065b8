import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { ProcessView } from "@/components/processes/process-view.tsx";
import { services } from "@/server/running.ts";

export const generateMetadata = titled("processes");

export default async function ProcessPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const viewer = await requireViewer(`/processes/${id}`);
  const { after } = await queryOf(props);
  return <ProcessView process={await found(services().processOverview(viewer, { processId: id, after }))} />;
}
