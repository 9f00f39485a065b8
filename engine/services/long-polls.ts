import { later } from "../base/clock.ts";
import { type Offer, supplyOf, wantedBy } from "../store/external-tasks.ts";
import type { Dependencies } from "./dependencies.ts";
import { longestSleepMs, topicChannel, type Watch } from "./jobs/wakeups.ts";

interface Poll {
  /** Its filters, by topic. */
  wanted: { topic: string; filter: string }[];
  most: number;
  /** True tells it to fetch again. */
  end(hasTurn: boolean): void;
}

interface Topic {
  /** The longest waiting first. */
  polls: Set<Poll>;
  /** Absent means at once. */
  lookAt?: Date;
  stopListening(): void;
}

/** A node's fetches that wait for work. One statement looks for them all, and only those that it finds work for are woken. */
export class LongPolls {
  readonly #dependencies: Dependencies;
  readonly #topics = new Map<string, Topic>();
  #watch?: Watch;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Waits until there is a task for this offer. Answers false if the wait is over first. */
  turn(offer: Offer, { most, deadline, signal }: { most: number; deadline: Date; signal?: AbortSignal }) {
    const { clock, wakeups } = this.#dependencies;
    if (clock.now() >= deadline || wakeups.closed || signal?.aborted) return Promise.resolve(false);
    const wanted = offer.topics.map((each) => ({ topic: each.topic, filter: wantedBy(each, offer.tenant) }));
    return new Promise<boolean>((resolve) => {
      const giveUp = () => poll.end(false);
      const callOff = clock.alarm(deadline, giveUp);
      const poll: Poll = {
        wanted,
        most,
        end: (hasTurn) => {
          callOff();
          signal?.removeEventListener("abort", giveUp);
          for (const { topic } of wanted) this.#leave(topic, poll);
          resolve(hasTurn);
        },
      };
      signal?.addEventListener("abort", giveUp);
      for (const { topic } of wanted) this.#join(topic, poll);
      // A task may have come since it fetched.
      this.lookAgain(offer);
      if (!this.#watch) void this.#serve();
    });
  }

  /** For a poll that has had its turn: it may have left tasks, and its locks will end. */
  lookAgain({ topics }: Offer): void {
    for (const { topic } of topics) this.#ring(topic);
  }

  #ring(name: string): void {
    const topic = this.#topics.get(name);
    if (!topic) return;
    topic.lookAt = undefined;
    this.#watch?.wake();
  }

  #join(name: string, poll: Poll): void {
    const topic = this.#topics.get(name) ?? {
      polls: new Set(),
      stopListening: this.#dependencies.wakeups.listen(topicChannel(name), () => this.#ring(name)),
    };
    topic.polls.add(poll);
    this.#topics.set(name, topic);
  }

  #leave(name: string, poll: Poll): void {
    const topic = this.#topics.get(name);
    if (!topic?.polls.delete(poll) || topic.polls.size) return;
    topic.stopListening();
    this.#topics.delete(name);
    if (!this.#topics.size) this.#watch?.wake();
  }

  async #serve(): Promise<void> {
    const { clock, wakeups } = this.#dependencies;
    const watch = wakeups.watch("long polls");
    this.#watch = watch;
    while (this.#topics.size) {
      if (wakeups.closed) for (const poll of pollsOf([...this.#topics.values()])) poll.end(false);
      const now = clock.now();
      const due = new Map([...this.#topics].filter(([, { lookAt }]) => !lookAt || lookAt <= now));
      if (due.size) await this.#look(due, now);
      const times = [...this.#topics.values()].map(({ lookAt }) => lookAt?.getTime() ?? 0);
      if (times.length) await watch.sleepUntil(new Date(times.reduce((first, each) => Math.min(first, each))));
    }
    watch.end();
    this.#watch = undefined;
  }

  async #look(due: Map<string, Topic>, now: Date): Promise<void> {
    for (const topic of due.values()) topic.lookAt = later(now, longestSleepMs);
    const wanted = pollsOf([...due.values()]).flatMap((poll) => poll.wanted.filter(({ topic }) => due.has(topic)));
    const filters = [...new Set(wanted.map(({ filter }) => filter))];
    try {
      for (const supply of await supplyOf(this.#dependencies.sql, filters, [...due.keys()], now)) {
        const topic = due.get(supply.topic) as Topic;
        if (topic.lookAt && supply.nextAt && supply.nextAt < topic.lookAt) topic.lookAt = supply.nextAt;
        wake(topic, new Set(supply.filters.map((position) => filters[position])), supply.free);
      }
    } catch {
      // Each finds out for itself, and tells its own caller.
      for (const poll of pollsOf([...due.values()])) poll.end(true);
    }
  }
}

const pollsOf = (topics: Topic[]) => [...new Set(topics.flatMap(({ polls }) => [...polls]))];

function wake({ polls }: Topic, filters: Set<string | undefined>, tasks: number): void {
  let left = tasks;
  for (const poll of polls) {
    if (left <= 0) return;
    if (!poll.wanted.some(({ filter }) => filters.has(filter))) continue;
    left -= poll.most;
    poll.end(true);
  }
}
