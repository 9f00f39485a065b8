export function percentile(times: number[], share: number): number {
  const found = times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1];
  if (found === undefined) throw new Error("Nothing was measured.");
  return found;
}

export const median = (times: number[]) => percentile(times, 0.5);

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

type Work = () => Promise<unknown>;

/** The median time of each. They take turns, so that a disturbance meets both, and the first fifth is a warm-up. */
export async function sideBySide(turns: number, first: Work, second: Work): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []];
  for (let turn = 0; turn < turns; turn++) {
    times[0].push(await timed(first));
    times[1].push(await timed(second));
  }
  const warm = Math.floor(turns / 5);
  return [median(times[0].slice(warm)), median(times[1].slice(warm))];
}

/** Each client repeats `work` until the time is up, and finishes what it has begun. Answers with each repeat's time. */
export async function underLoad(clients: number, forMs: number, work: Work): Promise<number[]> {
  let until = performance.now() + forMs;
  const times: number[] = [];
  const client = async () => {
    while (performance.now() < until) times.push(await timed(work));
  };
  try {
    await Promise.all(Array.from({ length: clients }, client));
  } finally {
    // One failure ends the other clients too.
    until = 0;
  }
  return times;
}
