import { notFound } from "next/navigation";
import { requireViewer } from "@/app/_lib/auth.ts";
import { titled } from "@/app/_lib/page.ts";
import { ImportView } from "@/components/directory/import-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("import");

export default async function ImportPage() {
  const viewer = await requireViewer("/people/import");
  if (!viewer.roles.includes("admin")) notFound();
  const isFirstImport = (await services().readChecklist(viewer))?.steps.people === false;
  return <ImportView ownTenant={viewer.tenant} returnTo={isFirstImport ? "/start" : "/people"} />;
}
