import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { AuditLogView } from "@/components/audit-log/audit-log-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("audit-log");

export default async function AuditLogPage(props: PageProps) {
  const viewer = await requireViewer("/audit-log");
  return (
    <AuditLogView page={await found(services().listAuditLog(viewer, await queryOf(props)))} ownTenant={viewer.tenant} />
  );
}
