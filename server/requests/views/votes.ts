import type { Automatic, Decision, Task } from "../../../engine/host.ts";
import type { Inspection } from "./inspection.ts";

/** What became of a vote after it was cast. */
export type Fate = "taken-back" | "superseded" | "changed-since";

type Voted = Pick<Task, "step" | "tokenId" | "roundId" | "state" | "isApproval">;

const goingBack = ["request-returned", "request-rerouted"];

/** Gives a function that finds a vote's fate from its task and the number of the event that decided it. */
export function fatesOf({
  instance,
  events,
  rounds,
}: Pick<Inspection, "instance" | "events" | "rounds">): (task: Voted, sequence: number) => Fate | undefined {
  const returnedAt = events.findLast(({ type }) => goingBack.includes(type))?.sequence ?? 0;
  const parents = new Map(
    events.flatMap((event) => (event.type === "element-entered" ? [[event.token, event.parent]] : [])),
  );
  const changedAt = new Map(
    events.flatMap((event) => (event.type === "changed-after-approval" ? [[event.element, event.sequence]] : [])),
  );
  const outdated = new Set(rounds.filter(({ state }) => state === "outdated").map(({ id }) => id));
  // A plain multi-instance step keeps its verdict on the token above its tasks' own.
  const stands = ({ step, tokenId }: Voted) =>
    instance.standingVisits.some(
      (each) => each.step === step && (each.token === tokenId || each.token === parents.get(tokenId)),
    );
  return (task, sequence) => {
    if (!task.isApproval) return undefined;
    if (task.state === "taken-back") return "taken-back";
    if (outdated.has(task.roundId ?? "") || (sequence < returnedAt && !stands(task))) return "superseded";
    return task.state === "approved" && sequence < (changedAt.get(task.step) ?? 0) ? "changed-since" : undefined;
  };
}

/** One decision on one task, as an audit needs it. People are ids. */
export interface Vote {
  sequence: number;
  at: Date;
  definitionId: string;
  step: string;
  /** Null at a step with no policy. */
  round: number | null;
  /** Null where a rule decided. */
  actor: string | null;
  for: string | null;
  decision: Decision;
  override: boolean;
  requesterHadAccess: boolean;
  automatic: Automatic | null;
  /** An added signer has no seat: their vote is part of the vote of the seat that they sign for. */
  isSigner: boolean;
  seat: { weight: number; designated: boolean; veto: boolean } | null;
  /** The revision of the data that the vote was about. */
  revision: number;
  fate: Fate | null;
  comment: string | null;
}

export type History = Pick<Inspection, "instance" | "events" | "rounds" | "tasks" | "seats">;

/** The events that `votesOf` reads. */
export const votingEvents = ["task-decided", ...goingBack, "changed-after-approval", "element-entered"];

/** Every decision at a step, in the order cast, with those that no longer count. */
export function votesOf(history: History): Vote[] {
  const fateOf = fatesOf(history);
  const tasks = new Map(history.tasks.map((task) => [task.id, task]));
  const seats = new Map(history.seats.map((seat) => [seat.id, seat]));
  return history.events.flatMap((event) => {
    if (event.type !== "task-decided") return [];
    const task = tasks.get(event.task);
    if (task?.kind !== "step" && task?.kind !== "signer") return [];
    const { sequence, round, decision, override, automatic = null, revision, comment = null } = event;
    const seat = seats.get(event.seat ?? "");
    return {
      sequence,
      round,
      decision,
      override,
      automatic,
      revision,
      comment,
      requesterHadAccess: event.requesterAccess !== undefined,
      at: new Date(event.at),
      definitionId: task.definitionId,
      step: task.step,
      actor: automatic ? null : event.actor,
      for: event.for,
      isSigner: task.kind === "signer",
      seat: seat ? { weight: seat.weight, designated: seat.designated, veto: seat.veto } : null,
      fate: fateOf(task, sequence) ?? null,
    };
  });
}
