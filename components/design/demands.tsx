import { useTranslations } from "next-intl";
import { Notice } from "../common/notice.tsx";
import { useWords } from "../common/use-words.ts";
import { useDesign } from "./use-design.ts";

/** Names the optional fields that are required because this element reads them. */
export function Demands({ elementId }: { elementId: string }) {
  const t = useTranslations("builder.form");
  const { list } = useWords();
  const demands = useDesign().state.check?.demands ?? [];
  const labels = demands.flatMap(({ label, isOptional, by }) =>
    isOptional && by.includes(elementId) ? t("quoted", { name: label }) : [],
  );
  if (!labels.length) return null;
  return <Notice tone="blue">{t("madeRequired", { fields: list(labels), count: labels.length })}</Notice>;
}
