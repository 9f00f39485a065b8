import { notFound } from "next/navigation";
import { requireViewer } from "@/app/_lib/auth.ts";
import { titled } from "@/app/_lib/page.ts";
import { ImportView } from "@/components/directory/import-view.tsx";

export const generateMetadata = titled("import");

export default async function ImportPage() {
  const viewer = await requireViewer("/people/import");
  return viewer.roles.includes("admin") ? <ImportView ownTenant={viewer.tenant} /> : notFound();
}
