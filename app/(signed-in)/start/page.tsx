import { redirect } from "next/navigation";
import { requireViewer } from "@/app/_lib/auth.ts";
import { titled } from "@/app/_lib/page.ts";
import { ChecklistView } from "@/components/directory/checklist-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("start");

export default async function StartPage() {
  const viewer = await requireViewer("/start");
  const checklist = await services().readChecklist(viewer);
  return checklist ? (
    <ChecklistView {...checklist} admin={{ id: viewer.id, tenant: viewer.tenant }} />
  ) : (
    redirect("/inbox")
  );
}
