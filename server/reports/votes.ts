import type { Automatic, Decision } from "../../engine/host.ts";
import type { Inspection } from "../requests/views/inspection.ts";
import { type Fate, fatesOf } from "../requests/views/votes.ts";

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
  automatic: Automatic | null;
  /** An added signer has no seat: their word is part of that of the seat that they sign for. */
  isSigner: boolean;
  seat: { weight: number; designated: boolean; veto: boolean } | null;
  /** Of the data that it was about. */
  revision: number;
  fate: Fate | null;
  comment: string | null;
}

export type History = Pick<Inspection, "instance" | "events" | "rounds" | "tasks" | "seats">;

/** The events that `votesOf` reads. */
export const votingEvents = ["task-decided", "request-returned", "changed-after-approval", "element-entered"];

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
      ...{ sequence, round, decision, override, automatic, revision, comment },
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
