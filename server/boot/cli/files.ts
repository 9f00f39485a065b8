import { messageOf } from "../../../engine/base/refusal.ts";

const problems: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EISDIR: "It is a folder, not a file.",
  EACCES: "Permission is denied.",
  ENOSPC: "The disk is full.",
};

/** An error in plain words, if it is a common one of the file system. */
export const fileProblem = (error: unknown): string =>
  problems[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);

/** Throws an error again, with the name of the file if it is one of the file system's. */
export function about(file: string) {
  return (cause: NodeJS.ErrnoException): never => {
    if (!cause.code || !(cause.code in problems)) throw cause;
    // The data folder can be at fault too.
    const path = cause.path && !cause.path.startsWith(file) ? cause.path : file;
    throw new Error(`${path}: ${fileProblem(cause)}`, { cause });
  };
}
