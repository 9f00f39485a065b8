import { requireViewer } from "@/app/_lib/auth.ts";
import { found, titled } from "@/app/_lib/page.ts";
import { DepartmentTree } from "@/components/directory/department-tree.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("departments");

export default async function DepartmentsPage() {
  const viewer = await requireViewer("/departments");
  return (
    <DepartmentTree departments={await found(services().listDepartmentsWithSizes(viewer))} tenant={viewer.tenant} />
  );
}
