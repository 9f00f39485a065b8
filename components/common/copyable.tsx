import { Button, Textarea } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { Notice } from "./notice.tsx";

interface CopyableProps {
  label: string;
  description?: string;
  value: string;
  /** Of its button. */
  autoFocus?: boolean;
}

export function Copyable({ label, description, value, autoFocus }: CopyableProps) {
  const t = useTranslations("tokens");
  const { copy, copied, error } = useClipboard();
  return (
    <>
      <Textarea
        label={label}
        description={description}
        value={value}
        readOnly
        autosize
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", wordBreak: "break-all" } }}
        onFocus={(event) => event.target.select()}
      />
      <Button
        autoFocus={autoFocus}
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
