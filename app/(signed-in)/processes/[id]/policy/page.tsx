import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { PolicyEditor } from "@/components/policy/policy-editor.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("policy");

export default async function PolicyPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const viewer = await requireViewer(`/processes/${id}`);
  const { step = "" } = await queryOf(props);
  return <PolicyEditor key={step} form={await found(services().policyForm(viewer, { processId: id, step }))} />;
}
