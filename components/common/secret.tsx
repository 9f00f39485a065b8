import { Button, Textarea } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { Notice } from "./notice.tsx";

type SecretProps = Record<"label" | "description" | "value", string> & { warning?: string };

/** Something to copy that is shown only once. */
export function Secret({ label, description, value, warning }: SecretProps) {
  const t = useTranslations("tokens");
  const { copy, copied, error } = useClipboard();
  return (
    <>
      <Notice tone="amber">{warning ?? t("once")}</Notice>
      <Textarea
        label={label}
        description={description}
        value={value}
        readOnly
        autosize
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
        onFocus={(event) => event.target.select()}
      />
      {/* It takes the focus so that a second Enter, meant for the form before, copies and does not close. */}
      <Button
        autoFocus
        variant="default"
        w="fit-content"
        leftSection={copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
        onClick={() => copy(value)}
      >
        {t(copied ? "copied" : "copy")}
      </Button>
      {error && <Notice tone="red">{t("copyFailed")}</Notice>}
    </>
  );
}
