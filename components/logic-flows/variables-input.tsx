import { useTranslations } from "next-intl";
import type { Failure } from "../common/use-action.ts";
import { CodeInput } from "./code-input.tsx";

export const isAbout = (field: string, failure: Failure | undefined) =>
  failure?.code === "invalid-input" && Array.isArray(failure.details.fields) && failure.details.fields.includes(field);

interface InputProps {
  value: string;
  onChange(value: string): void;
  failure: Failure | undefined;
  description?: string;
}

export function VariablesInput({ failure, ...input }: InputProps) {
  const t = useTranslations("flows.page");
  const example = '{"amount": 1200.50}';
  return (
    <CodeInput
      label={t("variables")}
      placeholder={example}
      minRows={2}
      error={isAbout("variables", failure) && t("badVariables", { example })}
      {...input}
    />
  );
}
