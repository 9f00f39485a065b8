import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { AccountList } from "@/components/service-accounts/account-list.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("service-accounts");

export default async function ServiceAccountsPage(props: PageProps) {
  const viewer = await requireViewer("/service-accounts");
  const page = await found(services().listServiceAccounts(viewer, await queryOf(props)));
  return <AccountList page={page} tenant={viewer.tenant} />;
}
