import { type Branch, branchesOf, type Card, cardsIn, type Design, depthOf, designLimits } from "./design.ts";

// Changes to the tree of cards. Each gives a new design.

/** A gap between cards: in a branch, or with none in the main line. */
export interface Place {
  branch?: string;
  index: number;
}

/** Changes every run of cards, the innermost first. */
function mapRuns(design: Design, change: (cards: Card[], branch?: Branch) => Card[]): Design {
  const walk = (cards: Card[], owner?: Branch): Card[] =>
    change(
      cards.map((card) =>
        "branches" in card
          ? { ...card, branches: card.branches.map((branch) => ({ ...branch, cards: walk(branch.cards, branch) })) }
          : card,
      ),
      owner,
    );
  return { ...design, cards: walk(design.cards) };
}

export const mapCards = (design: Design, change: (card: Card) => Card) => mapRuns(design, (cards) => cards.map(change));

export const mapBranches = (design: Design, change: (branch: Branch) => Branch) =>
  mapCards(design, (card) => ("branches" in card ? { ...card, branches: card.branches.map(change) } : card));

export const withCard = (design: Design, changed: Card) =>
  mapCards(design, (card) => (card.id === changed.id ? changed : card));

export const withBranch = (design: Design, changed: Branch) =>
  mapBranches(design, (branch) => (branch.id === changed.id ? changed : branch));

export const withoutCard = (design: Design, id: string) =>
  mapRuns(design, (cards) => cards.filter((card) => card.id !== id));

export const inserted = (design: Design, { branch, index }: Place, card: Card) =>
  mapRuns(design, (cards, owner) => (owner?.id === branch ? cards.toSpliced(index, 0, card) : cards));

/** Undefined for a place inside the card itself. */
export function moved(design: Design, card: Card, to: Place): Design | undefined {
  if (cardsIn([card]).some((each) => branchesOf(each).some(({ id }) => id === to.branch))) return undefined;
  const stand = { ...card, id: "" };
  return mapCards(withoutCard(inserted(design, to, stand), card.id), (each) => (each.id ? each : card));
}

export const isWithinLimits = ({ cards }: Design) =>
  cardsIn(cards).length <= designLimits.cards && depthOf(cards) <= designLimits.depth;

/** The list with one item taken to another position. */
export function reordered<Item>(items: Item[], from: number, to: number): Item[] {
  return items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1));
}

/** A condition or a parallel that is left with one branch gives way to that branch's cards. */
export function withoutBranch(design: Design, id: string): Design {
  return mapRuns(design, (cards) =>
    cards.flatMap((card) => {
      if (!("branches" in card) || !card.branches.some((branch) => branch.id === id)) return card;
      const branches = card.branches.filter((branch) => branch.id !== id);
      if (branches.length > 1) return { ...card, branches };
      return [
        ...(card.kind === "handling" ? [{ ...card, question: "", branches: [] }] : []),
        ...branches.flatMap((each) => each.cards),
      ];
    }),
  );
}
