import { useTranslations } from "next-intl";
import { Copyable } from "./copyable.tsx";
import { Notice } from "./notice.tsx";

type SecretProps = Record<"label" | "description" | "value", string> & { warning?: string };

/** Something to copy that is shown only once. */
export function Secret({ warning, ...copyable }: SecretProps) {
  const t = useTranslations("tokens");
  return (
    <>
      <Notice tone="amber">{warning ?? t("once")}</Notice>
      {/* Its button takes the focus so that a second Enter, meant for the form before, copies and does not close. */}
      <Copyable {...copyable} autoFocus />
    </>
  );
}
