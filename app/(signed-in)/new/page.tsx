import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { Catalogue } from "@/components/processes/catalogue.tsx";
import { services } from "@/server/boot/running.ts";
import { isAdmin } from "@/server/platform/access.ts";
import { pageOf } from "@/server/platform/paging.ts";

export const generateMetadata = titled("new");

/** Most companies have fewer processes, and see them all at once. */
const cardsShown = 120;

export default async function CataloguePage(props: PageProps) {
  const viewer = await requireViewer("/new");
  const { search, after, category } = await queryOf(props);
  const entries = await found(services().catalogue(viewer, { search, after, category, limit: cardsShown + 1 }));
  const drafts = await services().listDrafts(viewer);
  const among = drafts.map(({ processId }) => processId);
  const startable = among.length ? await services().catalogue(viewer, { among }) : [];
  return (
    <Catalogue
      page={pageOf(entries, cardsShown, ({ definitionId }) => definitionId)}
      categories={await services().catalogueCategories(viewer)}
      recent={await services().recentlyFiled(viewer)}
      drafts={drafts}
      startable={startable.map(({ id }) => id)}
      isAdmin={isAdmin(viewer)}
    />
  );
}
