import type { Fix } from "@/server/monitoring/interventions.ts";
import type { RequestRow } from "@/server/requests/lists/rows.ts";

/** A row that an admin can fix. */
export interface Target {
  subject: string;
  /** What tells it from the other rows of its request. */
  part?: string;
  tenant?: string;
  /** A mail or a webhook's calls, which no correction helps. */
  isDelivery?: boolean;
  /** The id that each of its fixes names, with the likeliest fix first. */
  ids: Partial<Record<Fix, string>>;
}

export const fixes: Fix[] = ["retry", "reassign", "correct", "suspend", "resume", "cancel"];

export const subjectOf = ({ title, number }: Pick<RequestRow, "title" | "number">) => `${title} #${number}`;

export const labelOf = ({ subject, part }: Target) => (part ? `${subject} · ${part}` : subject);

export function requestFixes({ id, status, suspended, isRecused }: RequestRow): Target["ids"] {
  if (isRecused || (status !== "running" && status !== "returned")) return {};
  return suspended ? { resume: id, correct: id, cancel: id } : { correct: id, suspend: id, cancel: id };
}
