import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { StepEditor } from "@/components/steps/step-editor.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("step");

export default async function StepPage(props: PageProps<"id">) {
  const { id } = await props.params;
  const viewer = await requireViewer(`/processes/${id}`);
  const { step = "" } = await queryOf(props);
  return <StepEditor key={step} form={await found(services().stepForm(viewer, { processId: id, step }))} />;
}
