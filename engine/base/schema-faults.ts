import { z } from "zod";
import { messageOf } from "./refusal.ts";

/** Zod says "received undefined" of what was left out. */
export const faultOf = ({ message, path }: z.core.$ZodIssue) =>
  path.length && message.endsWith("received undefined") ? "is missing" : message;

/** In one line, why some JSON was not accepted. */
export function faultsIn(error: unknown): string {
  if (!(error instanceof z.ZodError)) return messageOf(error);
  const faults = error.issues.map(
    (issue) => (issue.path.length ? `${z.core.toDotPath(issue.path)}: ` : "") + faultOf(issue),
  );
  return `${faults.slice(0, 10).join("; ")}.`;
}
