import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { Section } from "../../builder/section.tsx";
import { CodeInput } from "../../logic-flows/code-input.tsx";

interface WrittenProps {
  /** Whether the pickers above it can show the value. */
  isPicked: boolean;
  help: string;
  value: string;
  onChange(value: string): void;
}

/** The text behind a condition's or a timer's pickers. */
export function AsWritten({ isPicked, help, value, onChange }: WrittenProps) {
  const t = useTranslations("designer.written");
  return (
    <>
      {!isPicked && (
        <Text c="dimmed" fz={13}>
          {t("kept")}
        </Text>
      )}
      <Section title={t("more")} opens={!isPicked}>
        <CodeInput label={t("label")} description={help} value={value} onChange={onChange} />
      </Section>
    </>
  );
}
