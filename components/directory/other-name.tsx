import { TextInput } from "@mantine/core";
import { useLocale, useTranslations } from "next-intl";
import { type Bilingual, languageOf, nameIn } from "@/engine/base/language.ts";

interface InputProps {
  /** The first name, as it is typed. The label asks for the language that it is not in. */
  name: string;
  value: string;
  most?: number;
  onChange(value: string): void;
}

export function OtherNameInput({ name, value, most = 200, onChange }: InputProps) {
  const t = useTranslations("languages.otherName");
  const locale = useLocale();
  const language = (name.trim() ? languageOf(name) : locale) === "en" ? "zh-CN" : "en";
  return (
    <TextInput
      label={t(language)}
      placeholder={t("optional")}
      lang={language}
      maxLength={most}
      autoComplete="off"
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

/** In the page's language, where it has a name in that. */
export const OwnName = ({ of }: { of: Bilingual }) => nameIn(of, useLocale());

/** The name that `OwnName` leaves out. */
export function SecondName({ of, suffix }: { of: Bilingual; suffix?: string }) {
  const second = nameIn(of, useLocale()) === of.name ? of.otherName : of.name;
  return (
    second && (
      <span lang={languageOf(second)}>
        {second}
        {suffix}
      </span>
    )
  );
}
