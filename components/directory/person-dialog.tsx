import { NativeSelect, PasswordInput, SimpleGrid, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { nameIn } from "@/engine/base/language.ts";
import type { PersonView } from "@/server/directory/person-views.ts";
import type { Role } from "@/server/platform/access.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useEdit } from "../common/use-edit.ts";
import { asGroup, asPerson, DirectoryPicker } from "../forms/directory-picker.tsx";
import { TenantInput } from "../forms/tenant-input.tsx";
import { DepartmentPicker } from "./department-picker.tsx";
import { OtherNameInput } from "./other-name.tsx";

const roles = ["admin", "auditor", "member"] as const;

/** As they stand in the form, saved or not. */
type Typed = { email: string | null; role: Role };

interface PersonDialogProps {
  person?: PersonView;
  ownTenant: string;
  onClose(): void;
  above?(typed: Typed): ReactNode;
  below?(typed: Typed): ReactNode;
  aside?: ReactNode;
}

export function PersonDialog({ person, ownTenant, onClose, above, below, aside }: PersonDialogProps) {
  const t = useTranslations();
  const locale = useLocale();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [form, change] = useSetState({
    id: person?.id ?? "",
    name: person?.name ?? "",
    otherName: person?.otherName ?? "",
    email: person?.email ?? "",
    password: "",
    role: roles.find((role) => person?.roles.includes(role)) ?? "member",
    tenant: person?.tenant ?? ownTenant,
    manager: person?.manager ? [asPerson(person.manager)] : [],
    department: person?.department ? { id: person.department.id, path: [person.department.name] } : null,
    groups: person?.groups.map(asGroup) ?? [],
  });
  const text = (name: "id" | "name" | "email" | "password") => ({
    value: form[name],
    error: errorOf(name),
    onChange: (event: { target: { value: string } }) => change({ [name]: event.target.value }),
  });

  const values = {
    name: form.name,
    otherName: form.otherName.trim() || null,
    email: form.email.trim() || null,
    password: form.password || null,
    roles: [form.role],
    managerId: form.manager[0]?.id ?? null,
    departmentId: form.department?.id ?? null,
    groups: form.groups.map(({ id }) => id),
  };
  const edit = useEdit(values);
  const { id, tenant } = form;
  const confirm = () => {
    void action.run(
      () => (person ? perform("updatePerson", { ...edit, id }) : perform("createPerson", { ...values, id, tenant })),
      () => {
        confirmDone(t("common.saved"));
        onClose();
      },
    );
  };
  const typed = { email: values.email, role: form.role };
  const isDeactivated = person?.active === false;
  return (
    <Dialog
      title={person ? nameIn(person, locale) : t("people.add")}
      confirm={t("common.save")}
      action={action}
      inputs={["name", "id", "password", "email", "managerId", "departmentId", "tenant"]}
      aside={aside}
      onConfirm={confirm}
      onClose={onClose}
    >
      {above?.(typed)}
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput {...text("name")} label={t("people.name")} required data-autofocus />
        <OtherNameInput name={form.name} value={form.otherName} onChange={(otherName) => change({ otherName })} />
        <TextInput {...text("email")} label={t("people.email")} inputMode="email" autoComplete="off" />
        {!person && (
          <TextInput
            {...text("id")}
            label={t("signIn.id")}
            description={t("people.idHelp")}
            required
            autoComplete="off"
            autoCapitalize="none"
          />
        )}
        <PasswordInput
          disabled={isDeactivated}
          {...text("password")}
          label={t(person?.hasPassword ? "people.newPassword" : "signIn.password")}
          autoComplete="new-password"
          description={t(person?.hasPassword ? "people.newPasswordHelp" : "people.firstPasswordHelp")}
        />
        <NativeSelect
          label={t("people.role")}
          disabled={isDeactivated}
          description={t(`people.roleHelp.${form.role}`)}
          value={form.role}
          data={roles.map((value) => ({ value, label: t(`roles.${value}`) }))}
          onChange={(event) => change({ role: event.target.value as Role })}
        />
        <DepartmentPicker
          label={t("people.department")}
          tenant={tenant}
          value={form.department}
          error={errorOf("departmentId")}
          onChange={(department) => change({ department })}
        />
        <DirectoryPicker
          label={t("people.manager")}
          single
          kinds={["person"]}
          tenant={tenant}
          value={form.manager}
          error={errorOf("managerId")}
          onChange={(manager) => change({ manager })}
        />
        <div style={person ? undefined : { gridColumn: "1 / -1" }}>
          <DirectoryPicker
            label={t("titles.groups")}
            kinds={["group"]}
            tenant={tenant}
            value={form.groups}
            onChange={(groups) => change({ groups })}
          />
        </div>
      </SimpleGrid>
      {!person && !ownTenant && (
        <TenantInput
          canBeFirst
          value={tenant}
          error={errorOf("tenant")}
          onChange={(next) => change({ tenant: next })}
        />
      )}
      {below?.(typed)}
    </Dialog>
  );
}
