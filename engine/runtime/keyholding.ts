import type { EventBody } from "./events.ts";

/** Someone else has had a hand in a way into an account, and so may be the one who acts as it. */
export interface Keyholding {
  account: string;
  holder: string;
  how: "password-set" | "password-link" | "email-set" | "account-made" | "through-another-account";
  at: string;
}

/** On an event: the requester may be the one who acted as its actor, or who made that actor a stand-in. */
export type RequesterAccess = Omit<Keyholding, "holder">;

/** `held` are the requester's. Only an event in which a person decides, or chooses who does, is marked. */
export function accessBehind(body: EventBody, actor: string | null, held: Keyholding[]): RequesterAccess | undefined {
  const holder = seatHolderIn(body);
  if (holder === undefined) return undefined;
  const isOwnSeat = holder === null || holder === actor;
  const found = held.find(({ account }) => account === actor) ?? (isOwnSeat ? undefined : held[0]);
  return found && { account: found.account, how: found.how, at: found.at };
}

function seatHolderIn(body: EventBody): string | null | undefined {
  if (body.type === "task-decided") return body.automatic ? undefined : body.for;
  if (body.type === "task-transferred") return body.by ? undefined : body.from;
  return body.type === "signers-added" ? body.for : undefined;
}
