import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { GroupList } from "@/components/directory/group-list.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("groups");

export default async function GroupsPage(props: PageProps) {
  const viewer = await requireViewer("/groups");
  return (
    <GroupList page={await found(services().listGroupRows(viewer, await queryOf(props)))} tenant={viewer.tenant} />
  );
}
