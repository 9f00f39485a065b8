import { redirect } from "next/navigation";
import { requireViewer } from "@/app/_lib/auth.ts";
import { ifFound, type PageProps } from "@/app/_lib/page.ts";
import { readDesign } from "@/authoring/cards/read/read.ts";
import { services } from "@/server/boot/running.ts";

/** Goes on to the cards, or to the diagram if cards cannot say it. */
export default async function DraftPage({ params, searchParams }: PageProps<"id">) {
  const { id } = await params;
  const draft = await ifFound(services().readProcessDraft(await requireViewer(`/design/${id}`), id));
  const { element } = await searchParams;
  const query = element ? `?${new URLSearchParams({ element: String(element) })}` : "";
  return draft && redirect(`/design/${draft.id}/${readDesign(draft.xml).design ? "flow" : "diagram"}${query}`);
}
