import type { Count, SeatView, Tally } from "./policy.ts";

type Counted = Pick<SeatView, "designated" | "vote">;

export const pending = (count: Count) => count.seats - count.approved - count.rejected;

export function tallyOf(seats: Counted[]): Tally {
  const count = (some: Counted[]): Count => ({
    seats: some.length,
    approved: some.filter(({ vote }) => vote === "approved").length,
    rejected: some.filter(({ vote }) => vote === "rejected").length,
  });
  return { ...count(seats), designated: count(seats.filter((seat) => seat.designated)) };
}

export function withVote(tally: Tally, vote: "approved" | "rejected", seat: Pick<SeatView, "designated">): Tally {
  const plus = (count: Count) => ({ ...count, [vote]: count[vote] + 1 });
  return { ...plus(tally), designated: seat.designated ? plus(tally.designated) : tally.designated };
}
