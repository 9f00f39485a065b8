import { Button, Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { WebhookView } from "@/server/notifications/webhooks.ts";
import { Dialog } from "../common/dialog.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Tag } from "../common/tag.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

export function WebhookLine({ webhook, onEdit }: { webhook: WebhookView; onEdit(): void }) {
  const t = useTranslations("webhooks");
  const action = useAction();
  const [isDeleting, setDeleting] = useState(false);
  const { id, url, events, tenant, isLost } = webhook;
  const test = () =>
    action.run(
      () => perform("testWebhook", id),
      () => confirmDone(t("tested")),
    );
  return (
    <li style={{ flexWrap: "wrap" }}>
      <Stack gap={4} flex="1 1 260px">
        <Text fw={500}>{url}</Text>
        <Group gap={4}>
          {tenant && <Tag tone="amber">{t("tenantIs", { tenant })}</Tag>}
          {events.map((type) => (
            <Tag key={type} tone="grey">
              {t(`types.${type}`)}
            </Tag>
          ))}
        </Group>
        {isLost && <Notice tone="red">{t("lost")}</Notice>}
        <FailureNotice failure={action.failure} />
      </Stack>
      <Group gap="xs">
        <Button size="xs" variant="default" disabled={isLost} onClick={test}>
          {t("test")}
        </Button>
        <Button size="xs" variant="default" disabled={isLost} onClick={onEdit}>
          {t("edit")}
        </Button>
        <Button size="xs" variant="default" onClick={() => setDeleting(true)}>
          {t("delete")}
        </Button>
      </Group>
      {isDeleting && <DeleteDialog webhook={webhook} onClose={() => setDeleting(false)} />}
    </li>
  );
}

function DeleteDialog({ webhook: { id, url }, onClose }: { webhook: WebhookView; onClose(): void }) {
  const t = useTranslations("webhooks");
  const action = useAction();
  const done = () => {
    confirmDone(t("deleted"));
    onClose();
  };
  return (
    <Dialog
      title={t("deleteTitle")}
      confirm={t("delete")}
      dangerous
      action={action}
      onConfirm={() => action.run(() => perform("deleteWebhook", id), done)}
      onClose={onClose}
    >
      <Notice tone="amber">{t("deleteNote", { url })}</Notice>
    </Dialog>
  );
}
