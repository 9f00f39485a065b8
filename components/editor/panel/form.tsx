import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { formShape } from "@/authoring/cards/form.ts";
import { formCodec } from "@/engine/model/extensions/form.ts";
import { FieldList } from "../../builder/form/field-list.tsx";
import { Notice } from "../../common/notice.tsx";
import { extensionFor, extensionsOf, jsonFor } from "../canvas/extensions.ts";
import { Section, type SectionProps } from "./section.tsx";

export function Form({ writer, part }: SectionProps) {
  const t = useTranslations("editor.form");
  const written = extensionFor(part, formCodec);
  const fields = formShape.safeParse(jsonFor(part, formCodec)).data?.fields;
  const hasVendors = ["formProperty", "formData"].some((name) => extensionsOf(part, name).length);
  return (
    <Section title={t("title")} open={Boolean(written) || !part.$instanceOf("bpmn:UserTask")}>
      {written && !fields && <Notice tone="amber">{t("unreadable")}</Notice>}
      {(hasVendors || !written) && (
        <Text c="dimmed" fz={13}>
          {t(hasVendors ? "vendor" : "inferred")}
        </Text>
      )}
      <FieldList fields={fields ?? []} onChange={(next) => writer.setExtension(part, formCodec, next)} />
    </Section>
  );
}
