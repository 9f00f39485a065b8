import type { SeatView, Standing } from "./policy.ts";
import type { Rule } from "./rule.ts";
import { seat } from "./seating.ts";
import { tallyOf } from "./tally.ts";

export interface Trial {
  seats: SeatView[];
  standing: Standing;
}

/** Plays votes, given by seat position, in order. Votes after the verdict are not cast. */
export function trial(
  rule: Rule,
  people: string[],
  votes: { position: number; vote: "approved" | "rejected" }[],
): Trial {
  const nominees = people.map((holder) => ({ holder }));
  const seats = seat(rule, nominees).map(
    ({ holder, designated, weight, veto }): SeatView => ({
      holder,
      firstHolder: holder,
      designated,
      weight,
      veto,
      vote: null,
    }),
  );
  let standing = rule.decide(tallyOf(seats), seats);
  for (const { position, vote } of votes) {
    const voter = seats[position];
    if (standing.verdict !== "wait" || !voter || voter.vote) continue;
    voter.vote = vote;
    standing = rule.decide(tallyOf(seats), seats);
  }
  return { seats, standing };
}
