import { requireViewer } from "@/app/_lib/auth.ts";
import { titled } from "@/app/_lib/page.ts";
import { Catalogue } from "@/components/processes/catalogue.tsx";
import { isAdmin } from "@/server/access.ts";
import { services } from "@/server/running.ts";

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
