import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { NotificationList } from "@/components/notifications/notification-list.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("notifications");

export default async function NotificationsPage(props: PageProps) {
  const viewer = await requireViewer("/notifications");
  const [{ unread, ...page }, settings] = await Promise.all([
    found(services().listNotifications(viewer, await queryOf(props))),
    services().notificationSettings(viewer),
  ]);
  return <NotificationList page={page} unread={unread} settings={settings} />;
}
