"use client";

import { Button, Group, SegmentedControl } from "@mantine/core";
import { IconBell } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { perform } from "@/app/_actions/perform.ts";
import type { AccountNotice } from "@/server/notifications/account-notices.ts";
import type { Marking } from "@/server/notifications/list.ts";
import type { NotificationSettings } from "@/server/notifications/preferences.ts";
import type { NotificationView } from "@/server/notifications/views.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import { Empty } from "../common/empty.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { useAction } from "../common/use-action.ts";
import { useQuery } from "../common/use-query.ts";
import { MailSwitch } from "./mail-switch.tsx";
import { NotificationItem } from "./notification-item.tsx";
import classes from "./notifications.module.css";

interface ListProps {
  page: Rows<NotificationView | AccountNotice>;
  unread: number;
  settings: NotificationSettings;
}

export function NotificationList({ page, unread, settings }: ListProps) {
  const t = useTranslations("notifications");
  const query = useQuery();
  const action = useAction();
  const mark = (marking: Marking) => {
    // Started at once, because `run` would drop a click that comes while the one before is on its way.
    const answer = perform("markRead", marking);
    void action.run(() => answer);
  };
  const onlyUnread = query.get("unread") === "true";
  const [newest] = page.items;
  const markAll = newest && unread > 0 && !query.get("after") && (
    <Button variant="default" onClick={() => mark({ upTo: newest.id })}>
      {t("markAll")}
    </Button>
  );
  return (
    <Page title={useTranslations("titles")("notifications")} actions={markAll} narrow>
      <Group justify="space-between" gap="sm">
        <SegmentedControl
          value={onlyUnread ? "unread" : "all"}
          data={(["all", "unread"] as const).map((value) => ({ value, label: t(value) }))}
          onChange={(value) => query.filter({ unread: value === "unread" ? "true" : null })}
        />
        <MailSwitch {...settings} />
      </Group>
      <FailureNotice failure={action.failure} />
      {newest ? (
        <ul className={classes.list}>
          {page.items.map((each) => (
            <NotificationItem key={each.id} notification={each} onRead={() => mark({ ids: [each.id] })} />
          ))}
        </ul>
      ) : (
        <Card>
          <Empty icon={<IconBell />} title={t(onlyUnread ? "allRead" : "empty")} text={t("emptyText")} />
        </Card>
      )}
      <Pager next={page.next} />
    </Page>
  );
}
