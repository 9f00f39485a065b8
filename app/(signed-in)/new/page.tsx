import { requireViewer } from "@/app/_lib/auth.ts";
import { titled } from "@/app/_lib/page.ts";
import { Catalogue } from "@/components/processes/catalogue.tsx";
import { services } from "@/server/boot/running.ts";
import { isAdmin } from "@/server/platform/access.ts";

export const generateMetadata = titled("new");

export default async function CataloguePage() {
  const viewer = await requireViewer("/new");
  return (
    <Catalogue
      entries={await services().catalogue(viewer)}
      drafts={await services().listDrafts(viewer)}
      isAdmin={isAdmin(viewer)}
    />
  );
}
