import { Stack } from "@mantine/core";
import { useLocale, useTranslations } from "next-intl";
import type { FieldProblem } from "@/engine/forms/field.ts";
import type { Finding } from "@/engine/model/finding.ts";
import type { Messages } from "@/messages/index.ts";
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
  if (code === "in-use" && "departments" in details) return <Notice tone="red">{t("department-in-use")}</Notice>;
  const values = Object.fromEntries(Object.entries(details).map(([name, value]) => [name, String(value)]));
  return <Notice tone="red">{t(code, { ...values, message })}</Notice>;
}

/** The message for an input that the server named as invalid. */
export function useInputError(failure: Failure | undefined) {
  const t = useTranslations("inputErrors");
  return (field: InputName) => (invalidInputs(failure).includes(field) ? t(field) : undefined);
}

const mostFindings = 30;

export function Findings({ findings }: { findings: Finding[] }) {
  const t = useTranslations();
  const locale = useLocale();
  const errorsFirst = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const unique = [...new Map(errorsFirst.map((finding) => [finding.message, finding])).values()];
  return (
    <Stack gap={6}>
      {unique.slice(0, mostFindings).map(({ rule, severity, line, elementId, subject, message }) => (
        <Notice key={message} tone={severity === "error" ? "red" : "amber"}>
          {t(`findings.${rule}`, {
            message,
            subject,
            place: t("findings.place", { line, element: elementId ?? "none" }),
          })}
          {locale !== "en" && explainedInEnglish.includes(rule) && (
            <div lang="en">{message.replace(/^Line \d+(, ".*?")?: /, "")}</div>
          )}
        </Notice>
      ))}
      {unique.length > mostFindings && t("common.andMore", { count: unique.length - mostFindings })}
    </Stack>
  );
}

/** These rules have many causes, and only the engine's own message says which. */
const explainedInEnglish = ["malformed-xml", "invalid-expression", "invalid-attribute", "invalid-policy", "ignored"];
