import { requireViewer } from "@/app/_lib/auth.ts";
import { found, ifFound, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { keyOfDraft } from "@/common/draft-id.ts";
import { StartView } from "@/components/processes/start-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("new");

export default async function StartPage({ params, searchParams }: PageProps<"id">) {
  const { id: processId } = await params;
  const { draft: draftId, from: requestId } = await queryOf({ searchParams });
  const query = new URLSearchParams({ ...(draftId && { draft: draftId }), ...(requestId && { from: requestId }) });
  const viewer = await requireViewer(`/new/${processId}${query.size ? `?${query}` : ""}`);
  const form = await found(services().startForm(viewer, processId));
  const name = { processId, definitionId: form.definitionId };
  const opened = draftId
    ? await ifFound(services().readDraft(viewer, { form: name, draftId, key: keyOfDraft(draftId) }))
    : {};
  const copied =
    requestId && !opened?.saved
      ? await found(services().entriesToFileAgain(viewer, { processId, requestId }))
      : undefined;
  const drafts = draftId || requestId ? [] : await services().listDrafts(viewer);
  const earlierDraft = drafts.find((draft) => draft.processId === processId && draft.number === null);
  return <StartView form={form} opened={opened ?? {}} copied={copied} earlierDraft={earlierDraft} />;
}
