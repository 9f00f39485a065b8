import { TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useLocale, useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { nameIn } from "@/engine/base/language.ts";
import type { GroupRow } from "@/server/directory/groups.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useEdit } from "../common/use-edit.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { TenantInput } from "../forms/tenant-input.tsx";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { DeleteButton } from "./delete-button.tsx";
import { MemberList } from "./member-list.tsx";
import { OtherNameInput } from "./other-name.tsx";

export function GroupDialog({ group, ownTenant, onClose }: { group?: GroupRow; ownTenant: string; onClose(): void }) {
  const t = useTranslations();
  const locale = useLocale();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const { id = "", name = "", tenant = ownTenant } = group ?? {};
  const [form, change] = useSetState({
    id,
    name,
    otherName: group?.otherName ?? "",
    tenant,
    joining: [] as Choice[],
    leaving: [] as string[],
  });
  const [isDeleting, setDeleting] = useState(false);
  const done = () => {
    confirmDone(t("common.saved"));
    onClose();
  };
  const names = { name: form.name, otherName: form.otherName.trim() || null };
  const edit = useEdit(names);
  const key = { id: form.id, tenant: form.tenant };
  const add = form.joining.map((member) => member.id);
  const confirm = () =>
    action.run<unknown>(
      () =>
        group
          ? perform("changeGroup", { ...key, ...edit, add, remove: form.leaving })
          : perform("saveGroup", { ...key, ...names, members: add, isNew: true }),
      done,
    );
  if (isDeleting) {
    return (
      <ConfirmDialog
        title={t("common.deleteNamed", { name })}
        confirm={t("common.delete")}
        done={t("common.deleted")}
        run={() => perform("deleteGroup", { id, tenant })}
        onClose={onClose}
      >
        {t("groups.deleteNote")}
      </ConfirmDialog>
    );
  }
  return (
    <Dialog
      title={group ? nameIn(group, locale) : t("groups.add")}
      confirm={t("common.save")}
      action={action}
      inputs={["name", "id", "tenant"]}
      onConfirm={confirm}
      onClose={onClose}
    >
      <TextInput
        label={t("groups.name")}
        required
        data-autofocus
        value={form.name}
        error={errorOf("name")}
        onChange={(event) => change({ name: event.target.value })}
      />
      <OtherNameInput name={form.name} value={form.otherName} onChange={(otherName) => change({ otherName })} />
      {!group && (
        <TextInput
          label={t("groups.id")}
          description={t("groups.idHelp")}
          required
          value={form.id}
          error={errorOf("id")}
          onChange={(event) => change({ id: event.target.value })}
        />
      )}
      <DirectoryPicker
        label={t(group ? "groups.addMembers" : "groups.members")}
        kinds={["person"]}
        tenant={form.tenant}
        value={form.joining}
        onChange={(joining) => change({ joining })}
      />
      {group && <MemberList group={group} leaving={form.leaving} onChange={(leaving) => change({ leaving })} />}
      {!group && !ownTenant && (
        <TenantInput value={form.tenant} error={errorOf("tenant")} onChange={(next) => change({ tenant: next })} />
      )}
      {group && <DeleteButton onClick={() => setDeleting(true)} />}
    </Dialog>
  );
}
