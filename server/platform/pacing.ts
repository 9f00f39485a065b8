import { setTimeout as sleep } from "node:timers/promises";

// A node has one thread for all its calls. These let long work share it, so that a vote waits for a moment and not for all of it.

const sliceMs = 1;
const mostGivenWayMs = 10;
const partSize = 200;

let lastTurn: Promise<void> = Promise.resolve();

/**
 * Lets one caller go on each millisecond, so that fifty pieces of long work cost a vote no more than one. It sleeps, because
 * a thread that never does waits for a core behind the database's busy processes, and votes wait with it.
 */
export function nextTurn(): Promise<void> {
  lastTurn = lastTurn.then(pause);
  return lastTurn;
}

/** Waking late shows that the thread or the machine has too much to do, and then long work gives way for longer. */
async function pause(): Promise<void> {
  const since = performance.now();
  await sleep(1);
  const lateMs = performance.now() - since - 1;
  if (lateMs > 1) await sleep(Math.min(3 * lateMs, mostGivenWayMs));
}

/** Like `flatMap`, but other calls get a turn after each millisecond. */
export async function paced<Item, Result = never>(
  items: Iterable<Item>,
  each: (item: Item) => Result | Result[] | undefined,
): Promise<Result[]> {
  const results: Result[] = [];
  let since = performance.now();
  for (const item of items) {
    results.push(...([each(item) ?? []].flat() as Result[]));
    if (performance.now() - since < sliceMs) continue;
    await nextTurn();
    since = performance.now();
  }
  return results;
}

/** Few enough items for one statement, whose parameters and rows are each converted in one go. */
export const partsOf = <Item>(items: Item[]): Item[][] =>
  Array.from({ length: Math.ceil(items.length / partSize) }, (_, part) =>
    items.slice(part * partSize, (part + 1) * partSize),
  );

/** Asks for each part in turn, and joins the answers. */
export async function inParts<Item, Result>(items: Item[], ask: (part: Item[]) => Promise<Result[]>) {
  const results: Result[] = [];
  for (const part of partsOf(items)) results.push(...(await ask(part)));
  return results;
}
