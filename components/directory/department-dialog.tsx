import { TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useLocale, useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { inTreeOrder } from "@/common/department-tree.ts";
import { directoryLimits } from "@/common/directory-limits.ts";
import { nameIn } from "@/engine/base/language.ts";
import type { DepartmentView, SizedDepartment } from "@/server/directory/departments.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useEdit } from "../common/use-edit.ts";
import { asPerson, DirectoryPicker } from "../forms/directory-picker.tsx";
import { TenantInput } from "../forms/tenant-input.tsx";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { DeleteButton } from "./delete-button.tsx";
import { DepartmentSelect } from "./department-select.tsx";
import { OtherNameInput } from "./other-name.tsx";

interface DepartmentDialogProps {
  department?: SizedDepartment;
  departments: DepartmentView[];
  ownTenant: string;
  onClose(): void;
}

export function DepartmentDialog({ department, departments, ownTenant, onClose }: DepartmentDialogProps) {
  const t = useTranslations();
  const locale = useLocale();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [isDeleting, setDeleting] = useState(false);
  const [{ name, otherName, parentId, head, tenant }, change] = useSetState({
    name: department?.name ?? "",
    otherName: department?.otherName ?? "",
    parentId: department?.parentId ?? null,
    head: department?.head ? [asPerson(department.head)] : [],
    tenant: department?.tenant ?? ownTenant,
  });
  const inside = new Set(department && inTreeOrder(departments, department.id).map(({ id }) => id));
  const mayHoldIt = (other: DepartmentView) =>
    other.tenant === tenant &&
    other.id !== department?.id &&
    !inside.has(other.id) &&
    other.path.length < directoryLimits.departmentDepth;

  const values = { name, otherName: otherName.trim() || null, parentId, headId: head[0]?.id ?? null };
  const edit = useEdit(values);
  const save = () =>
    department
      ? perform("updateDepartment", { ...edit, id: department.id })
      : perform("createDepartment", { ...values, tenant });
  const done = () => {
    confirmDone(t("common.saved"));
    onClose();
  };
  if (department && isDeleting) {
    return (
      <ConfirmDialog
        title={t("common.deleteNamed", { name: department.name })}
        confirm={t("common.delete")}
        done={t("common.deleted")}
        run={() => perform("deleteDepartment", department.id)}
        onClose={onClose}
      >
        {t("departments.deleteNote")}
      </ConfirmDialog>
    );
  }
  return (
    <Dialog
      title={department ? nameIn(department, locale) : t("departments.add")}
      confirm={t("common.save")}
      action={action}
      inputs={["name", "parentId", "tenant"]}
      onConfirm={() => action.run(save, done)}
      onClose={onClose}
    >
      <TextInput
        label={t("groups.name")}
        required
        data-autofocus
        value={name}
        error={errorOf("name") && t("departments.badName")}
        onChange={(event) => change({ name: event.target.value })}
      />
      <OtherNameInput name={name} value={otherName} most={100} onChange={(next) => change({ otherName: next })} />
      <DepartmentSelect
        label={t("departments.parent")}
        placeholder={t("departments.top")}
        departments={departments.filter(mayHoldIt)}
        value={parentId}
        error={errorOf("parentId")}
        onChange={(next) => change({ parentId: next })}
      />
      <DirectoryPicker
        label={t("departments.head")}
        description={t("departments.headHelp")}
        single
        kinds={["person"]}
        tenant={tenant}
        value={head}
        onChange={(next) => change({ head: next })}
      />
      {!department && !ownTenant && (
        <TenantInput
          value={tenant}
          error={errorOf("tenant")}
          onChange={(next) => change({ tenant: next, parentId: null, head: [] })}
        />
      )}
      {department && (
        <DeleteButton
          obstacle={department.people || inside.size ? t("departments.notEmpty") : undefined}
          onClick={() => setDeleting(true)}
        />
      )}
    </Dialog>
  );
}
