import { useTranslations } from "next-intl";
import { useState } from "react";
import type { ApproverSource } from "@/engine/model/graph.ts";
import type { PolicyForm } from "@/server/processes/policy.ts";
import type { Asked } from "@/server/processes/rule-view.ts";
import type { Choice } from "../forms/directory-picker.tsx";

const plain = ["manager", "managers", "department-head", "chosen"] as const;
const fieldPrefix = "field:";

/** Whom the rule asks, as a picker's choices and as the model's sources. */
export function useApprovers({ current, peopleFields }: PolicyForm) {
  const t = useTranslations("picker");
  const source = (id: string, name: string): Choice => ({ kind: "source", id, name, known: true });
  const sources = [
    ...plain.map((kind) => source(kind, t(kind === "managers" ? "chain" : kind))),
    ...peopleFields.map(({ name, label }) => source(fieldPrefix + name, t("field", { field: label }))),
  ];
  const choicesOf = (asked: Asked): Choice[] =>
    "known" in asked
      ? [asked]
      : sources.filter(({ id }) => id === ("id" in asked ? fieldPrefix + asked.id : asked.kind));
  const [chosen, setChosen] = useState(() => (current.approvers ?? []).flatMap(choicesOf));
  const [levels, setLevels] = useState(current.approvers?.find((asked) => asked.kind === "managers")?.levels ?? 2);

  const sourceOf = ({ kind, id }: Choice): ApproverSource => {
    if (kind !== "source") return { kind, id };
    const found = plain.find((each) => each === id);
    if (!found) return { kind: "field", id: id.slice(fieldPrefix.length) };
    return found === "managers" ? { kind: found, levels } : { kind: found };
  };
  return { sources, chosen, setChosen, levels, setLevels, asked: chosen.map(sourceOf) };
}
