import { useTranslations } from "next-intl";
import type { Messages } from "@/messages/index.ts";
import { withoutAliases } from "../canvas/ids.ts";
import { isA, type Part, partOf, tagOf } from "../canvas/moddle.ts";

/** What the panel calls an element: its kind, and its name or else the nearest thing to one. */
export function useElementWords() {
  const t = useTranslations("editor.kinds");
  const kindOf = (part: Part) => {
    const tag = tagOf(part) as keyof Messages["editor"]["kinds"];
    return t(t.has(tag) ? tag : "other");
  };
  const nameOf = (part: Part | undefined): string => {
    if (!part) return "?";
    if (!isA(part, "SequenceFlow"))
      return (
        part.name?.trim() || (isA(part, "Activity") ? `${kindOf(part)} ${withoutAliases(part.id ?? "")}` : kindOf(part))
      );
    return `${nameOf(partOf(part, "sourceRef"))} → ${nameOf(partOf(part, "targetRef"))}`;
  };
  return { kindOf, nameOf };
}
