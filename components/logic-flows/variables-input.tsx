import { useTranslations } from "next-intl";
import type { LogicFlowOverview } from "@/server/logic-flows/overview.ts";
import type { Failure } from "../common/use-action.ts";
import { CodeInput } from "./code-input.tsx";

/** A start for the typist, with each variable that the flow expects. */
export const skeletonOf = (inputs: LogicFlowOverview["inputs"]) =>
  inputs.length ? JSON.stringify(Object.fromEntries(inputs.map(({ name }) => [name, null])), null, 2) : "";

/** The builder makes up its fields' names. */
export const legendOf = (inputs: LogicFlowOverview["inputs"]) =>
  inputs
    .flatMap(({ name, label }) => (label.toLowerCase() === name.toLowerCase() ? [] : `${name}: ${label}`))
    .join(" · ");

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
