import { format } from "node:util";
import pino from "pino";

/** An error is logged by its message and stack alone: a database error also carries its query's values. */
export const log = pino(
  {
    serializers: {
      err: (error) => ({ message: error?.message ?? String(error), code: error?.code, stack: error?.stack }),
    },
  },
  // Otherwise the lines that are flushed at exit overtake one that is still being written.
  pino.destination({ sync: true }),
);

/** Next and plugins report to the console, which is not JSON, and would print all that an error carries. */
export function logStrayOutput(): void {
  const levels = [
    ["error", "error"],
    ["warn", "warn"],
    ["info", "info"],
    ["log", "info"],
  ] as const;
  for (const [method, level] of levels) {
    console[method] = (...parts: unknown[]) => {
      const err = parts.find((part) => part instanceof Error);
      log[level](err ? { err } : {}, format(...parts.map((part) => (part instanceof Error ? part.message : part))));
    };
  }
  process.on("uncaughtExceptionMonitor", (err) => log.fatal({ err }, "An error was not caught"));
}
