import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { type FormField, formShape } from "@/authoring/cards/form.ts";
import { goneFrom, withDeleted, withRenamed } from "@/authoring/references/fields.ts";
import type { Path } from "@/authoring/references/reference.ts";
import { formCodec } from "@/engine/model/extensions/form.ts";
import { FieldList } from "../../builder/form/field-list.tsx";
import { useFieldUses } from "../../builder/form/use-field-links.ts";
import { Notice } from "../../common/notice.tsx";
import { useDesign } from "../../design/use-design.ts";
import { extensionFor, extensionsOf, jsonFor } from "../canvas/extensions.ts";
import { withoutAliases } from "../canvas/ids.ts";
import { closest, isA } from "../canvas/moddle.ts";
import { Section, type SectionProps } from "./section.tsx";

/** The field to show again once the file has been opened anew, for each draft. */
const lastEdited = new WeakMap<object, Path>();

export function Form({ writer, part }: SectionProps) {
  const t = useTranslations("editor.form");
  const written = extensionFor(part, formCodec);
  const fields = formShape.safeParse(jsonFor(part, formCodec)).data?.fields;
  const hasVendors = ["formProperty", "formData"].some((name) => extensionsOf(part, name).length);
  const { xml, edit, store, state } = useDesign();
  const [owner, key] = [part, closest(part, "Process")].map((each) => withoutAliases(each?.id ?? "")) as [
    string,
    string,
  ];
  const uses = useFieldUses(key);
  const [opens] = useState(() => lastEdited.get(store));
  useEffect(() => void lastEdited.delete(store), [store]);

  // A rename or a deletion reaches beyond this element, so it edits the file, which the diagram then opens again.
  const change = (next: FormField[]) => {
    const gone = goneFrom(fields ?? [], next);
    if (!gone.length) return writer.setExtension(part, formCodec, next);
    lastEdited.set(store, gone[0]?.slice(0, -1) ?? []);
    edit({ xml: withDeleted(xml, gone, owner, key) });
  };
  const rename = (path: Path, to: string) => {
    lastEdited.set(store, path.with(-1, to));
    edit({ xml: withRenamed(xml, path, to, key) });
  };
  // Steps on different routes may ask for the same variable, but none may ask again for one of the start form's.
  const others = state.check?.declared.filter(({ isAtStart }) => isAtStart === isA(part, "UserTask"));
  return (
    <Section title={t("title")} open={Boolean(written) || !part.$instanceOf("bpmn:UserTask")}>
      {written && !fields && <Notice tone="amber">{t("unreadable")}</Notice>}
      {(hasVendors || !written) && (
        <Text c="dimmed" fz={13}>
          {t(hasVendors ? "vendor" : "inferred")}
        </Text>
      )}
      <FieldList
        fields={fields ?? []}
        onChange={change}
        onRename={rename}
        otherNames={others?.map(({ name }) => name)}
        opens={opens}
        {...uses}
      />
    </Section>
  );
}
