import { IconCode, IconDatabase, IconEqual, IconMail, IconTable, IconWorld } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { labelFor } from "@/engine/forms/label.ts";
import type { ComponentType } from "@/engine/model/component-settings.ts";
import { useWords } from "../common/use-words.ts";
import type { ComponentDraft } from "./component-draft.ts";

export const componentIcons = {
  assign: IconEqual,
  sql: IconDatabase,
  table: IconTable,
  http: IconWorld,
  script: IconCode,
  mail: IconMail,
} satisfies Record<ComponentType, unknown>;

/** `labelOf` gives the words for a variable. */
export function useComponentWords(labelOf = labelFor) {
  const t = useTranslations("flows");
  const { list } = useWords();
  const quote = useTranslations("builder.sentences");
  const quoted = (name: string) => quote("quoted", { text: labelOf(name) });
  const worded = (template: string) =>
    template.replace(/[$#]\{\s*(.*?)\s*\}/gs, (_, inner) => (/^[\p{L}\p{N}_]+$/u.test(inner) ? quoted(inner) : "…"));

  function sentenceOf(draft: ComponentDraft): string | undefined {
    const variables = list(
      (draft.outputs ?? [])
        .map(({ name }) => name.trim())
        .filter(Boolean)
        .map((name) => quoted(name)),
    );
    const sets = { sets: variables ? "yes" : "no", variables };
    switch (draft.type) {
      case "assign":
        return variables && t("summary.assign", sets);
      case "sql":
        return draft.statement && draft.dataSource && t("summary.sql", { ...sets, source: draft.dataSource });
      case "table": {
        const { table, dataSource: source, operation = "select" } = draft;
        return table && source && t(`summary.${operation}`, { table, source });
      }
      case "http":
        return (
          draft.url &&
          t("summary.http", { method: draft.method ?? "GET", url: worded(draft.url).replace(/^\w+:\/\/|\?.*/gs, "") })
        );
      case "script":
        return draft.source && t("summary.script", sets);
      case "mail":
        return draft.to && t("summary.mail", { to: worded(draft.to) });
    }
  }

  return {
    title: (type: ComponentType) => t(`types.${type}`),
    /** What a type is for, where one is chosen. */
    purpose: (type: ComponentType) => t(`purposes.${type}`),
    /** One sentence for a card. */
    summary: (draft: ComponentDraft) => sentenceOf(draft) || t("summary.blank"),
  };
}
