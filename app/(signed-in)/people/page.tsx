import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { PeopleList } from "@/components/directory/people-list.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("people");

export default async function PeoplePage(props: PageProps) {
  const viewer = await requireViewer("/people");
  const page = await found(services().listPeople(viewer, await queryOf(props)));
  return <PeopleList page={page} departments={await services().listDepartments(viewer)} tenant={viewer.tenant} />;
}
