import { setTimeout } from "node:timers/promises";
import { type Clock, later } from "../../base/clock.ts";
import type { Changes } from "../../runtime/records.ts";

export const jobsChannel = "jobs";
export const everyChannel = "*";
export const topicChannel = (topic: string) => `topic ${topic}`;

export function channelsFor({ jobs, externalTasks, broadcasts }: Changes, resumed: boolean): string[] {
  if (resumed) return [everyChannel];
  return [
    ...new Set([
      ...(jobs.length || broadcasts.length ? [jobsChannel] : []),
      ...externalTasks.map(({ topic }) => topicChannel(topic)),
    ]),
  ];
}

/** A wake-up from another node can be lost with its connection, so nobody sleeps for longer. */
const longestSleepMs = 30_000;
/** For a row that was free but is locked by someone who has not committed yet. */
const shortestSleepMs = 25;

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
  readonly #watches = new Map<Watch, string[]>();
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
    this.broadcast?.(channel);
  }

  ring(channel: string): void {
    for (const [watch, channels] of this.#watches)
      if (channel === everyChannel || channels.includes(channel)) watch.wake();
  }

  /** Begin to watch before looking for work, or what arrives between the look and the sleep is missed. */
  watch(channels: string[]): Watch {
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
      end: () => this.#watches.delete(watch),
    };
    this.#watches.set(watch, channels);
    return watch;
  }
}
