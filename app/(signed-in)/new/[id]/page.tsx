import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, titled } from "@/app/_lib/page.ts";
import { StartView } from "@/components/processes/start-view.tsx";
import { services } from "@/server/running.ts";

export const generateMetadata = titled("new");

export default async function StartPage({ params }: PageProps<"id">) {
  const { id } = await params;
  const viewer = await requireViewer(`/new/${id}`);
  return <StartView form={await found(services().startForm(viewer, id))} />;
}
