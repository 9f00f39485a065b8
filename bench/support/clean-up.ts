type Stop = () => Promise<unknown>;

const stops: Stop[] = [];

/** Whatever starts something registers its end here, so that a failure or a Ctrl-C leaves nothing running. */
export function atEnd(stop: Stop): void {
  stops.push(stop);
}

async function unwind(depth: number): Promise<void> {
  while (stops.length > depth) await stops.pop()?.().catch(console.error);
}

export const stopEverything = () => unwind(0);

/** Stops what `work` started, last first. */
export async function cleaningUp<T>(work: () => Promise<T>): Promise<T> {
  const depth = stops.length;
  try {
    return await work();
  } finally {
    await unwind(depth);
  }
}
