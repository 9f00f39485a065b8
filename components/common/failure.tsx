import { useTranslations } from "next-intl";
import { refusalText } from "@/common/refusal-text.ts";
import type { Finding } from "@/engine/model/finding.ts";
import type { Messages } from "@/messages/index.ts";
import { OriginalText } from "./error-text.tsx";
import { Findings } from "./findings.tsx";
import { Notice } from "./notice.tsx";
import type { Failure } from "./use-action.ts";
import { useEngineText } from "./use-engine-text.ts";

export type InputName = keyof Messages["inputErrors"];

const invalidInputs = (failure: Failure | undefined) =>
  failure?.code === "invalid-input" ? ((failure.details.fields as string[] | undefined) ?? []) : [];

/** `inputs` are those that show their own errors, which need not be said twice. */
export function FailureNotice({ failure, inputs = [] }: { failure: Failure | undefined; inputs?: InputName[] }) {
  const t = useTranslations();
  const engineText = useEngineText();
  const invalid = invalidInputs(failure);
  const isShown = invalid.length > 0 && invalid.every((name) => inputs.includes(name as InputName));
  if (!failure || isShown) return null;
  if (failure.code === "invalid-model") return <Findings findings={failure.details.findings as Finding[]} />;
  const { text, isWhole } = refusalText(t, engineText, failure);
  return (
    <Notice tone="red">
      {text}
      {!isWhole && <OriginalText text={failure.message} />}
    </Notice>
  );
}

/** The message for an input that the server named as invalid. */
export function useInputError(failure: Failure | undefined) {
  const t = useTranslations("inputErrors");
  return (field: InputName) => (invalidInputs(failure).includes(field) ? t(field) : undefined);
}
