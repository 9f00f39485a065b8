import { Text, UnstyledButton } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { notificationText } from "@/common/notification-text.ts";
import type { NotificationView } from "@/server/notifications/views.ts";
import { Avatar } from "../common/person.tsx";
import { Age } from "../common/time.tsx";
import classes from "./notifications.module.css";

/** These come of the request's own course, so they show its requester and not whoever acted last. */
const impersonal = ["assigned", "offered", "needs-owner", "informed"];

export function NotificationItem({ notification, onRead }: { notification: NotificationView; onRead(): void }) {
  const t = useTranslations();
  const { kind, request, requester, actor, unread, at } = notification;
  const { headline, facts, quote } = notificationText(t, notification);
  return (
    <li className={classes.item} data-unread={unread || undefined}>
      <Avatar person={impersonal.includes(kind) ? requester : (actor ?? requester)} size={32} />
      <div className={classes.body}>
        <Link
          href={`/requests/${request.id}`}
          prefetch={false}
          className={classes.headline}
          onClick={unread ? onRead : undefined}
        >
          {headline}
        </Link>
        {quote && (
          <Text className={classes.quote} lineClamp={3}>
            {quote}
          </Text>
        )}
        <Text c="dimmed" fz={13}>
          {facts.map((fact) => `${fact} · `)}
          <Age at={at} />
        </Text>
      </div>
      {unread && (
        <UnstyledButton
          className={classes.mark}
          title={t("notifications.mark")}
          aria-label={t("notifications.mark")}
          onClick={onRead}
        />
      )}
    </li>
  );
}
