import { requireViewer } from "@/app/_lib/auth.ts";
import { titled } from "@/app/_lib/page.ts";
import { AccountView } from "@/components/account/account-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("account");

export default async function AccountPage() {
  const viewer = await requireViewer("/account");
  return (
    <AccountView person={await services().readOwnAccount(viewer)} hasProvider={Boolean(services().settings.oidc)} />
  );
}
