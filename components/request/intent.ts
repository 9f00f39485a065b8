import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import type { RoundView, SeatRow } from "@/server/requests/views/rounds.ts";

export type Action = "approve" | "reject" | "complete";

/** What someone has asked to do, and has yet to confirm. */
export type Intent =
  | { kind: "decide"; task: OpenTask; action: Action; override: boolean }
  | { kind: "reassign" | "transfer" | "delegate" | "subtask"; task: OpenTask }
  | { kind: "return"; task: OpenTask }
  | { kind: "add-signers"; task: OpenTask }
  | { kind: "resolve" | "remove"; task: OpenTask }
  | { kind: "take-back"; task: Pick<OpenTask, "id" | "name"> }
  | { kind: "remove-seat"; round: RoundView; seat: SeatRow }
  | { kind: "withdraw" | "remind" }
  | { kind: "copy" | "comment" }
  | { kind: "suspend" | "resume" }
  | { kind: "correct" }
  | { kind: "cancel" };

export const actionsOf = (task: OpenTask): Action[] => (task.isApproval ? ["approve", "reject"] : ["complete"]);
