import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { PeopleList } from "@/components/directory/people-list.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("people");

export default async function PeoplePage(props: PageProps) {
  const viewer = await requireViewer("/people");
  const query = await queryOf(props);
  const page = await found(services().listPeople(viewer, query));
  const [notJoined, [department]] = await Promise.all([
    services().countNotJoined(viewer),
    query.department ? services().searchDepartments(viewer, { id: query.department }) : [],
  ]);
  return (
    <PeopleList
      page={page}
      department={department ?? null}
      notJoined={notJoined}
      hasMail={services().settings.hasMail}
      tenant={viewer.tenant}
    />
  );
}
