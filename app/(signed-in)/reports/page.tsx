import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { ReportsView } from "@/components/reports/reports-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("reports");

export default async function ReportsPage(props: PageProps) {
  const viewer = await requireViewer("/reports");
  const query = await queryOf(props);
  const [report, exceptions, processes] = await found(
    Promise.all([
      services().readReport(viewer, query),
      services().listExceptions(viewer, query),
      services().processNames(viewer),
    ]),
  );
  return <ReportsView {...{ report, exceptions, processes }} />;
}
