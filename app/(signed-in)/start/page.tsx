import { redirect } from "next/navigation";
import { requireViewer } from "@/app/_lib/auth.ts";
import { titled } from "@/app/_lib/page.ts";
import { ChecklistView } from "@/components/directory/checklist-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("start");

export default async function StartPage() {
  const checklist = await services().readChecklist(await requireViewer("/start"));
  return checklist ? <ChecklistView {...checklist} /> : redirect("/inbox");
}
