import { Textarea, type TextareaProps, TextInput, type TextInputProps } from "@mantine/core";
import { useTranslations } from "next-intl";
import classes from "./flows.module.css";

type OfText<Props> = Omit<Props, "value" | "onChange"> & { value?: string; onChange(value: string): void };
type CodeProps = OfText<TextareaProps>;

const asCode = { spellCheck: false, autoCapitalize: "off", autoComplete: "off", classNames: { input: classes.code } };

/** Marks an input where a field's value can be inserted. */
export const takesValues = { "data-takes-values": "template" };

export function NameInput({ value = "", onChange, ...input }: OfText<TextInputProps>) {
  return <TextInput {...asCode} {...input} value={value} onChange={(event) => onChange(event.target.value)} />;
}

export function CodeInput({ value = "", onChange, ...input }: CodeProps) {
  return (
    <Textarea
      autosize
      minRows={1}
      maxRows={24}
      {...asCode}
      {...takesValues}
      {...input}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function ScriptInput(input: CodeProps) {
  const t = useTranslations("flows.script");
  const placeholder = 'execution.setVariable("total", price * count);';
  return (
    <CodeInput
      label={t("source")}
      description={t("help")}
      minRows={6}
      placeholder={placeholder}
      data-takes-values="script"
      {...input}
    />
  );
}
