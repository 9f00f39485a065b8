export interface Invocation {
  /** As many as the command's `operand` asks for. */
  operands: [string, ...string[]];
  options: Record<string, string | string[] | boolean | undefined>;
}

export interface Command {
  summary: string;
  /** As in `FILE`. With dots after it, one or more. */
  operand?: string;
  /** An option with no `value` is a switch, and one that `repeats` arrives as a list. */
  options?: Record<string, { value?: string; repeats?: boolean; summary: string }>;
  /** More for its own help. */
  notes?: string;
  /** What is said ahead of the cause, when it throws. */
  failure: string;
  /** `run` answers with the exit code. */
  load(): Promise<{ run(invocation: Invocation): Promise<number> }>;
}

/** The command line itself is wrong, so nothing was tried. */
export class UsageError extends Error {}
