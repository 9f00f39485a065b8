import { messageOf } from "../../engine/refusal.ts";

const problems: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder, not a file.",
  EACCES: "Permission is denied.",
  ENOSPC: "The disk is full.",
};

/** An error in plain words, if it is a common one of the file system. */
export const fileProblem = (error: unknown): string =>
  problems[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
