import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { FlowView } from "@/components/logic-flows/flow-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("runs");

export default async function RunsPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const viewer = await requireViewer(`/processes/${id}/runs`);
  const query = await queryOf(props);
  return <FlowView flow={await found(services().logicFlowOverview(viewer, { ...query, processId: id }))} />;
}
