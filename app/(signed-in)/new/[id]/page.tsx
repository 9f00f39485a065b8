import { requireViewer } from "@/app/_lib/auth.ts";
import { found, ifFound, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { StartView } from "@/components/processes/start-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("new");

export default async function StartPage({ params, searchParams }: PageProps<"id">) {
  const { id } = await params;
  const viewer = await requireViewer(`/new/${id}`);
  const { draft: draftId } = await queryOf({ searchParams });
  const form = await found(services().startForm(viewer, id));
  const saved = draftId ? await ifFound(services().readDraft(viewer, { processId: id, draftId })) : undefined;
  return <StartView form={form} saved={saved} />;
}
