import type { Seat, Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";

// A stand-in has a seat for one vote. If that seat is asked again it is its holder's, whose absence may be over.

export function lend(run: Run, { tokenId, seatId, assignee }: Task, standIn: string): void {
  const token = run.tokens.get(tokenId);
  if (seatId && assignee) token.lent = [...(token.lent ?? []), { standIn, holder: assignee }];
}

/** Whom to ask for this seat. The loan ends, unless its holder has since got another part. */
export async function endLoan(run: Run, token: Token, seat: Seat): Promise<string | null> {
  const loan = token.lent?.find(({ standIn }) => standIn === seat.holder);
  if (!loan) return seat.holder;
  token.lent = token.lent?.filter((each) => each !== loan);
  const signs = (await run.ledger.tasksAt(token.id)).some(
    ({ kind, roundId, assignee, owner }) =>
      kind === "signer" && roundId === seat.roundId && [assignee, owner].includes(loan.holder),
  );
  return signs || (await run.ledger.seatWith(seat.roundId, { holder: loan.holder })) ? seat.holder : loan.holder;
}
