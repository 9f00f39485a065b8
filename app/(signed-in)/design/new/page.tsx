import { notFound } from "next/navigation";
import { getTranslations } from "next-intl/server";
import { requireViewer } from "@/app/_lib/auth.ts";
import { NewProcess } from "@/components/design/new-process.tsx";
import { isAdmin } from "@/server/platform/access.ts";

export const generateMetadata = async () => ({ title: (await getTranslations("design"))("newProcess") });

export default async function NewProcessPage() {
  const viewer = await requireViewer("/design/new");
  if (!isAdmin(viewer)) notFound();
  return <NewProcess admin={{ id: viewer.id, name: viewer.name }} fixedTenant={viewer.tenant || undefined} />;
}
