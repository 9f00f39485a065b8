import { useTranslations } from "next-intl";
import type { FieldProblem } from "@/engine/forms/field.ts";
import type { Finding } from "@/engine/model/finding.ts";
import type { Messages } from "@/messages/index.ts";
import { Findings } from "./findings.tsx";
import { Notice } from "./notice.tsx";
import type { Failure } from "./use-action.ts";

export type InputName = keyof Messages["inputErrors"];

const invalidInputs = (failure: Failure | undefined) =>
  failure?.code === "invalid-input" ? ((failure.details.fields as string[] | undefined) ?? []) : [];

/** `inputs` are those that show their own errors, which need not be said twice. */
export function FailureNotice({ failure, inputs = [] }: { failure: Failure | undefined; inputs?: InputName[] }) {
  const t = useTranslations("refusals");
  const invalid = invalidInputs(failure);
  const isShown = invalid.length > 0 && invalid.every((name) => inputs.includes(name as InputName));
  if (!failure || isShown) return null;
  const { code, message, details } = failure;
  if (code === "invalid-model") return <Findings findings={details.findings as Finding[]} />;
  const isOutdated =
    code === "invalid-form" && (details.problems as FieldProblem[]).some(({ problem }) => problem === "unknown");
  if (isOutdated) return <Notice tone="red">{t("outdated-form")}</Notice>;
  if (code === "unauthenticated" && details.lockoutMinutes)
    return <Notice tone="red">{t("locked", { minutes: Number(details.lockoutMinutes) })}</Notice>;
  if (details.withheld) return <Notice tone="red">{t("cause-withheld")}</Notice>;
  if (code === "in-use" && "departments" in details) return <Notice tone="red">{t("department-in-use")}</Notice>;
  const values = Object.fromEntries(Object.entries(details).map(([name, value]) => [name, String(value)]));
  return <Notice tone="red">{t(code, { ...values, message })}</Notice>;
}

/** The message for an input that the server named as invalid. */
export function useInputError(failure: Failure | undefined) {
  const t = useTranslations("inputErrors");
  return (field: InputName) => (invalidInputs(failure).includes(field) ? t(field) : undefined);
}
