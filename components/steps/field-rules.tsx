import { Checkbox, MultiSelect, NativeSelect, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { StepSettings } from "@/engine/model/step-settings.ts";
import common from "../common/common.module.css";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import { OneOf } from "./inputs.tsx";
import type { SectionProps } from "./step-draft.ts";

type Access = StepSettings["fields"][number]["access"];

/** A variable that is in no form, and that the process does not show, is seen only where a step lists it. */
const usualFor = (isInternal?: boolean): Access => (isInternal ? "hidden" : "read-only");

export function FieldRules(props: SectionProps) {
  return (
    <>
      <FieldAccess {...props} />
      {props.form.step.isApproval && <Guards {...props} />}
    </>
  );
}

export function FieldAccess({ form, draft }: SectionProps) {
  const t = useTranslations("step.fields");
  const listed = draft.settings.fields;
  const fields = form.fields.filter(({ isOwn }) => !isOwn);
  const choose = (name: string, access: Access, usual: Access) =>
    draft.set({
      fields: [...listed.filter((each) => each.name !== name), ...(access === usual ? [] : [{ name, access }])],
    });
  return (
    <Card title={t("title")}>
      <Text c="dimmed" mb="xs">
        {t(fields.length ? "help" : "none")}
      </Text>
      <ul className={common.lines}>
        {fields.map(({ name, label, mayEdit, isInternal }) => (
          <li key={name}>
            <Text style={{ overflowWrap: "anywhere" }}>{label}</Text>
            <NativeSelect
              aria-label={t("accessTo", { field: label })}
              w={132}
              flex="none"
              data={(["read-only", "editable", "hidden"] as const).map((value) => ({
                value,
                label: t(value),
                disabled: value === "editable" && !mayEdit,
              }))}
              value={listed.find((each) => each.name === name)?.access ?? usualFor(isInternal)}
              onChange={(event) => choose(name, event.target.value as Access, usualFor(isInternal))}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Guards({ form, draft }: SectionProps) {
  const t = useTranslations("step.guards");
  const { guards, keepsVotes } = draft.settings;
  const fields = form.fields.filter(({ name, isOwn }) => !isOwn || guards?.includes(name));
  return (
    <Card title={t("title")}>
      <Stack>
        <OneOf
          label={t("label")}
          description={t("help")}
          values={["all", "some"]}
          labelOf={(value) => t(value)}
          value={guards ? "some" : "all"}
          onChange={(value) => draft.set({ guards: value === "all" ? undefined : [] })}
        />
        {guards && (
          <MultiSelect
            aria-label={t("fields")}
            searchable
            hidePickedOptions
            data={fields.map(({ name, label }) => ({ value: name, label }))}
            value={guards}
            onChange={(chosen) => draft.set({ guards: chosen })}
          />
        )}
        {guards?.length === 0 && <Notice tone="amber">{t("none")}</Notice>}
        <Checkbox
          label={t("keep")}
          description={t("keepHelp")}
          checked={keepsVotes}
          onChange={(event) => draft.set({ keepsVotes: event.target.checked })}
        />
      </Stack>
    </Card>
  );
}
