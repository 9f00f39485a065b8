import type { Count, SeatView, Tally } from "./policy.ts";

type Counted = Pick<SeatView, "designated" | "weight" | "veto" | "vote">;

export const pending = (count: Count) => count.seats - count.approved - count.rejected;

/** The seats that a share is of, whatever they weigh. */
export const listedIn = (tally: Tally): Count => tally.listed ?? tally;

export function tallyOf(seats: Counted[]): Tally {
  const count = (worth: (seat: Counted) => number): Count => {
    const sum = (some: Counted[]) => some.reduce((total, seat) => total + worth(seat), 0);
    const voting = (wanted: Counted["vote"]) => sum(seats.filter(({ vote }) => vote === wanted));
    return { seats: sum(seats), approved: voting("approved"), rejected: voting("rejected") };
  };
  return {
    ...count(() => 1),
    designated: count(({ designated }) => Number(designated)),
    ...(seats.some(({ weight }) => weight === 0) && { listed: count(({ weight }) => Math.sign(weight)) }),
    ...(seats.some(({ weight }) => weight > 1) && { weight: count(({ weight }) => weight) }),
    ...(seats.some(({ veto, vote }) => veto && vote === "rejected") && { vetoed: true }),
  };
}

export function withVote(tally: Tally, vote: "approved" | "rejected", seat: Omit<Counted, "vote">): Tally {
  const plus = (count: Count, worth: number) => ({ ...count, [vote]: count[vote] + worth });
  return {
    ...plus(tally, 1),
    designated: plus(tally.designated, Number(seat.designated)),
    ...(tally.listed && { listed: plus(tally.listed, Math.sign(seat.weight)) }),
    ...(tally.weight && { weight: plus(tally.weight, seat.weight) }),
    ...(seat.veto && vote === "rejected" && { vetoed: true }),
  };
}
