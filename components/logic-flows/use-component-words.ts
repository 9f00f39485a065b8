import { IconCode, IconDatabase, IconEqual, IconMail, IconTable, IconWorld } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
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

export function useComponentWords() {
  const t = useTranslations("flows");
  const { list } = useWords();

  function sentenceOf(draft: ComponentDraft): string | undefined {
    const variables = list((draft.outputs ?? []).map(({ name }) => name.trim()).filter(Boolean));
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
          t("summary.http", { method: draft.method ?? "GET", url: draft.url.replace(/^\w+:\/\/|\?.*/gs, "") })
        );
      case "script":
        return draft.source && t("summary.script", sets);
      case "mail":
        return draft.to && t("summary.mail", { to: draft.to });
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
