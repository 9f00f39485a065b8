import type { SeatView } from "./policy.ts";
import type { Rule } from "./rule.ts";

/** One entry of a step's list: a person, or, with no holder, a seat to be claimed or filled. */
export interface Nominee {
  holder: string | null;
}

export interface Place<N> extends Pick<SeatView, "holder" | "designated" | "weight" | "veto"> {
  /** Absent for a seat that the rule added. */
  nominee?: N;
}

interface Seating {
  recused?: string | null;
  inOrder?: boolean;
  /** With an empty list, the designated people are then all that there is to count. */
  skipsVacancies?: boolean;
}

/**
 * Fixes a round's seats: list order, one for each person, then designated people who were left out, then vacancies.
 * Where they vote in order, those with a veto go first, or the step could accept before their turn.
 */
export function seat<N extends Nominee>(
  rule: Rule,
  nominees: N[],
  { recused = null, inOrder = false, skipsVacancies = false }: Seating = {},
): Place<N>[] {
  const designated = new Set(rule.designated);
  const seated = new Set<string>();
  const places: Place<N>[] = [];
  const add = (holder: string | null, nominee?: N) => {
    if (holder !== null && seated.has(holder)) return;
    if (holder !== null) seated.add(holder);
    const place = { holder, nominee, designated: holder !== null && designated.has(holder), ...rule.powersOf(holder) };
    if (holder === null || holder !== recused || place.designated) places.push(place);
  };
  for (const nominee of nominees) add(nominee.holder, nominee);
  const listed = places.length;
  for (const person of designated) add(person);
  if (rule.countsListApart && (listed > 0 || !skipsVacancies)) {
    for (const place of places.slice(listed)) place.weight = 0;
    // A share of nobody would be met with no vote.
    if (listed === 0 && rule.share) add(null);
  }
  const { minimumSeats } = rule;
  while (places.length < minimumSeats) add(null);
  return inOrder ? places.sort((a, b) => Number(b.veto) - Number(a.veto)) : places;
}
