/** Listed for users in docs/plugins.md. */
export const scriptLimits = {
  sourceLength: 100_000,
  /** For a script that is given no other. */
  timeoutMs: 5000,
  /** Shorter, because it runs with its request locked. */
  listenerTimeoutMs: 2000,
  memoryBytes: 64 * 1024 * 1024,
  stackBytes: 256 * 1024,
  /** Characters of the variables that a script is given, as JSON. */
  input: 8_000_000,
  /** Characters of all that it gives back. */
  output: 1_000_000,
  /** Flows that one script may start. */
  starts: 100,
  /** Scripts that one process runs at once. Others wait for their turn, which does not count as their time. */
  threads: 4,
  /** Listeners, besides those. */
  listenerThreads: 2,
} as const;
