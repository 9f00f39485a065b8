import { Button, Radio, Stack, Textarea, TextInput } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { createToken, revokeToken } from "@/app/_actions/service-accounts.ts";
import type { ServiceAccountView, TokenView } from "@/server/directory/service-accounts.ts";
import type { TokenScope } from "@/server/directory/tokens.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

export function NewTokenDialog({ account, onClose }: { account: ServiceAccountView; onClose(): void }) {
  const t = useTranslations("tokens");
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [name, setName] = useState("");
  const [scope, setScope] = useState<TokenScope>("worker");
  const [created, setCreated] = useState<{ secret: string }>();
  // The same dialog goes on, so that closing it returns the focus to the button that opened it.
  if (created) {
    return (
      <Dialog title={t("ready")} confirm={t("done")} onConfirm={onClose} onClose={onClose}>
        <Secret secret={created.secret} accountId={account.id} />
      </Dialog>
    );
  }
  return (
    <Dialog
      title={t("createFor", { account: account.name })}
      confirm={t("create")}
      action={action}
      inputs={["name"]}
      onConfirm={() => action.run(() => createToken({ accountId: account.id, name, scope }), setCreated)}
      onClose={onClose}
    >
      <TextInput
        label={t("name")}
        description={t("nameHelp")}
        required
        data-autofocus
        value={name}
        error={errorOf("name")}
        onChange={(event) => setName(event.target.value)}
      />
      <Radio.Group label={t("scope")} value={scope} onChange={(next) => setScope(next as TokenScope)}>
        <Stack gap={8} mt={6}>
          {(["worker", "full"] as const).map((value) => (
            <Radio key={value} value={value} label={t(`scopes.${value}`)} description={t(`scopeHelp.${value}`)} />
          ))}
        </Stack>
      </Radio.Group>
    </Dialog>
  );
}

function Secret({ secret, accountId }: { secret: string; accountId: string }) {
  const t = useTranslations("tokens");
  const { copy, copied, error } = useClipboard();
  return (
    <>
      <Notice tone="amber">{t("once")}</Notice>
      <Textarea
        label={t("secret")}
        description={t("usage", { id: accountId })}
        value={secret}
        readOnly
        autosize
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
        onFocus={(event) => event.target.select()}
      />
      {/* It takes the focus so that a second Enter, meant for the form before, copies and does not close. */}
      <Button
        autoFocus
        variant="default"
        w="fit-content"
        leftSection={copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
        onClick={() => copy(secret)}
      >
        {t(copied ? "copied" : "copy")}
      </Button>
      {error && <Notice tone="red">{t("copyFailed")}</Notice>}
    </>
  );
}

export function RevokeDialog({ token, onClose }: { token: TokenView; onClose(): void }) {
  const t = useTranslations("tokens");
  const action = useAction();
  const done = () => {
    confirmDone(t("revoked"));
    onClose();
  };
  return (
    <Dialog
      title={t("revokeNamed", { name: token.name })}
      confirm={t("revoke")}
      dangerous
      action={action}
      onConfirm={() => action.run(() => revokeToken(token.id), done)}
      onClose={onClose}
    >
      <Notice tone="amber">{t("revokeNote")}</Notice>
    </Dialog>
  );
}
