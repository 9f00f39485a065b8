import { notFound } from "next/navigation";
import { getTranslations } from "next-intl/server";
import { requireViewer } from "@/app/_lib/auth.ts";
import { NewProcess } from "@/components/design/new-process.tsx";
import { nameIn } from "@/engine/base/language.ts";
import { isAdmin } from "@/server/platform/access.ts";

export const generateMetadata = async () => ({ title: (await getTranslations("design"))("newProcess") });

export default async function NewProcessPage() {
  const viewer = await requireViewer("/design/new");
  if (!isAdmin(viewer)) notFound();
  return (
    <NewProcess
      admin={{ id: viewer.id, name: nameIn(viewer, viewer.language) }}
      fixedTenant={viewer.tenant || undefined}
    />
  );
}
