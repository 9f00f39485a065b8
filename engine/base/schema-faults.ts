import { z } from "zod";
import { messageOf } from "./refusal.ts";
import { sizeOf } from "./value.ts";

/** Zod says "received undefined" of what was left out. */
export const faultOf = ({ message, path }: z.core.$ZodIssue) =>
  path.length && message.endsWith("received undefined") ? "is missing" : message.slice(0, 1000);

/**
 * `safeParse` that stops at the first fault of a large input. Zod would make an issue for each of a list's wrong items,
 * which takes a hundred times the list's own memory.
 */
export function checkedAgainst<Schema extends z.ZodType>(schema: Schema, input: unknown) {
  const context: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: sizeOf(input, large) > large };
  return schema.safeParse(input, context);
}

const large = 100_000;

/** In one line, why some JSON was not accepted. */
export function faultsIn(error: unknown): string {
  if (!(error instanceof z.ZodError)) return messageOf(error);
  const faults = error.issues
    .slice(0, 10)
    .map((issue) => (issue.path.length ? `${z.core.toDotPath(issue.path)}: ` : "") + faultOf(issue));
  return `${faults.join("; ")}.`;
}
