import { getLocale, getTranslations } from "next-intl/server";
import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf } from "@/app/_lib/page.ts";
import { CompareView } from "@/components/design/compare-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = async () => ({ title: (await getTranslations("compare"))("heading") });

export default async function ComparePage(props: PageProps<"id">) {
  const { id } = await props.params;
  const viewer = await requireViewer(`/processes/${id}/compare`);
  const { from, to } = await queryOf(props);
  const asked = { processId: id, from, to, locale: await getLocale(), withPictures: true };
  return <CompareView comparison={await found(services().compareVersions(viewer, asked))} />;
}
