import type { OpenTask } from "@/server/requests/open-tasks.ts";

export type Action = "approve" | "reject" | "complete";

/** What someone has asked to do, and has yet to confirm. */
export type Intent =
  | { kind: "decide"; task: OpenTask; action: Action; override: boolean }
  | { kind: "reassign"; task: OpenTask }
  | { kind: "cancel" | "suspend" | "resume" };

export const actionsOf = (task: OpenTask): Action[] => (task.isApproval ? ["approve", "reject"] : ["complete"]);
