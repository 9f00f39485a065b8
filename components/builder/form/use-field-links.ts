import { useTranslations } from "next-intl";
import { cardsIn, isStep } from "@/authoring/cards/design.ts";
import { namesUsedBy, requiredByCards, withFieldRenamed } from "@/authoring/cards/references.ts";
import { subjectsIn } from "@/authoring/cards/subjects.ts";
import type { Cards } from "../use-cards.ts";
import type { FieldListProps } from "./field-list.tsx";

/** What a list of fields needs to know of the rest of its design. */
export function useFieldLinks({
  design,
  change,
}: Cards): Pick<FieldListProps, "onRename" | "usersOf" | "otherNames" | "demanded"> {
  const t = useTranslations("builder");
  const cards = cardsIn(design.cards);
  return {
    onRename: (from, to) => change(withFieldRenamed(design, from, to)),
    usersOf: (name) =>
      cards
        .filter((card) => namesUsedBy(isStep(card) ? { ...card, fields: [] } : card).includes(name))
        .map((card) => card.name || t(`kinds.${card.kind}`)),
    demanded: requiredByCards(design),
    otherNames: [
      ...subjectsIn(design).map(({ name }) => name),
      ...cards.map(({ id }) => `${id}Approvers`),
      design.initiator ?? "",
    ],
  };
}
