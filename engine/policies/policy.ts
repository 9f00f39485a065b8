import type { ZodType } from "zod";

/** Text for people: one string, or one for each language, such as `{ en: "…", "zh-CN": "…" }`. */
export type LocalText = string | { en: string; [locale: string]: string };

export interface Count {
  seats: number;
  approved: number;
  rejected: number;
}

/** Seats are counted, never people. `designated` counts the designated seats again on their own. */
export interface Tally extends Count {
  designated: Count;
  /** Where someone is seated only because they are designated, the count again without them. A share is of this. */
  listed?: Count;
  /** Where seats differ in weight, the count again with each seat's weight in place of 1. */
  weight?: Count;
  /** Set once a seat with a veto has rejected. */
  vetoed?: true;
}

export interface SeatView {
  holder: string | null;
  /** Whom the seat was made for. It differs from `holder` once the seat has moved. */
  firstHolder: string | null;
  designated: boolean;
  /** 0 for someone who is seated only because they are designated. */
  weight: number;
  veto: boolean;
  vote: "approved" | "rejected" | null;
}

/** A sentence: a key into the product's translations, or a plugin's own words. */
export type Phrase = { key: string; values: Record<string, number> } | { text: LocalText };

export interface Standing {
  verdict: "accept" | "reject" | "wait";
  /** For "2 of 3 needed" and the mark on the tally's bar. */
  progress?: { approved: number; needed: number };
  explanation?: Phrase[];
}

/** A countersign rule. `decide` must be pure: it also drives trial votes and recounts. */
export interface Policy<Settings = unknown> {
  name: string;
  title: LocalText;
  description?: LocalText;
  /** An object schema. The policy page makes its form from it. */
  settings: ZodType<Settings>;
  /** Asks for the third argument of `decide`. A vote then costs more as the seats grow. */
  needsSeats?: boolean;
  /** People who get a designated seat, on the list or not. */
  designated?(settings: Settings): string[];
  /** With fewer people than this, the step waits with vacant seats for an admin to fill. */
  minimumSeats?(settings: Settings): number;
  decide(settings: Settings, tally: Tally, seats: SeatView[]): Standing;
}
