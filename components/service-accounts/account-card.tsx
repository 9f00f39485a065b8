import { ActionIcon, Button, Group, Text } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { ServiceAccountView, TokenView } from "@/server/directory/service-accounts.ts";
import classes from "../common/common.module.css";
import { Card } from "../common/page.tsx";
import { Tag } from "../common/tag.tsx";
import { Age, Time } from "../common/time.tsx";
import { ConfirmDialog } from "../directory/confirm-dialog.tsx";
import { NewTokenDialog, RevokeDialog } from "./token-dialogs.tsx";

export function AccountCard({ account, onEdit }: { account: ServiceAccountView; onEdit(): void }) {
  const t = useTranslations();
  const [isCreating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<TokenView>();
  const [isDeleting, setDeleting] = useState(false);
  const { id, name, tenant, mayOverride, tokens } = account;
  const buttons = (
    <Group gap="xs" wrap="nowrap" flex="none">
      <Button size="xs" variant="default" onClick={onEdit}>
        {t("serviceAccounts.edit")}
      </Button>
      <Button size="xs" variant="default" onClick={() => setCreating(true)}>
        {t("tokens.create")}
      </Button>
      <ActionIcon
        variant="default"
        size={30}
        aria-label={t("common.deleteNamed", { name })}
        onClick={() => setDeleting(true)}
      >
        <IconTrash size={16} />
      </ActionIcon>
    </Group>
  );
  return (
    <Card title={name} aside={buttons}>
      <Group gap="4px 14px" mt={-8} mb="sm" c="dimmed" fz={13}>
        <span>{t("serviceAccounts.idIs", { id })}</span>
        {tenant && <span>{t("serviceAccounts.tenantIs", { tenant })}</span>}
        {mayOverride && <Tag tone="amber">{t("serviceAccounts.override")}</Tag>}
      </Group>
      {tokens.length ? (
        <ul className={classes.lines}>
          {tokens.map((token) => (
            <TokenLine key={token.id} token={token} onRevoke={() => setRevoking(token)} />
          ))}
        </ul>
      ) : (
        <Text c="dimmed">{t("tokens.none")}</Text>
      )}
      {isCreating && <NewTokenDialog account={account} onClose={() => setCreating(false)} />}
      {revoking && <RevokeDialog token={revoking} onClose={() => setRevoking(undefined)} />}
      {isDeleting && (
        <ConfirmDialog
          title={t("common.deleteNamed", { name })}
          confirm={t("common.delete")}
          done={t("common.deleted")}
          run={() => perform("deleteServiceAccount", id)}
          onClose={() => setDeleting(false)}
        >
          {t("serviceAccounts.deleteNote", {
            id,
            count: tokens.length,
            tokens: tokens.map((token) => token.name).join(t("common.comma")),
          })}
        </ConfirmDialog>
      )}
    </Card>
  );
}

function TokenLine({
  token: { name, scope, createdAt, lastUsedAt },
  onRevoke,
}: {
  token: TokenView;
  onRevoke(): void;
}) {
  const t = useTranslations("tokens");
  return (
    <li>
      <div>
        <Group gap={8}>
          <Text fw={500}>{name}</Text>
          <Tag tone={scope === "full" ? "blue" : "grey"}>{t(`scopes.${scope}`)}</Tag>
        </Group>
        <Group gap="0 14px" c="dimmed" fz={13}>
          <span>{t.rich("created", { time: () => <Time at={createdAt} /> })}</span>
          <span>{lastUsedAt ? t.rich("lastUsed", { time: () => <Age at={lastUsedAt} /> }) : t("neverUsed")}</span>
        </Group>
      </div>
      <Button size="xs" variant="default" flex="none" aria-label={t("revokeNamed", { name })} onClick={onRevoke}>
        {t("revoke")}
      </Button>
    </li>
  );
}
