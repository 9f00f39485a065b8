import { useMemo } from "react";
import { translationsIn } from "@/authoring/edits/translations.ts";
import type { Language } from "@/engine/base/language.ts";
import type { Wording } from "@/engine/model/texts.ts";
import { useDesign } from "../../design/use-design.ts";

/** The open draft's texts, with their translations into `chosen`, or into its other language. */
export function useWordings(chosen?: Language) {
  const { draft, xml, edit, state } = useDesign();
  const key = draft.process?.key;
  const file = useMemo(() => translationsIn(xml, key), [xml, key]);
  const language = chosen ?? file.other;
  const inferred = state.check?.inferredLabels ?? [];
  const wordings = file.wordings(language, inferred);
  return {
    language,
    wordings,
    translated: wordings.filter(({ translation }) => translation).length,
    outdated: wordings.filter(({ was }) => was).length,
    /** Edits in a row with the same `group` are undone together. */
    save: (next: Wording[], group?: string) => edit({ xml: file.with(language, next) }, group),
  };
}
