"use client";

import { Button, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { WebhookCall } from "@/server/notifications/call-log.ts";
import type { FailedDelivery } from "@/server/notifications/failures.ts";
import type { WebhookView } from "@/server/notifications/webhooks.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import classes from "../common/common.module.css";
import { Card, Page } from "../common/page.tsx";
import { Tag } from "../common/tag.tsx";
import { CallLog } from "./call-log.tsx";
import { FailureList } from "./failure-list.tsx";
import { WebhookDialog } from "./webhook-dialog.tsx";
import { WebhookLine } from "./webhook-line.tsx";

interface ViewProps {
  mailFrom: string | null;
  allowedHosts: string[];
  webhooks: WebhookView[];
  failures: Rows<FailedDelivery>;
  calls: Rows<WebhookCall>;
  ownTenant: string;
}

export function WebhooksView({ mailFrom, allowedHosts, webhooks, failures, calls, ownTenant }: ViewProps) {
  const t = useTranslations("webhooks");
  const [editing, setEditing] = useState<{ webhook?: WebhookView }>();
  const add = allowedHosts.length > 0 && (
    <Button size="xs" flex="none" leftSection={<IconPlus size={14} />} onClick={() => setEditing({})}>
      {t("add")}
    </Button>
  );
  return (
    <Page title={useTranslations("titles")("webhooks")} subtitle={t("subtitle")}>
      <Card title={t("mail")} aside={<Tag tone={mailFrom ? "green" : "grey"}>{t(mailFrom ? "on" : "off")}</Tag>}>
        <Text c="dimmed">{mailFrom ? t("mailOn", { address: mailFrom }) : t("mailOff")}</Text>
      </Card>
      <Card title={t("title")} aside={add}>
        {!(add && webhooks.length) && <Text c="dimmed">{t(add ? "none" : "noHosts")}</Text>}
        {webhooks.length > 0 && (
          <ul className={classes.lines}>
            {webhooks.map((webhook) => (
              <WebhookLine key={webhook.id} webhook={webhook} onEdit={() => setEditing({ webhook })} />
            ))}
          </ul>
        )}
      </Card>
      <FailureList page={failures} />
      {webhooks.length > 0 && <CallLog page={calls} webhooks={webhooks} />}
      {editing && <WebhookDialog {...{ ...editing, allowedHosts, ownTenant }} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}
