import { Button, Group, Menu, Stack, Text } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { WebhookView } from "@/server/notifications/webhooks.ts";
import { Dialog } from "../common/dialog.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Tag } from "../common/tag.tsx";
import { Time } from "../common/time.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { TestResult } from "./test-result.tsx";
import { SecretDialog } from "./webhook-dialog.tsx";

export function WebhookLine({ webhook, onEdit }: { webhook: WebhookView; onEdit(): void }) {
  const t = useTranslations("webhooks");
  const action = useAction();
  const [dialog, setDialog] = useState<"rotate" | "delete">();
  const close = () => setDialog(undefined);
  const { id, url, events, tenant, isLost, disabledAt, pausedUntil, formerUntil } = webhook;
  const sentence = (key: "disabled" | "paused" | "rotating", at: Date) => t.rich(key, { time: () => <Time at={at} /> });
  const enable = () =>
    action.run(
      () => perform("enableWebhook", id),
      () => confirmDone(t("enabled")),
    );
  const [tested, setTested] = useState<{ id: string }>();
  const test = () => action.run(() => perform("testWebhook", id), setTested);
  return (
    <li style={{ flexWrap: "wrap" }}>
      <Stack gap={4} flex="1 1 16.25rem">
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
        {disabledAt && <Notice tone="red">{sentence("disabled", disabledAt)}</Notice>}
        {pausedUntil && <Notice tone="amber">{sentence("paused", pausedUntil)}</Notice>}
        {formerUntil && (
          <Text size="sm" c="dimmed">
            {sentence("rotating", formerUntil)}
          </Text>
        )}
        {tested && <TestResult key={tested.id} callId={tested.id} />}
        <FailureNotice failure={action.failure} />
      </Stack>
      <Group gap="xs">
        <Button size="xs" variant="default" disabled={isLost} onClick={disabledAt ? enable : test}>
          {t(disabledAt ? "enable" : "test")}
        </Button>
        <Button size="xs" variant="default" disabled={isLost} onClick={onEdit}>
          {t("edit")}
        </Button>
        <Menu position="bottom-end">
          <Menu.Target>
            <Button size="xs" variant="default" rightSection={<IconChevronDown size={14} />}>
              {t("more")}
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item disabled={isLost} onClick={() => setDialog("rotate")}>
              {t("rotate")}
            </Menu.Item>
            <Menu.Item onClick={() => setDialog("delete")}>{t("delete")}</Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </Group>
      {dialog === "rotate" && <RotateDialog webhook={webhook} onClose={close} />}
      {dialog === "delete" && <DeleteDialog webhook={webhook} onClose={close} />}
    </li>
  );
}

function RotateDialog({ webhook: { id, url }, onClose }: { webhook: WebhookView; onClose(): void }) {
  const t = useTranslations("webhooks");
  const action = useAction();
  const [rotated, setRotated] = useState<{ secret: string }>();
  if (rotated) return <SecretDialog title={t("rotated")} secret={rotated.secret} onClose={onClose} />;
  return (
    <Dialog
      title={t("rotateTitle")}
      confirm={t("rotate")}
      action={action}
      onConfirm={() => action.run(() => perform("rotateWebhookSecret", id), setRotated)}
      onClose={onClose}
    >
      <Text style={{ overflowWrap: "anywhere" }}>{t("rotateNote", { url })}</Text>
    </Dialog>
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
