import { setTimeout } from "node:timers/promises";
import { type Clock, later } from "../../base/clock.ts";
import type { Changes } from "../../runtime/records.ts";

export const jobsChannel = "jobs";
export const everyChannel = "*";
export const topicChannel = (topic: string) => `topic ${topic}`;
/** Rung for each commit on a request, and on its own node only. */
export const requestChannel = (id: string) => `request ${id}`;

export function channelsFor({ instance, jobs, externalTasks, broadcasts }: Changes, resumed: boolean): string[] {
  if (resumed) return [everyChannel];
  return [
    requestChannel(instance.id),
    ...new Set([
      ...(jobs.length || broadcasts.length ? [jobsChannel] : []),
      ...externalTasks.map(({ topic }) => topicChannel(topic)),
    ]),
  ];
}

/** A wake-up from another node can be lost with its connection, so nobody sleeps for longer. */
export const longestSleepMs = 30_000;
/** For a row that was free but is locked by someone who has not committed yet. */
export const shortestSleepMs = 25;

export interface Watch {
  /** Ends at `at`, or at a wake-up, even one that came since the last sleep ended. */
  sleepUntil(at: Date | null): Promise<void>;
  wake(): void;
  end(): void;
}

/** Tells those who wait for work that there may be some. They hold no connection meanwhile. */
export class Wakeups {
  /** Set by whoever can reach the other nodes, which pass it to `ring`. */
  broadcast?: (channel: string) => void;
  readonly #clock: Clock;
  readonly #listeners = new Map<string, Set<() => void>>();
  #closed = false;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Once true, long polls answer at once, so that they do not hold up a shutdown. */
  get closed(): boolean {
    return this.#closed;
  }

  close(): void {
    this.#closed = true;
    this.ring(everyChannel);
  }

  announce(channel: string): void {
    this.ring(channel);
    if (!channel.startsWith(requestChannel(""))) this.broadcast?.(channel);
  }

  ring(channel: string): void {
    const heard = channel === everyChannel ? [...this.#listeners.values()] : [this.#listeners.get(channel) ?? []];
    for (const listeners of heard) for (const listener of listeners) listener();
  }

  /** Returns the way to stop. */
  listen(channel: string, listener: () => void): () => void {
    const listeners = this.#listeners.get(channel) ?? new Set();
    this.#listeners.set(channel, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && !listeners.size) this.#listeners.delete(channel);
    };
  }

  /** Begin to watch before looking for work, or what arrives between the look and the sleep is missed. */
  watch(channel: string): Watch {
    let isWoken = false;
    let rouse = () => {};
    const watch: Watch = {
      sleepUntil: async (at) => {
        const now = this.#clock.now();
        const latest = later(now, longestSleepMs);
        if (!isWoken && at && at <= now) await setTimeout(shortestSleepMs);
        else if (!isWoken) {
          let callOff = () => {};
          await new Promise<void>((resolve) => {
            rouse = resolve;
            callOff = this.#clock.alarm(at && at < latest ? at : latest, resolve);
          });
          callOff();
        }
        isWoken = false;
      },
      wake() {
        isWoken = true;
        rouse();
      },
      end: this.listen(channel, () => watch.wake()),
    };
    return watch;
  }
}
