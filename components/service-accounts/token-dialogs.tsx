import { Radio, Stack, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { ServiceAccountView, TokenView } from "@/server/directory/service-accounts.ts";
import type { TokenScope } from "@/server/directory/tokens.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Secret } from "../common/secret.tsx";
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
        <Secret label={t("secret")} description={t("usage", { id: account.id })} value={created.secret} />
      </Dialog>
    );
  }
  return (
    <Dialog
      title={t("createFor", { account: account.name })}
      confirm={t("create")}
      action={action}
      inputs={["name"]}
      onConfirm={() => action.run(() => perform("createToken", { accountId: account.id, name, scope }), setCreated)}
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
      onConfirm={() => action.run(() => perform("revokeToken", token.id), done)}
      onClose={onClose}
    >
      <Notice tone="amber">{t("revokeNote")}</Notice>
    </Dialog>
  );
}
