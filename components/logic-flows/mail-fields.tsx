import { useTranslations } from "next-intl";
import { CodeInput, NameInput, takesValues } from "./code-input.tsx";
import type { FieldsProps } from "./component-draft.ts";
import classes from "./flows.module.css";

export function MailFields({ value, set, errorAt }: FieldsProps<"mail">) {
  const t = useTranslations("flows.mail");
  const input = (name: "to" | "cc" | "bcc" | "subject" | "text" | "html") => ({
    ...takesValues,
    label: t(name),
    error: errorAt(name),
    value: value[name],
    onChange: (text: string) => set({ [name]: text || undefined }),
  });
  return (
    <>
      <NameInput {...input("to")} required description={t("toHelp")} />
      <div className={classes.beside}>
        <NameInput {...input("cc")} />
        <NameInput {...input("bcc")} />
      </div>
      <NameInput {...input("subject")} />
      <CodeInput {...input("text")} minRows={4} />
      <CodeInput {...input("html")} description={t("htmlHelp")} />
    </>
  );
}
