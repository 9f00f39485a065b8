import type { Postgres } from "./support/postgres.ts";

/** What a row is given. */
export interface Bench {
  postgres: Postgres;
  /** A length of time or a number of repeats, which `--scale` shortens. */
  scaled(amount: number): number;
  /** The Java engines to run. */
  peers: Peer[];
}

export const allPeers = ["camunda", "flowable"] as const;
export type Peer = (typeof allPeers)[number];

/** One line of the table. */
export interface Figure {
  measure: string;
  result: string;
  target: string;
  /** Absent if it could not be measured. */
  isMet?: boolean;
}

export interface Report {
  figures: Figure[];
  /** Markdown to go below the table. */
  details?: string;
}

export type Row = (bench: Bench) => Promise<Report>;

type Target = { atLeast: number } | { atMost: number };

export function ratio(measure: string, value: number, from: string, target: Target): Figure {
  return {
    measure,
    result: `**${value.toFixed(2)}x** (${from})`,
    ...("atLeast" in target
      ? { target: `at least ${target.atLeast}x`, isMet: value >= target.atLeast }
      : { target: `at most ${target.atMost}x`, isMet: value <= target.atMost }),
  };
}
