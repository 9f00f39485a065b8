import { isDeepStrictEqual } from "node:util";
import type { Count, Policy, SeatView, Tally } from "../policies/policy.ts";
import { Rule } from "../policies/rule.ts";
import { tallyOf } from "../policies/tally.ts";
import type { HistoryEvent } from "../runtime/events.ts";
import type { Decision } from "../runtime/records.ts";
import type { Verdict } from "../runtime/state.ts";

// Counts every round again from the events alone. It takes votes from what people did, and never from a stored tally.

type Event<Type> = Extract<HistoryEvent, { type: Type }>;

interface Seat extends Omit<SeatView, "vote"> {
  own?: Pick<Event<"task-decided">, "decision" | "actor" | "override" | "automatic">;
  /** By task, with null for one that is awaited. */
  signers: Map<string, Decision | null>;
}

interface Round {
  opened: Event<"round-opened">;
  seats: Map<string, Seat>;
  decided?: Event<"round-decided">;
}

export interface Recount {
  step: string;
  /** The called process instance that its step is in. */
  instance?: string;
  round: number;
  policy: string;
  settings: unknown;
  tally: Tally;
  /** What the history says. Null for a round that is open, or was ended from outside. */
  verdict: Verdict | null;
  /** False if its policy is a plugin's that is not loaded. Only the tally is checked then. */
  isPolicyKnown: boolean;
  problems: string[];
}

export function recountRounds(events: HistoryEvent[], policies: Map<string, Policy>): Recount[] {
  const [first] = events;
  const recused = first?.type === "request-started" ? first.recused : null;
  return replay(events).map((round) => judge(round, policies.get(round.opened.policy), recused));
}

function replay(events: HistoryEvent[]): Round[] {
  const rounds: Round[] = [];
  const roundOf = new Map<string, Round>();
  const seatOfTask = new Map<string, string>();
  const seatWith = (id: string | null | undefined) => roundOf.get(id ?? "")?.seats.get(id ?? "");
  const addSeat = (round: Round, id: string, seat: Partial<SeatView>) => {
    const { holder = null, designated = false, weight = 1, veto = false } = seat;
    round.seats.set(id, { holder, firstHolder: holder, designated, weight, veto, signers: new Map() });
    roundOf.set(id, round);
  };
  for (const event of events) {
    if ("task" in event && event.task && "seat" in event && event.seat) seatOfTask.set(event.task, event.seat);
    const seatId = "task" in event ? seatOfTask.get(event.task ?? "") : "seat" in event ? event.seat : undefined;
    const [round, seat] = [roundOf.get(seatId ?? ""), seatWith(seatId)];
    if (event.type === "round-opened") {
      const opened: Round = { opened: event, seats: new Map() };
      rounds.push(opened);
      for (const each of event.seats) addSeat(opened, each.seat, each);
    } else if (event.type === "round-decided") {
      const { element, round: number, instance } = event;
      const own = rounds.findLast(
        ({ opened }) => opened.element === element && opened.round === number && opened.instance === instance,
      );
      if (own) own.decided = event;
    } else if (round && seat && !round.decided) {
      if (event.type === "signers-added") {
        for (const [index, each] of event.seats?.entries() ?? [])
          addSeat(round, each.seat, { ...each, holder: event.people[index] });
      } else if (event.type === "signer-removed") round.seats.delete(seatId ?? "");
      else apply(seat, event);
    }
  }
  return rounds;
}

function apply(seat: Seat, event: HistoryEvent): void {
  const task = ("task" in event && event.task) || "";
  if (event.type === "signer-asked") seat.signers.set(task, null);
  else if (seat.signers.has(task)) {
    if (event.type === "task-decided") seat.signers.set(task, event.decision);
    if (event.type === "task-closed" && event.state === "removed") seat.signers.delete(task);
  } else if (event.type === "task-decided") seat.own = event;
  else if (event.type === "vote-taken-back") Object.assign(seat, { own: undefined, signers: new Map() });
  else if (moves.includes(event.type) && "to" in event) seat.holder = event.to;
}

const moves = ["task-claimed", "task-released", "task-transferred", "seat-transferred"];

function viewOf({ own, signers, ...seat }: Seat): SeatView {
  const answers = [own?.decision, ...signers.values()];
  const vote = answers.includes("rejected")
    ? "rejected"
    : answers.every((each) => each === "approved")
      ? "approved"
      : null;
  return { ...seat, vote };
}

const verdicts = { accept: "accepted", reject: "rejected", wait: null } as const;

function judge({ opened, seats, decided }: Round, policy: Policy | undefined, recused: string | null): Recount {
  const views = [...seats.values()].map(viewOf);
  const tally = tallyOf(views);
  const verdict = decided?.verdict ?? null;
  const problems: string[] = [];
  if (decided && !isDeepStrictEqual(decided.tally, tally))
    problems.push(`its votes come to ${inWords(tally)}, and the record says ${inWords(decided.tally)}`);
  if (policy) {
    const rule = new Rule(policy, opened.settings, {
      weights: [],
      veto: [],
      hearEveryone: Boolean(opened.hearEveryone),
    });
    const due = verdicts[rule.decide(tally, views).verdict];
    if (due !== verdict)
      problems.push(`its rule gives ${due ?? "no verdict"}, and the record has ${verdict ?? "none"}`);
  }
  const votes = [...seats.values()].flatMap(({ own }) => (own && !own.automatic ? own : []));
  const voters = new Set<string | null>();
  for (const { actor, override } of votes) {
    if (actor !== null && actor === recused) problems.push(`${actor} voted on their own request`);
    if (!override && actor !== null && voters.has(actor)) problems.push(`${actor} voted twice`);
    if (!override) voters.add(actor);
  }
  const { element: step, instance, round, settings } = opened;
  return {
    step,
    instance,
    round,
    policy: opened.policy,
    settings,
    tally,
    verdict,
    isPolicyKnown: Boolean(policy),
    problems,
  };
}

const countInWords = ({ seats, approved, rejected }: Count) => `${approved} for and ${rejected} against of ${seats}`;

export const inWords = (tally: Tally) =>
  countInWords(tally) + (tally.listed ? ` (of those on the list, ${countInWords(tally.listed)})` : "");
