import { Checkbox, SimpleGrid, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { type WebhookEventType, webhookEventTypes } from "@/common/webhook-events.ts";
import type { WebhookView } from "@/server/notifications/webhooks.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { Secret } from "../common/secret.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useEdit } from "../common/use-edit.ts";
import { TenantInput } from "../forms/tenant-input.tsx";

interface WebhookProps {
  webhook?: WebhookView;
  allowedHosts: string[];
  ownTenant: string;
  onClose(): void;
}

export function WebhookDialog({ webhook, allowedHosts, ownTenant, onClose }: WebhookProps) {
  const t = useTranslations();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const events: WebhookEventType[] = webhook?.events ?? ["request.ended"];
  const [{ tenant, ...form }, change] = useSetState({ url: webhook?.url ?? "", events, tenant: ownTenant });
  const edit = useEdit(form);
  const [created, setCreated] = useState<{ secret: string }>();
  if (created) return <SecretDialog title={t("webhooks.ready")} secret={created.secret} onClose={onClose} />;
  const saved = () => {
    confirmDone(t("common.saved"));
    onClose();
  };
  const confirm = () =>
    webhook
      ? action.run(() => perform("updateWebhook", { ...edit, id: webhook.id }), saved)
      : action.run(() => perform("createWebhook", { ...form, tenant }), setCreated);
  return (
    <Dialog
      title={t(webhook ? "webhooks.editTitle" : "webhooks.add")}
      confirm={t("common.save")}
      action={action}
      inputs={["url", "events", "tenant"]}
      onConfirm={confirm}
      onClose={onClose}
    >
      <TextInput
        label={t("webhooks.url")}
        description={t("webhooks.urlHelp", { hosts: allowedHosts.join(t("common.comma")) })}
        placeholder="https://"
        inputMode="url"
        autoCapitalize="none"
        required
        data-autofocus
        value={form.url}
        error={errorOf("url")}
        onChange={(event) => change({ url: event.target.value })}
      />
      <Checkbox.Group
        label={t("webhooks.events")}
        value={form.events}
        error={errorOf("events")}
        onChange={(chosen) => change({ events: webhookEventTypes.filter((type) => chosen.includes(type)) })}
      >
        <SimpleGrid cols={2} spacing="xs" my={6}>
          {webhookEventTypes.map((type) => (
            <Checkbox key={type} value={type} label={t(`webhooks.types.${type}`)} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      {!webhook && !ownTenant && (
        <TenantInput
          value={tenant}
          help={t("webhooks.tenantHelp")}
          error={errorOf("tenant")}
          onChange={(next) => change({ tenant: next })}
        />
      )}
    </Dialog>
  );
}

export function SecretDialog({ title, secret, onClose }: { title: string; secret: string; onClose(): void }) {
  const t = useTranslations();
  return (
    <Dialog title={title} confirm={t("tokens.done")} onConfirm={onClose} onClose={onClose}>
      <Secret
        label={t("webhooks.secret")}
        description={t("webhooks.usage")}
        warning={t("webhooks.once")}
        value={secret}
      />
    </Dialog>
  );
}
