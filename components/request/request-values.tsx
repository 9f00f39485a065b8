import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { ComponentType, ReactNode } from "react";
import type { RequestValues as Shown } from "@/server/requests/views/values.ts";
import { Values } from "./values.tsx";

interface RequestValuesProps extends Shown {
  Section: ComponentType<{ title: string; children: ReactNode }>;
}

/** A request's values, on its page and in its record. */
export function RequestValues({ fields, called, internal, unshown, Section }: RequestValuesProps) {
  const t = useTranslations("values");
  const note = (text: string) => (
    <Text c="dimmed" fz={13} mt="xs">
      {text}
    </Text>
  );
  return (
    <>
      {(fields.length > 0 || unshown > 0) && (
        <Section title={t("details")}>
          <Values fields={fields} />
          {unshown > 0 && note(t("unshown", { count: unshown }))}
        </Section>
      )}
      {called.map(({ id, process, fields }) => (
        <Section key={id} title={t("called", { process })}>
          <Values fields={fields} />
        </Section>
      ))}
      {internal.length > 0 && (
        <Section title={t("internal")}>
          <Values fields={internal} />
          {note(t("internalHelp"))}
        </Section>
      )}
    </>
  );
}
