import { useTranslations } from "next-intl";
import { type Branch, branchesOf, type Card, defaultBranchOf } from "@/authoring/cards/design.ts";
import classes from "./flow.module.css";
import { lookOf } from "./kinds.ts";

// What the editable flow and its read-only drawing have in common.

export type Split = Extract<Card, { branches: Branch[] }>;

export const isGateway = ({ kind }: Card) => kind === "condition" || kind === "parallel";

export function useCardTitle() {
  const t = useTranslations("builder.kinds");
  return (card: Card) => card.name.trim() || t(card.kind);
}

export function useBranchTitle() {
  const t = useTranslations("builder.flow");
  return (card: Card, branch: Branch) => {
    const number = branchesOf(card).indexOf(branch) + 1;
    if (card.kind === "condition")
      return branch.name.trim() || (branch === defaultBranchOf(card) ? t("otherwise") : t("condition", { number }));
    return branch.name.trim() || t(card.kind === "parallel" ? "branch" : "outcome", { number });
  };
}

const hues = 5;

/** Neighbours differ in colour. "Otherwise" has none. */
export const hueOf = (card: Split, branch: Branch) =>
  card.kind === "condition" && branch === defaultBranchOf(card) ? "none" : card.branches.indexOf(branch) % hues;

/** The place in which a condition's branch is tried. */
export function Priority({ card, branch }: { card: Split; branch: Branch }) {
  const t = useTranslations("builder.flow");
  if (card.kind !== "condition" || branch === defaultBranchOf(card)) return null;
  return <span className={classes.priority}> {t("priority", { number: card.branches.indexOf(branch) + 1 })}</span>;
}

export function KindIcon({ card }: { card: Card }) {
  const { Icon } = lookOf(card);
  return <Icon size={16} />;
}

/** The foot of a branch: how it ends the request, or the line on which it goes on. */
export function Ending({ ends }: Pick<Branch, "ends">) {
  const t = useTranslations("builder.flow");
  if (!ends) return <div className={classes.rest} />;
  return (
    <div className={classes.terminus} data-tone={{ approved: "green", rejected: "red", completed: "grey" }[ends]}>
      {t(`ends.${ends}`)}
    </div>
  );
}
