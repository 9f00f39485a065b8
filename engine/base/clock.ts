export interface Clock {
  now(): Date;
  /** Calls `ring` once `at` has come. Returns the way to call it off. */
  alarm(at: Date, ring: () => void): () => void;
  /** For a clock that follows another: reads that one again if it is time to. Await it before work, outside any transaction. */
  check?(): Promise<void>;
}

let bestKnown = (): number => Date.now();

/**
 * The database's time once a clock has read it, and the machine's until then. It is for what no test or trial may move: the
 * order of ids, a script's `Date`, and times that other systems compare with their own.
 */
export const realTime = () => bestKnown();

export function takeRealTimeFrom(source: () => number): void {
  bestKnown = source;
}

export function clockOver(now: () => Date): Clock {
  return {
    now,
    alarm(at, ring) {
      const timer = setTimeout(ring, Math.max(0, at.getTime() - now().getTime()));
      return () => clearTimeout(timer);
    },
  };
}

const lastStorable = Date.UTC(9999, 11, 31);

/** A wait that no date can hold lasts for good. */
export const later = (date: Date, milliseconds: number) =>
  new Date(Math.min(date.getTime() + milliseconds, lastStorable));
