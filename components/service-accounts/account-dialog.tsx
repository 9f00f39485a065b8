import { Checkbox, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { perform } from "@/app/_actions/perform.ts";
import type { ServiceAccountView } from "@/server/directory/service-accounts.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useEdit } from "../common/use-edit.ts";
import { TenantInput } from "../forms/tenant-input.tsx";

interface AccountProps {
  account?: ServiceAccountView;
  ownTenant: string;
  onClose(): void;
}

export function AccountDialog({ account, ownTenant, onClose }: AccountProps) {
  const t = useTranslations();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const { id = "", name = "", mayOverride = false } = account ?? {};
  const [{ tenant, ...form }, change] = useSetState({ id, name, mayOverride, tenant: ownTenant });
  const edit = useEdit(form);
  const done = () => {
    confirmDone(t("common.saved"));
    onClose();
  };
  const confirm = () =>
    action.run(
      () =>
        account
          ? perform("updateServiceAccount", { ...edit, id })
          : perform("createServiceAccount", { ...form, tenant }),
      done,
    );
  return (
    <Dialog
      title={account?.name ?? t("serviceAccounts.add")}
      confirm={t("common.save")}
      action={action}
      inputs={["name", "id", "tenant"]}
      onConfirm={confirm}
      onClose={onClose}
    >
      <TextInput
        label={t("serviceAccounts.name")}
        description={t("serviceAccounts.nameHelp")}
        required
        data-autofocus
        value={form.name}
        error={errorOf("name")}
        onChange={(event) => change({ name: event.target.value })}
      />
      {!account && (
        <TextInput
          label={t("serviceAccounts.id")}
          description={t("serviceAccounts.idHelp")}
          required
          autoComplete="off"
          autoCapitalize="none"
          value={form.id}
          error={errorOf("id")}
          onChange={(event) => change({ id: event.target.value })}
        />
      )}
      {!account && !ownTenant && (
        <TenantInput
          value={tenant}
          help={t("serviceAccounts.tenantHelp")}
          error={errorOf("tenant")}
          onChange={(next) => change({ tenant: next })}
        />
      )}
      <Checkbox
        label={t("serviceAccounts.override")}
        description={t("serviceAccounts.overrideHelp")}
        checked={form.mayOverride}
        onChange={(event) => change({ mayOverride: event.target.checked })}
      />
    </Dialog>
  );
}
