import { Text, UnstyledButton } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { accountNoticeText } from "@/common/audit-text.ts";
import { notificationText } from "@/common/notification-text.ts";
import type { Translator } from "@/common/translator.ts";
import type { AccountNotice } from "@/server/notifications/account-notices.ts";
import type { NotificationView } from "@/server/notifications/views.ts";
import { Avatar } from "../common/person.tsx";
import { Age } from "../common/time.tsx";
import { useValueText } from "../request/values.tsx";
import classes from "./notifications.module.css";

/** These come of the request's own course, so they show its requester and not whoever acted last. */
const impersonal = ["assigned", "offered", "needs-owner", "informed", "every-approval"];

type Notification = NotificationView | AccountNotice;

function hrefOf({ kind, subject, overVersion }: AccountNotice): string {
  if (kind === "version-replaced") return `/processes/${subject.id}/compare?from=${overVersion}`;
  if (kind === "draft-discarded") return "/processes";
  return kind === "account-changed" ? "/account" : "/stand-ins";
}

function partsOf(t: Translator, notification: Notification) {
  if (!("request" in notification)) {
    const href = hrefOf(notification);
    return { ...accountNoticeText(t, notification), quote: null, face: notification.actor, href };
  }
  const { kind, request, requester, actor } = notification;
  const face = impersonal.includes(kind) ? requester : (actor ?? requester);
  return { ...notificationText(t, notification), face, href: `/requests/${request.id}` };
}

export function NotificationItem({ notification, onRead }: { notification: Notification; onRead(): void }) {
  const t = useTranslations();
  const textOf = useValueText();
  const { unread, at } = notification;
  const summary = "summary" in notification ? notification.summary : [];
  const { headline, facts, quote, face, href } = partsOf(t, notification);
  return (
    <li className={classes.item} data-unread={unread || undefined}>
      <Avatar person={face} size={32} />
      <div className={classes.body}>
        <Link href={href} prefetch={false} className={classes.headline} onClick={unread ? onRead : undefined}>
          {headline}
        </Link>
        {summary.length > 0 && (
          <Text fz={13} truncate suppressHydrationWarning>
            {summary.map(({ value }) => textOf(value)).join(" · ")}
          </Text>
        )}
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
