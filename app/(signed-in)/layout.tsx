import { getLocale } from "next-intl/server";
import type { ReactNode } from "react";
import { TenantsProvider } from "@/components/forms/tenant-input.tsx";
import { Shell } from "@/components/shell/shell.tsx";
import { services } from "@/server/boot/running.ts";
import { currentViewer } from "../_lib/auth.ts";

export default async function SignedInLayout({ children }: { children: ReactNode }) {
  // Before anything is read, so that no change falls between the page and its live updates.
  const readAt = services().live.mark();
  const viewer = await currentViewer();
  // Each page sends a stranger to sign in itself, because only it knows where they should come back to.
  if (!viewer) return children;
  const [todo, needingOwner, unread, checklist, hasTenants] = await Promise.all([
    services().countToDo(viewer),
    services().countNeedingOwner(viewer),
    services().countUnread(viewer),
    services().readChecklist(viewer),
    services().hasTenants(viewer),
    services().rememberLanguage(viewer, await getLocale()),
  ]);
  return (
    <Shell
      readAt={readAt}
      viewer={{ ...viewer, keyholdings: undefined }}
      todo={todo}
      needingOwner={needingOwner}
      unread={unread}
      hasChecklist={checklist !== null}
      demo={services().settings.demo}
    >
      <TenantsProvider hasTenants={hasTenants}>{children}</TenantsProvider>
    </Shell>
  );
}
