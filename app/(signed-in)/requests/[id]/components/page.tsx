import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { ComponentsView } from "@/components/logic-flows/components-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("components");

export default async function ComponentsPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const viewer = await requireViewer(`/requests/${id}/components`);
  const query = await queryOf(props);
  return <ComponentsView request={await found(services().listComponentRuns(viewer, { ...query, requestId: id }))} />;
}
