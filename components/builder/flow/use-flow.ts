import { createContext, use } from "react";
import type { Card } from "@/authoring/cards/design.ts";
import type { Finding } from "@/engine/model/finding.ts";
import type { Cards } from "../use-cards.ts";

/** Something wrong with a card or a branch, in words. */
export interface Pin {
  tone: "red" | "amber";
  text: string;
  /** Unless the builder found it itself. */
  finding?: Finding;
}

export interface Flow extends Cards {
  /** The id of the card or branch whose panel is open. */
  selected: string | undefined;
  select(id: string | undefined): void;
  /** The card for which a new place is being chosen. */
  moving: Card | undefined;
  setMoving(card: Card | undefined): void;
  /** Puts the focus on a card or a branch once it is drawn, or with no id on the start. */
  focus(id?: string): void;
  pinsOn(id: string): Pin[];
}

export const FlowContext = createContext<Flow | undefined>(undefined);

export function useFlow(): Flow {
  const flow = use(FlowContext);
  if (!flow) throw new Error("Only the Flow tab has a flow.");
  return flow;
}
