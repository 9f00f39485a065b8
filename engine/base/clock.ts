export interface Clock {
  now(): Date;
  /** Calls `ring` once `at` has come. Returns the way to call it off. */
  alarm(at: Date, ring: () => void): () => void;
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
