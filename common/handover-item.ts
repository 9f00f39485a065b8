import type { RefusalCode } from "../engine/base/refusal.ts";

export const itemKinds = ["task", "rule", "stand-in", "report", "department"] as const;

/** One thing that depends on a leaver. */
export interface HandoverItem {
  kind: (typeof itemKinds)[number];
  /** Of the request, process, stand-in, person or department. */
  id: string;
  name: string;
  /** The step, the binding or the days. */
  detail?: string;
  /** Of a task's request. */
  requester?: string;
  /** Why it stays as it is. */
  refused?: RefusalCode | "in-expression" | "own-manager" | "own-stand-in";
}
