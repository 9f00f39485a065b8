/** For the benchmark's sample people, on servers that last for one run. */
export const password = crypto.randomUUID();

export const clients = 16;
/** Countersign's own, which the peers are given too. */
export const poolSize = 10;
/** Left alone, both runtimes size their heaps by the machine, which would say nothing of what they need. */
export const heapMegabytes = 512;

export const requester = "requester";
export const clerk = "clerk";
export const membersOf = (seats: number) => Array.from({ length: seats }, (_, index) => `member${index}`);

/** A process: its committee, and the share of it that must approve. */
export interface Motion {
  key: string;
  members: string[];
  percent: number;
}

export const fiveSeats: Motion = { key: "budget", members: membersOf(5), percent: 60 };

export const votesNeeded = ({ members, percent }: Motion) => Math.ceil((members.length * percent) / 100);

export interface OpenTask {
  id: string;
  assignee: string;
}

/** The workload's steps, as one engine takes them. */
export interface Driver {
  start(motion: Motion): Promise<{ id: string; tasks: OpenTask[] }>;
  approve(task: OpenTask): Promise<unknown>;
  /** Finds the clerk's task, and completes it. */
  followUp(requestId: string): Promise<unknown>;
}

/** One request, from start to end. */
export async function oneRequest(driver: Driver): Promise<void> {
  const { id, tasks } = await driver.start(fiveSeats);
  for (const task of tasks.slice(0, votesNeeded(fiveSeats))) await driver.approve(task);
  await driver.followUp(id);
}

export function theOnly<T>(items: T[]): T {
  const [item] = items;
  if (item === undefined || items.length > 1) throw new Error(`One was expected, and there are ${items.length}.`);
  return item;
}
